// Mistakes by which a job would lose its pairs without an error.
import { expect, test } from "vitest";
import { testJob } from "../../dist/index.js";
import { cli } from "../helpers.ts";

const COPY = "map: (line, emit) => emit(line, 1)";
const tested = (job: string) => testJob(new Function(`return { ${job} }`)(), ["a b", "c"]);
const run = (job: string, status: number) =>
  cli("run job.mjs in --split-size 3", { "job.mjs": `export default { ${job} };`, in: "a b\nc\n" }, { status });

const RETURNED_PAIRS = ["map: (line) => line.split(' ').map((word) => [word, 1])", "call emit(key, value)"];
const RETURNED_RESULT = [`${COPY}, reduce: (key, values) => [...values].length`, "call emit(key, result)"];
const RETURNED_BY_COMBINE = [`${COPY}, combine: (key, values) => [...values].length`, "write combine("];
const LATE = [
  `${COPY}, reduce(key, values, emit) { setTimeout(() => { try { emit(key); } catch {} }, 100); }`,
  "emit was called after its task had ended",
];

test.each([
  RETURNED_PAIRS,
  RETURNED_RESULT,
  RETURNED_BY_COMBINE,
  LATE,
  ["map: async (line) => [line, 1]", "map returns arrays"],
  [`${COPY}, reduce: async (key) => 0`, "reduce returns values"],
  ["map(line, emit) { setTimeout(() => emit(line), 20); }", "after its task had ended"],
  ["map(line, _, context) { setTimeout(() => context.output('x').emit(line), 20); }", "after its task had ended"],
  [`${COPY}, reduce: (key, values, emit) => emit(key, values.length)`, "[...values].length"],
  [`${COPY}, reduce: (key, values, emit) => emit(key, values[0])`, "const [first] = values"],
])("testJob refuses { %s }", async (job, message) => {
  await expect(tested(job)).rejects.toThrow(message);
});

test("once testJob has refused a late emit, a later one throws nothing at its caller", async () => {
  let emitAgain = () => {};
  const map = (line: string, emit: (key: string) => void) => void setTimeout((emitAgain = () => emit(line)), 20);
  await expect(testJob({ map }, ["a"])).rejects.toThrow("after its task had ended");
  expect(emitAgain).not.toThrow();
});

test.each([RETURNED_PAIRS, RETURNED_RESULT, RETURNED_BY_COMBINE, LATE])("a run refuses { %s }", (job, message) => {
  expect(run(job, 1)).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
});

test.each([
  "map: (line, emit) => line.x && emit(line)",
  "map: (line, emit) => line.split(' ').map((word) => word.length > 9 && emit(word))",
  "map: (line, emit) => line.split(' ').map((word) => [...word].map(() => {}))",
  "map: (line, emit) => Promise.all(line.split(' ').map(async () => {}))",
  "map: (line, emit) => line.match(/\\w/) || emit(line)",
  "map: (line, _, context) => (context.output('x').emit(line), [line])",
  `${COPY}, reduce: (key, values, emit) => [...values].length - 1 && emit(key)`,
  `${COPY}, reduce: (key, values, emit) => key !== '' || emit(key)`,
])("{ %s } rightly has no result", async (job) => {
  expect(await tested(job)).toEqual([]);
});

test("a task that returns arrays and emits nothing is no mistake if another task emits", () => {
  expect(run("map(line, emit) { if (line === 'c') emit(line); return [line]; }", 0).stdout).toBe("c\n");
});
