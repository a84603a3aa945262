// What is mapped again after each kind of change. Every run is also held against one without the cache.
import * as fs from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tarOf, zipOf } from "../input/archives.ts";
import { Workplace } from "./workplace.ts";

const MIB = 2 ** 20;
const HOUR_MS = 3_600_000;
const BY_KEY = { format: "jsonl", by: "k", agg: "count,sum:n,first:n,last:n" };

/** About 100 bytes each. */
function rows(from: number, count: number): string {
  const padding = "x".repeat(70);
  return Array.from({ length: count }, (_, n) => `{"k":"k${n % 7}","n":${from + n},"p":"${padding}"}\n`).join("");
}

const setTime = (path: string, timeMs: number) => fs.utimesSync(path, timeMs / 1000, timeMs / 1000);

/** A file is taken on trust only once its clock has moved on. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

describe("files", () => {
  test("a log grows, is renamed, and is compressed", async () => {
    const place = new Workplace({ "in/log": rows(0, 50_000) });
    await place.cached(BY_KEY);
    fs.appendFileSync(place.at("in/log"), rows(50_000, 10));
    fs.renameSync(place.at("in/log"), place.at("in/log.1"));
    expect((await place.check(BY_KEY)).mappedBytes).toBeLessThan(1.6 * MIB);

    const text = fs.readFileSync(place.at("in/log.1")) + rows(60_000, 10);
    place.write("in/log.2.gz", gzipSync(text, { level: 1 }));
    fs.rmSync(place.at("in/log.1"));
    await settle();
    expect((await place.check(BY_KEY)).mappedBytes).toBeLessThan(1.6 * MIB);
    fs.renameSync(place.at("in/log.2.gz"), place.at("in/log.3.gz"));
    expect((await place.check(BY_KEY)).mappedBytes).toBe(0);
  });

  test("an edit that keeps the size and the time costs its own piece", async () => {
    const place = new Workplace({ "in/log": rows(0, 20_000) });
    const question = { ...BY_KEY, splitSize: 300_000 };
    setTime(place.at("in/log"), 1e12);
    await settle();
    await place.cached(question);
    place.write("in/log", rows(0, 20_000).replace('"n":10000,', '"n":90000,'));
    setTime(place.at("in/log"), 1e12);
    const { mappedBytes } = await place.check(question);
    expect(mappedBytes).toBeGreaterThan(0);
    expect(mappedBytes).toBeLessThan(700_000);
  });

  test("a compressed file is known by its bytes, and a change of them is noticed", async () => {
    const place = new Workplace({ "in/a.gz": gzipSync(rows(0, 99)), "in/b.gz": gzipSync(rows(100, 99)) });
    await settle();
    await place.cached(BY_KEY);
    fs.renameSync(place.at("in/a.gz"), place.at("in/c.gz"));
    place.write("in/b.gz", gzipSync(rows(100, 98)));
    await settle();
    expect((await place.check(BY_KEY)).cachedBytes).toBe(rows(0, 99).length);
  });

  test("pieces within one long record don't outlive it", async () => {
    const lines = "a line\n".repeat(1000);
    const place = new Workplace({ "in/log": `${lines}${"x".repeat(2 * MIB)}\n` });
    const question = { call: "sort", splitSize: 200_000, workers: 1 } as const;
    await place.cached(question);
    place.write("in/log", lines);
    await place.check(question);
  });

  test("a bad record after cached text has its line in a compressed file", async () => {
    const place = new Workplace({ "in/log": rows(0, 10_000) });
    await place.cached({ ...BY_KEY, splitSize: 200_000 });
    fs.rmSync(place.at("in/log"));
    place.write("in/log.gz", gzipSync(`${rows(0, 10_000)}{bad\n`));
    expect((await place.compare(BY_KEY)).result.error).toContain("log.gz:10001: ");
  });

  test("--max-bad counts cached records too, under their files' new names", async () => {
    const place = new Workplace({ "in/b": `${rows(0, 5)}{bad\n` });
    const question = { ...BY_KEY, maxBad: 1 };
    await place.cached(question);
    fs.renameSync(place.at("in/b"), place.at("in/c"));
    place.write("in/a", `{worse\n${rows(9, 5)}`);
    expect((await place.compare(question)).result.error).toMatch(/c:6: /);
  });

  test("a half-written last line becomes a bad record once the file is no longer live", async () => {
    const place = new Workplace({ "in/log": `${rows(0, 5)}{"k":` });
    await place.check(BY_KEY);
    setTime(place.at("in/log"), Date.now() - HOUR_MS);
    expect((await place.compare(BY_KEY)).result.error).toContain("unfinished");
  });

  test("the members of archives", async () => {
    const members: [string, string][] = [
      ["a", rows(0, 50)],
      ["b", rows(50, 50)],
    ];
    const tar = await tarOf([
      ["c", rows(100, 50)],
      ["d", rows(150, 50)],
    ]);
    const place = new Workplace({ "in/1.zip": await zipOf(members), "in/2.tar.gz": gzipSync(tar) });
    await settle();
    await place.cached(BY_KEY);
    expect((await place.check(BY_KEY)).mappedBytes).toBe(0);
    place.write("in/1.zip", await zipOf([["0", rows(900, 5)], ...members]));
    expect((await place.check(BY_KEY)).mappedBytes).toBe(rows(900, 5).length);
  });

  test("many small files share pieces, and those that came one by one are gathered", async () => {
    const place = new Workplace();
    const add = (number: number) => place.write(`in/${1000 + number}`, rows(number, 1));
    const pieceCount = () => place.cacheFiles.filter((path) => path.endsWith("piece")).length;
    for (let number = 0; number < 640; number++) add(number);
    await place.cached(BY_KEY);
    expect(pieceCount()).toBe(16);
    fs.rmSync(place.at("in/1333"));
    expect((await place.check(BY_KEY)).mappedBytes).toBe(39 * rows(333, 1).length);

    for (let number = 640; number < 648; number++) add(number);
    await place.cached({ ...BY_KEY, splitSize: MIB });
    const before = pieceCount();
    await place.check(BY_KEY);
    expect(pieceCount()).toBe(before - 7);
  });
});

describe("times", () => {
  test("stamps without a year hold until the file's time would give them another", async () => {
    const place = new Workplace({ "in/log": "Mar  1 10:00:00 host app: a\n" });
    const question = { format: "syslog", by: "time:1d" };
    const at = (time: string) => (setTime(place.at("in/log"), Date.parse(time)), place.check(question));
    await at("2023-03-01T10:00Z");
    expect((await at("2023-11-01")).mappedBytes).toBe(0);
    expect((await at("2024-03-05")).result.output).toContain("2024-03-01");
    expect((await at("2024-02-05")).result.output).toContain("2023-03-01");
  });

  test("--since 2h maps only the pieces that its time has moved through", async () => {
    const log = (...hours: number[]) =>
      hours.map((ago) => `{"time":"${new Date(Date.now() - ago * HOUR_MS).toISOString()}"}\n`).join("");
    const files = { "in/1": log(9, 8), "in/2": log(3, 1), "in/3": log(0.2, 0.1) };
    const place = new Workplace(files);
    await place.cached({ since: "2h" });
    for (const [since, count] of [
      ["30m", 2],
      ["4h", 4],
    ] as const) {
      const { result, mappedBytes } = await place.check({ since });
      expect([result.output, mappedBytes]).toEqual([`${count}\n`, files["in/2"].length]);
    }
  });
});

describe("the same job", () => {
  const files = { "in/a": rows(0, 50) };
  const mappedAfter = async (place: Workplace, question: object) => (await place.check({ ...question })).mappedBytes;

  test("options of the map side make another job, and those of resources and output don't", async () => {
    const place = new Workplace(files);
    await place.cached(BY_KEY);
    expect(await mappedAfter(place, { ...BY_KEY, workers: 1, memory: "300M", outputFormat: "jsonl" })).toBe(0);
    for (const change of [{ reducers: 3 }, { where: "n>7" }, { grep: "k3" }, { skipBad: true }])
      expect(await mappedAfter(place, { ...BY_KEY, ...change })).toBeGreaterThan(0);
  });

  test("patterns are learnt from cached and new records alike, unless each record needs its own", async () => {
    const place = new Workplace({ "in/a": "user ann logged in\n" });
    await place.cached({ call: "patterns" });
    const added = ["bob", "cy", "dee", "eve", "flo", "gus"].map((name) => `user ${name} logged in\n`).join("");
    place.write("in/b", added);
    expect(await mappedAfter(place, { call: "patterns" })).toBe(added.length);
    expect((await place.check({ call: "patterns", by: "_file" })).onCache).toEqual([
      expect.stringContaining("not used"),
    ]);
  });

  test("a lookup table counts by its content", async () => {
    const place = new Workplace({ ...files, "teams.csv": "k,team\nk1,red\n" });
    const question = { format: "jsonl", by: "team", lookup: place.at("teams.csv"), on: "k" };
    await place.cached(question);
    expect(await mappedAfter(place, question)).toBe(0);
    place.write("teams.csv", "k,team\nk1,tan\n");
    expect((await place.check(question)).result.output).toContain("tan");
  });

  test("a job's imports, packages, neighbours, params and data count", async () => {
    const place = new Workplace({
      ...files,
      "job.mjs": `import { count } from "mapfold"; import { readFileSync } from "node:fs";
        import own from "./own.mjs"; import installed from "word";
        const beside = readFileSync(new URL("beside.txt", import.meta.url), "utf8");
        export default { map: (_, emit, { params, data }) => emit(own + installed + beside + params.p + data, 1), reduce: count };`,
      "own.mjs": 'export default "a";',
      "node_modules/word/package.json": "{}",
      "node_modules/word/index.js": 'module.exports = require("./inner.js");',
      "node_modules/word/inner.js": 'module.exports = "a";',
      "beside.txt": "a",
    });
    const question = { job: "job.mjs", params: { p: "a" }, data: "a" };
    const output = async () => (await place.cached(question)).result.output;
    await output();
    expect((await place.cached(question)).cachedBytes).toBe(files["in/a"].length);
    place.write("own.mjs", 'export default "b";');
    expect(await output()).toBe("baaaa\t50\n");
    place.write("node_modules/word/inner.js", 'module.exports = "b";');
    expect(await output()).toBe("bbaaa\t50\n");
    place.write("beside.txt", "b");
    expect(await output()).toBe("bbbaa\t50\n");
    question.params.p = "b";
    expect(await output()).toBe("bbbba\t50\n");
    question.data = "b";
    expect(await output()).toBe("bbbbb\t50\n");
  });

  test.each([
    [
      "through a helper",
      'const read = (name) => readFileSync(join(import.meta.dirname, name)); const word = () => read("word.txt");',
    ],
    ["with -D", "const word = (params) => readFileSync(params.file);"],
  ])("a file that the job names %s counts", async (_, code) => {
    const place = new Workplace({
      ...files,
      "job.mjs": `import { readFileSync } from "node:fs"; import { join } from "node:path"; ${code}
        export default { map: (_, emit, { params }) => emit(String(word(params)), 1) };`,
      "word.txt": "old",
    });
    const params = code.includes("params") ? { file: place.at("word.txt") } : {};
    const question = { job: "job.mjs", params };
    await place.cached(question);
    expect(await mappedAfter(place, question)).toBe(0);
    place.write("word.txt", "new");
    expect((await place.check(question)).result.output).toContain("new");
  });

  test("an environment variable counts if the job names it", async () => {
    const job = "const { WORD } = process.env; export default { map: (_, emit) => emit(WORD, 1) };";
    const place = new Workplace({ ...files, "job.mjs": job });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("WORD", "old");
    await place.cached({ job: "job.mjs" });
    vi.stubEnv("OTHER_WORD", "new");
    expect(await mappedAfter(place, { job: "job.mjs" })).toBe(0);
    vi.stubEnv("WORD", "new");
    expect((await place.check({ job: "job.mjs" })).result.output).toContain("new");
  });

  test("an expression that reads the clock is not cached", async () => {
    const place = new Workplace(files);
    const question = { by: "isLate", let: "isLate=Date.now() > 0" };
    await place.cached(question);
    expect(await place.check(question)).toMatchObject({ cachedBytes: 0, onCache: [expect.stringContaining("clock")] });
  });

  test("named inputs, one of them of whole files, and a loop after them", async () => {
    const place = new Workplace({
      "job.mjs": `import { chain, defineJob, iterate, sum } from "mapfold";
        const read = defineJob({ reduce: sum, inputs: {
          whole: { format: "file", map: ({ name, bytes }, emit) => emit(name.at(-1), bytes.length) },
          lines: { map: (line, emit) => emit(line, 1) },
        } });
        export default chain(read, iterate({ map: ([key, n], emit) => emit(key, 2 * n), reduce: sum }, { max: 2 }));`,
      "whole/a": "12",
      "whole/b": "",
      "lines/c": "a\nb\n",
      "lines/d": "z\n",
    });
    const question = { job: "job.mjs", input: { lines: place.at("lines"), whole: place.at("whole") } };
    await place.cached(question);
    expect(await mappedAfter(place, question)).toBe(0);
    place.write("whole/b", "345");
    fs.renameSync(place.at("whole/a"), place.at("whole/e"));
    expect(await mappedAfter(place, question)).toBe("12345".length);
    fs.renameSync(place.at("lines/d"), place.at("whole/d"));
    expect(await mappedAfter(place, question)).toBe("z\n".length);
  });

  test.each([
    [
      "map seems to keep state",
      "const seen = new Set(); export default { map(line, emit) { emit(seen.add(line).size, 1) } };",
    ],
    ["cleanup may emit", "export default { map() {}, cleanup(emit) { emit('task', 1) } };"],
    ["reads the clock", "export default { map(line, emit) { emit(line, new Date() > 0) } };"],
    ["name of a module", "export default { map(line, emit) { emit(require('node:' + 'os'.trim()).EOL, 1) } };"],
    ["named outputs", "export default { map(line, emit, context) { context.output('all').emit(line, 1) } };"],
  ])("what can't be cached safely is mapped afresh: %s", async (reason, job) => {
    const place = new Workplace({ "job.mjs": job, "in/a": "a\n", "in/b": "b\n" });
    const question = { job: "job.mjs", workers: 1, output: place.at("out"), overwrite: true };
    await place.cached(question);
    expect(await place.check(question)).toMatchObject({ cachedBytes: 0, onCache: [expect.stringContaining(reason)] });
  });
});
