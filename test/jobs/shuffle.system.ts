// The short cuts of a job's shuffle: rows that a kernel writes, and objects that go without their members' names.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runJob, streamJob } from "#dist/index.js";
import { filesIn, folderWith } from "../helpers.ts";
import { property, textOf } from "../property.ts";

const key = fc.oneof({ weight: 12, arbitrary: textOf(["a", "b", "é", "\t", "\\"], 3) }, fc.nat(3));
const amount = fc.oneof(
  { weight: 20, arbitrary: fc.integer({ min: -1e6, max: 1e6 }).map((cents) => cents / 100) },
  fc.constantFrom(null, 0, 1e-9, 1e300, 2 ** 53),
);
const jobs = fc.oneof(
  fc.tuple(fc.constantFrom("sum", "count", "[min, max]", "[mean, count, sum]", "{ sum }"), fc.constant("[key, value]")),
  fc.tuple(fc.constantFrom("first", "undefined"), fc.constantFrom("[key]", "value > 9000 ? [key, value] : [key]")),
);
const sample = fc.record({
  pairs: fc.array(fc.tuple(key, amount), { maxLength: 1500, size: "max" }),
  job: jobs,
  outputFormat: fc.constantFrom("text", "tsv"),
});

property("a step writes the rows that a later step would make of its pairs", 40, sample, async (given) => {
  const [reduce, emitted] = given.job;
  const imports = 'import { chain, count, first, max, mean, min, sum } from "mapfold";';
  const step = `{ format: "jsonl", map: ([key, value], emit) => emit(...(${emitted})), reduce: ${reduce} }`;
  const folder = folderWith({
    input: given.pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(""),
    "alone.mjs": `${imports} export default ${step};`,
    "chained.mjs": `${imports} export default chain(${step}, { map: (pair, emit) => emit(...pair), reducers: 0 });`,
  });
  const options = { input: join(folder, "input"), outputFormat: given.outputFormat, splitSize: 4000 };
  const [alone, chained] = await Promise.all(
    ["alone", "chained"].map(async (name) => {
      const output = join(folder, name);
      const { counters } = await runJob(`${output}.mjs`, { ...options, output });
      return [Object.values(filesIn(output)), counters.reduceInputGroups, counters.outputRecords];
    }),
  );
  expect(alone).toEqual(chained);
});

test("the names of a shape's members are not spilled with each object", async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `${index},some text of ${index}\n`);
  const folder = folderWith({
    "in.csv": `a_column_with_a_long_name,another_column_with_a_long_name\n${rows.join("")}`,
    "job.mjs": 'export default { format: "csv", map: (row, emit) => emit("", row) };',
  });
  const { counters } = await runJob(join(folder, "job.mjs"), {
    input: join(folder, "in.csv"),
    output: join(folder, "out"),
  });
  expect(counters.spilledBytes).toBeLessThan(2 * counters.inputBytes);
});

test.for(["", "combine(key, values, emit) { for (const value of values) emit(key, value) },"])(
  "objects arrive whole, whichever task met their shape, and however many shapes there are (%#)",
  async (combine) => {
    // 2,000 shapes with long names are more than one task may list.
    const objectOf = (index: number) => ({ [`${"name".repeat(60)}${Math.floor(index / 40)}`]: { index, inner: "x" } });
    const count = 80_000;
    const folder = folderWith({
      input: Array.from({ length: count }, (_, index) => `${index}\n`).join(""),
      "job.mjs": `export default { ${combine} map: (line, emit) => emit(+line, (${objectOf})(+line)) };`,
    });
    let index = 0;
    for await (const pair of streamJob(join(folder, "job.mjs"), { input: join(folder, "input"), splitSize: "200K" }))
      expect(JSON.stringify(pair)).toBe(JSON.stringify([index, objectOf(index++)]));
    expect(index).toBe(count);
  },
);
