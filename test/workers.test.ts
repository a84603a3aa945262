import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "./helpers.ts";

test("sixteen workers give the bytes of one, without a word on stderr", () => {
  const cwd = folderWith();
  mapfold(["generate", "sales", "--size", "2M", "-o", "sales.csv"], { cwd });
  const group = ["group", "--by", "user", "--agg", "sum:amount,last:order", "sales.csv"];
  const many = mapfold([...group, "-j", "16", "--memory", "2G", "--split-size", "64K", "--stats", "stats.json"], {
    cwd,
  });
  const { tasks } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect(new Set(tasks.map((task) => task.worker)).size).toBe(16);
  expect(many.stdout).toMatch(/^(.+\t.+\t.+\n){3}/);
  expect(many.stderr).toBe("");
  expect(many.stdout).toBe(mapfold([...group, "-j", "1"], { cwd }).stdout);
});

test("an idle worker takes over part of a slow task, and values stay in input order", () => {
  const lines = Array.from({ length: 1500 }, (_, line) => String(line));
  const cwd = folderWith({ "in.txt": lines.join("\n") });
  const map = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1); emit('all', line)";
  const args = [
    "run",
    "--map",
    map,
    "--reduce",
    "emit([...values].join())",
    "-j",
    "3",
    "--stats",
    "stats.json",
    "in.txt",
  ];
  expect(mapfold(args, { cwd }).stdout).toBe(`${lines.join()}\n`);
  const { tasks } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect(tasks.filter((task) => task.name === "map").length).toBeGreaterThan(1);
});
