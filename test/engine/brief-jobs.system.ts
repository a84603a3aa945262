// A built-in on little input begins without the last worker, and gets it when it turns out to need it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defaultWorkers } from "../../src/engine/coordinator/machine.ts";
import { folderWith, mapfold } from "../helpers.ts";

const LINE = "x".repeat(3999);
const LINE_COUNT = 600 * defaultWorkers();
const SLOW_LENGTH = "n=((end) => { while (Date.now() < end); return _record.trim().length })(Date.now() + 2)";

test.for([
  ["a step with a shuffle", ["group", "--agg", "count,max:n", "in.txt"], `${LINE_COUNT}\t4005\n`],
  ["a pipe", ["group", "--agg", "count,max:n", "-"], `${LINE_COUNT}\t4005\n`],
  ["a streamed step", ["filter", "--fields", "n", "in.txt"], "4005\n".repeat(LINE_COUNT)],
] as const)("slow records get every worker, in %s", ([, args, expected]) => {
  const input = Array.from({ length: LINE_COUNT }, (_, line) => `${String(line).padStart(6, "0")}${LINE}\n`).join("");
  const cwd = folderWith({ "in.txt": input });
  const slow = [...args, "--format", "lines", "--let", SLOW_LENGTH, "--stats", "stats.json"];
  expect(mapfold(slow, { cwd, input: args.includes("-" as never) ? input : "" }).stdout).toBe(expected);
  const { tasks, workers } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect(new Set(tasks.map((task) => task.worker)).size).toBe(workers);
});
