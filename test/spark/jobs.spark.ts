// Jobs of several inputs, rounds and steps give on Spark what they give on one machine.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "../helpers.ts";
import { bytesIn, CLUSTER, expectSameParts, lines, onSpark, THREADS } from "./cluster.ts";

test("named inputs of two formats, one of them whole files, with --data", async () => {
  const cwd = folderWith({
    "hits.csv": `file,hits\n${lines(3000, (index) => `${"abc"[index % 3]},${index}`)}`,
    "files/a": "two\nlines",
    "files/b": "",
    "files/c": gzipSync("packed"),
    "data.json": '{ "unit": "bytes" }',
    "job.ts": `export default {
      inputs: {
        files: { format: "file", map: ({ name, bytes }, emit, { data }) => emit(name.at(-1), bytes.length + data.unit) },
        hits: { format: "csv", fields: { file: "text", hits: "number" }, map: ({ file, hits }, emit) => emit(file, hits) },
      },
      reduce: (key, values, emit) => emit(key, [...values].join()),
    };`,
  });
  const job = ["run", "job.ts", "--input", "hits=hits.csv", "--input", "files=files", "--data", "data.json"];
  await expectSameParts(cwd, job, [...CLUSTER, "--split-size", "10K"]);
});

test("k-means goes round until its counters say that it is done", async () => {
  const job = ["run", "k-means.ts", "--data", "centres.json", "points.csv"];
  const { steps } = await expectSameParts(join(ROOT, "examples"), job, THREADS);
  expect(steps.length).toBeGreaterThan(3);
});

test("a loop with a shuffle keeps the files of one round at a time", async () => {
  const cwd = folderWith({
    in: "a\nb\n",
    "job.ts": `import { readdirSync } from "node:fs";
      import { chain, iterate, sum } from "mapfold";
      const stored = (folder) => readdirSync(folder + "/" + readdirSync(folder).find((name) => name.startsWith(".mapfold")));
      export default chain(
        { map: (line, emit) => emit(line, 1), reducers: 0 },
        iterate({ map: ([key, count], emit) => { emit(key, count); emit("a", count) }, reduce: sum }, { max: 3 }),
        { map: (pair, emit, { params }) => emit(pair, stored(params.folder).length), reducers: 0 },
      );`,
  });
  await onSpark(["run", "job.ts", "-D", `folder=${cwd}`, "-o", "out", "in", ...THREADS], cwd);
  expect(bytesIn(join(cwd, "out"))["part-m-00000"]).toBe("a\t15\t1\nb\t1\t1\n");
});
