import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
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
  ["bench --vs sort a -- sort a", "Put quotes around"],
  ["bench --scan memory -- sort a", "as in memory=256M,1G"],
  ["bench --scan top=1 --scan top=2 -- sort a", "has top twice"],
  ["bench --scan output=a,b -- sort a", "can't have output"],
  ["bench --scan memroy=1G -- sort a", "Did you mean --memory?"],
  ["bench --scan workers=1 -j 2 -- sort a", "worker counts once"],
  ["bench --prepare a --prepare b -- sort a", "once for all commands"],
  ["bench -- wordcount", "can't repeat stdin"],
])("%s is wrong usage", (args, message) => {
  expect(cli(args, {}, { status: 2 })).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
});
