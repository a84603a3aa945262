// Named inputs, whole files, data, counters, rounds, columns and ranges give the same on Spark as here.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { folderWith } from "../helpers.ts";
import { jobFile } from "../jobs/jobs.ts";
import { bytesIn, expectSameParts, lines, onSpark, THREADS } from "./cluster.ts";

test("a loop that ends early, on named inputs", async () => {
  const job = `chain(
    { inputs: {
        files: { format: "file", map: ({ name, bytes }, emit) => emit(name.slice(-1), { name, n: bytes.length }) },
        rows: { fields: { k: "text", n: "number" }, map: (row, emit, { data }) => emit(row.k, { name: "row", n: row.n * data.by }) } },
      reduce: { name: first.of("name"), n: sum.of("n") } },
    iterate({
      map([key, { name, n }], emit, context) {
        context.count("total", n / 3);
        emit(key, { name, n: n / 10 + context.previousCounters.total / 100 });
      },
      combine: { name: first.of("name"), n: sum.of("n") }, reducers: 2, columns: ["key", "name", "n"] },
      { max: 9, until: ({ total }) => total < 5000 }))`;
  const cwd = folderWith({
    "job.mjs": jobFile(job),
    "data.json": '{"by":0.5}',
    "d/a": "",
    "d/b": gzipSync("stays packed"),
    "d/c": lines(1000, String),
    "rows.csv": `k,n\n${lines(600, (n) => `${"abcde"[n % 5]},${n}`)}`,
  });
  const args = "run job.mjs --input rows=rows.csv --input files=d --data data.json --output-format csv --split-size 2K";
  const { steps } = await expectSameParts(cwd, args.split(" "), THREADS);
  expect(steps).toHaveLength(4);
});

test("range partitions are in order end to end", async () => {
  const job = `{ partition: "range", reducers: 3, map: (line, emit) => emit(Number(line)), reduce: (key, _, emit) => emit(key) }`;
  const cwd = folderWith({ "job.mjs": jobFile(job), in: lines(9000, (n) => String((n * 7) % 9000)) });
  await onSpark(["run", "job.mjs", "in", "-o", "out", ...THREADS], cwd);
  const { _SUCCESS, ...parts } = bytesIn(join(cwd, "out"));
  expect(Object.values(parts).map((part) => part.length > 9000)).toEqual([true, true, true]);
  expect(Object.values(parts).join("")).toBe(lines(9000, String));
});
