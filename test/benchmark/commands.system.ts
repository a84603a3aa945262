import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cli, folderWith } from "../helpers.ts";

const BOOK = { "book.txt": "to be or not to be\n" };

describe("generate", () => {
  test("a file gets the same bytes as stdout", () => {
    const written = cli("generate records --size 10000 --seed 5 -o data").read("data");
    expect(written).toHaveLength(10_000);
    expect(cli("generate records --size 10000 --seed 5").stdout).toBe(written);
  });

  test("an existing file is left alone", () => {
    const { stderr, read } = cli("generate records -o book.txt", BOOK, { status: 2 });
    expect(stderr).toContain("book.txt exists");
    expect(read("book.txt")).toBe(BOOK["book.txt"]);
  });

  test("a reader that stops early is no failure", async () => {
    const child = spawn(process.execPath, [CLI, "generate", "records", "--size", "100G"]);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("Ctrl-C leaves no half-written file", async () => {
    const path = join(folderWith(), "data");
    const child = spawn(process.execPath, [CLI, "generate", "records", "--size", "1G", "-o", path]);
    await expect.poll(() => existsSync(path), { timeout: 20_000 }).toBe(true);
    child.kill("SIGINT");
    await once(child, "exit");
    expect(existsSync(path)).toBe(false);
  });
});

describe("bench", () => {
  test("--json has a row for each worker count", () => {
    const run = cli("bench --workers 1,2 --repeats 2 --json -- wordcount book.txt", BOOK);
    const result = JSON.parse(run.stdout);
    expect(result).toMatchObject({
      inputBytes: 19,
      sameOutput: true,
      rows: [{ workers: 1, speedUp: 1 }, { workers: 2 }],
    });
    expect(result.rows[1].seconds).toHaveLength(2);
    expect(result.rows[1].phaseSeconds).toHaveProperty("map");
    expect(result.rows[1].peakRssBytes).toBeGreaterThan(1e7);
  });

  test("a job with an output folder is repeated without writing that folder", () => {
    const run = cli("bench --workers 1 --repeats 2 -- wordcount -o out book.txt", BOOK);
    expect(run.stdout).toMatch(/MB\/s.*speed-up.*All runs gave the same output/s);
    expect(readdirSync(run.cwd)).toEqual(["book.txt"]);
  });

  test("a job whose output changes fails the check", () => {
    const run = cli("bench --workers 1 --repeats 2 -- run --map emit(Math.random()) book.txt", BOOK, { status: 1 });
    expect(run.stderr).toContain("different output");
  });
});

test.each([
  ["generate", "name a kind"],
  ["generate txet", 'no kind "txet"'],
  ["generate text out.txt", "-o out.txt"],
  ["generate text --size big", "--size needs a size"],
  ["generate text --size 1K --rows 5", "--size or --rows"],
  ["generate text --keys 5", "only for these kinds: graph"],
  ["generate graph --keys 1", "from 2 to"],
  ["bench", "put the job after --"],
  ["bench --workers 1,x -- wordcount a", "--workers needs a whole number"],
  ["bench -- wordcount -j 2 a", "leave -j out"],
  ["bench -- wordcount", "can't repeat stdin"],
])("%s is wrong usage", (args, message) => {
  expect(cli(args, {}, { status: 2 })).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
});
