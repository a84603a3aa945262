// A job on Spark gives what it gives on one machine.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { runJob } from "../../dist/index.js";
import { folderWith, mapfold, ROOT } from "../helpers.ts";
import { bytesIn, CLUSTER, conf, expectSameParts, lines, onSpark, THREADS } from "./cluster.ts";

const EXAMPLES = join(ROOT, "examples");

test.each([
  ["word-count.ts", "word-count.txt"],
  ["clean-people.ts", "clean-people.txt"],
  ["by-country.ts", "by-country.txt"],
  ["sales-by-sex.ts", "sales-by-sex.csv"],
  ["dedupe.ts", "dedupe.txt"],
])("%s on two executors", async (job, input) => {
  const splitBytes = Math.ceil(readFileSync(join(EXAMPLES, input)).length / 3);
  await expectSameParts(EXAMPLES, ["run", job, input], [...CLUSTER, "--split-size", String(splitBytes)]);
});

test("group reads and replaces a result through a viewfs mount, with a lookup table, bad records and gzip", async () => {
  const row = (index: number) => `u${index % 700},${index % 9001 === 9000 ? "many" : `${index % 97}.5`}`;
  const cwd = folderWith({
    "mount/in/a.csv": `user,amount\n${lines(30_000, row)}`,
    "mount/in/b.csv.gz": gzipSync(`amount,user\n${lines(500, (index) => `${index},u${index}`)}`),
    "mount/in/c/宽 (1)%20#.csv": Buffer.from("\ufeffuser,amount\nu1,7\n", "utf16le"),
    "mount/in/_SUCCESS": "no input",
    "mount/out/part-r-00007": "an earlier result",
    "teams.csv": `user,team\n${lines(690, (index) => `u${index},t${index % 40}`)}`,
  });
  const job = "group --by team --agg count,sum:amount,first:amount,last:amount,p50:amount --lookup teams.csv --on user"
    .split(" ")
    .concat("-R", "2", "--output-format", "csv", "--compress", "gzip");
  mapfold([...job, "--rejects", "local.jsonl", "-o", "local", "mount/in"], { cwd });
  const mount = conf({ "spark.hadoop.fs.viewfs.mounttable.test.link./data": `file://${cwd}/mount` });
  const paths = ["--rejects", "spark.jsonl", "--overwrite", "-o", "viewfs://test/data/out", "viewfs://test/data/in"];
  const { stderr } = await onSpark([...job, ...CLUSTER, ...mount, "--split-size", "100K", ...paths], cwd);

  expect(bytesIn(join(cwd, "mount/out"))).toEqual(bytesIn(join(cwd, "local")));
  expect(readdirSync(join(cwd, "mount")).sort()).toEqual(["in", "out"]);
  const rejects = (name: string) => readFileSync(join(cwd, name), "utf8");
  expect(rejects("spark.jsonl").replaceAll("viewfs://test/data", "mount")).toBe(rejects("local.jsonl"));
  expect(stderr).toContain("left out 3 bad records");
});

test("sort keeps a header, equal keys in order, and quoted line breaks that look like rows", async () => {
  const decoy = `"${lines(120_000, (index) => `${index},decoy,text`)}"`;
  const note = (index: number) => (index === 1000 ? decoy : `"${"word ".repeat(30)}\n${index}"`);
  const cwd = folderWith({
    "in.csv": `id,key,note\n${lines(100_000, (index) => `${index},${(index * 7919) % 5003},${note(index)}`)}`,
  });
  const { tasks } = await expectSameParts(
    cwd,
    ["sort", "--by", "key:num", "in.csv"],
    [...CLUSTER, "--split-size", "2M"],
  );
  expect(tasks.some(({ outcome }) => outcome === "discarded")).toBe(true);
  expect(tasks.filter(({ name }) => name === "reduce").length).toBeGreaterThan(1);
  expect(tasks.some(({ name }) => name === "commit")).toBe(true);
});

test("a job reads some members of JSON records, and shuffles objects whose shapes differ by task", async () => {
  const record = (index: number) => ({ req: { route: index % 7, [`member ${index >> 10}`]: index }, ms: index / 4 });
  const cwd = folderWith({ "in.jsonl": lines(3000, (index) => JSON.stringify(record(index))) });
  const map = "emit(record.req.route, { ms: record.ms, req: record.req })";
  await expectSameParts(
    cwd,
    ["run", "--format", "jsonl", "--map", map, "in.jsonl"],
    [...THREADS, "--split-size", "50K"],
  );
});

test("records larger than a block, in more runs than a reducer can read at once, keep their order", async () => {
  const cwd = folderWith({ "in.txt": lines(18, (index) => `key ${index} ${"x".repeat(5 * 2 ** 20)}`) });
  const reduce = "emit(key, Array.from(values, (value) => `${value.slice(4, 6)}:${value.length}`))";
  const job = ["run", "--map", 'emit("key", line)', "--reduce", reduce, "in.txt"];
  await expectSameParts(cwd, job, [...THREADS, "--split-size", "5M", "--memory", "256M"]);
});

test("an executor that is killed midway costs no record and repeats none", async () => {
  const cwd = folderWith({
    "in.txt": lines(3000, (index) => `k${index % 50} ${index}`),
    "job.mjs": `import { existsSync, writeFileSync } from "node:fs";
      export default {
        reducers: 2,
        map(line, emit, context) {
          context.count("mapped");
          emit(...line.split(" "));
        },
        reduce(key, values, emit, { params, count }) {
          count("reduced");
          emit(key, [...values].join());
          if (key !== "k25" || !params.marker || existsSync(params.marker)) return;
          writeFileSync(params.marker, "");
          // The parent of a task's process is its executor.
          process.kill(process.ppid, "SIGKILL");
          for (;;);
        },
      };`,
  });
  const marker = join(cwd, "killed");
  await expectSameParts(
    cwd,
    ["run", "job.mjs", "in.txt"],
    [...CLUSTER, "--split-size", "8K", "-D", `marker=${marker}`],
  );
  expect(existsSync(marker)).toBe(true);
});

test("runJob ships a chain with its imports and packages, and writes named outputs", async () => {
  vi.stubEnv("SPARK_LOCAL_IP", "127.0.0.1");
  const cwd = folderWith({
    "a.txt": lines(200, (index) => `w${index % 17} w${index % 5}`),
    "b.txt": "w1 x\n",
    "node_modules/shout/package.json": '{ "name": "shout", "main": "index.js" }',
    "node_modules/shout/index.js": 'module.exports = (text) => require("node:util").format("%s!", text);',
    "words.ts": 'export const words = (line: string): string[] => line.split(" ");',
    "job.ts": `import { chain, defineJob, sum } from "mapfold";
      import shout from "shout";
      import { words } from "./words.ts";
      export default chain(
        defineJob({ map: (line, emit) => words(line).forEach((word) => emit(shout(word), 1)), reduce: sum, reducers: 2 }),
        defineJob({
          reducers: 0,
          map([word, count], emit, context) {
            emit(count, word);
            if (count > 20) context.output("common").emit(word);
          },
        }),
      );`,
  });
  const run = (name: string, more = {}) =>
    runJob(join(cwd, "job.ts"), { input: join(cwd, "*.txt"), output: join(cwd, name), ...more });
  await run("local");
  const stats = await run("spark", { spark: "local[2]", sparkConf: { "spark.default.parallelism": "3" } });
  expect(bytesIn(join(cwd, "spark"))).toEqual(bytesIn(join(cwd, "local")));
  expect(Object.keys(bytesIn(join(cwd, "spark")))).toEqual(["_SUCCESS", "common-m-00000", "part-m-00000"]);
  expect(stats.inputs.map(({ name }) => name)).toEqual([join(cwd, "a.txt"), join(cwd, "b.txt")]);
});

test("without --output the parts go to stdout, and what the job prints to stderr", async () => {
  const cwd = folderWith({ "in.txt": lines(100, (index) => `w${index % 9}`) });
  const map = 'emit(line, context.file); if (context.offset === 0) console.log("hello")';
  const job = ["run", "--map", map, "--reduce", "last", "-R", "3", "--output-format", "csv", "i*.txt"];
  const { stdout, stderr } = await onSpark([...job, ...THREADS], cwd);
  expect({ stdout, stderr }).toEqual({ stdout: mapfold(job, { cwd }).stdout, stderr: "hello\n" });
});

test("filter searches a table and keeps its header, and refuses --limit", async () => {
  const cwd = folderWith({ "a.csv": `user,amount\n${lines(20_000, (index) => `u${index},${index % 97}`)}` });
  const job = ["filter", "--grep", "u1\\d*7,", "--where", "amount>40", "a.csv"];
  await expectSameParts(cwd, job, [...THREADS, "--split-size", "60K"]);
  expect((await onSpark([...job, "--limit", "1", ...THREADS], cwd, 2)).stderr).toContain("--limit");
});

test("sort --check gives the same count, checksum and first record out of order", async () => {
  const cwd = folderWith({ "in.txt": lines(5000, (index) => String(index === 4321 ? 0 : 10_000 + index)) });
  const { stdout, stderr } = await onSpark(["sort", "--check", "in.txt", "--split-size", "8K", ...THREADS], cwd, 1);
  expect(stdout).toBe(mapfold(["sort", "--check", "in.txt"], { cwd, status: 1 }).stdout);
  expect(stderr).toContain("in.txt:4322: the first record that is out of order");
});
