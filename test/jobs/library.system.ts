import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import * as library from "#dist/index.js";
import { filesIn, folderWith, ROOT } from "../helpers.ts";

const { BadRecordError, defineJob, JobCodeError, MapfoldError, runJob, streamJob, sum, testJob } = library;

const COUNT = 'import { sum } from "mapfold"; export default { map: (line, emit) => emit(line, 1), reduce: sum };';
const ENDLESS = "export default { map() { for (;;); } };";
/** More output than all buffers on the way hold. */
const FLOOD = `export default { reducers: 0,
  map(line, emit) { for (let index = 0; index < 20_000; index++) emit(index, line + "\\n\\\\".repeat(index % 99)) } };`;

function setUp(source: string, input = "b\na\nb\n") {
  const folder = folderWith({ "job.ts": source, "in.txt": input });
  const at = (name: string) => join(folder, name);
  return { job: at("job.ts"), output: at("out"), options: { input: at("in.txt"), tmpDir: at("tmp") }, folder };
}

describe("runJob", () => {
  test("takes a URL, writes the parts, and returns the statistics", async () => {
    const { job, output, options } = setUp(COUNT);
    const { counters } = await runJob(pathToFileURL(job), { ...options, output });
    expect(filesIn(output)).toEqual({ _SUCCESS: "", "part-r-00000": "a\t1\nb\t2\n" });
    expect(counters).toMatchObject({ mapInputRecords: 3, mapOutputRecords: 3, reduceInputGroups: 2, outputRecords: 2 });
  });

  test("leaves no thread behind when its options are refused, so the next job sees the environment as it is then", async () => {
    const { job, output, options } = setUp("export default { map: (line, emit) => emit(process.env.LATER) };", "x");
    await expect(runJob(job, { ...options, output, noSuchOption: true })).rejects.toThrow("noSuchOption");
    process.env.LATER = "set";
    await runJob(job, { ...options, output }).finally(() => delete process.env.LATER);
    expect(filesIn(output)["part-r-00000"]).toBe("set\n");
  });

  test("runs two jobs at once, with one scratch folder", async () => {
    const { job, output, options } = setUp(
      "export default { map: (line, emit, { params }) => emit(params.name) };",
      "x",
    );
    const names = ["first", "second"];
    await Promise.all(names.map((name) => runJob(job, { ...options, output: output + name, params: { name } })));
    expect(names.map((name) => filesIn(output + name)["part-r-00000"])).toEqual(["first\n", "second\n"]);
  });

  test("reports progress, phase by phase", async () => {
    const { job, output, options } = setUp(COUNT);
    const seen: any[] = [];
    await runJob(job, { ...options, output, onProgress: (progress) => seen.push(progress) });
    expect([...new Set(seen.map(({ phase }) => phase))]).toEqual(["plan", "map", "reduce", "commit"]);
    expect(seen.find(({ phase }) => phase === "map")).toMatchObject({ step: 0, steps: 1, doneBytes: 0, totalBytes: 6 });
  });

  test.for(["before", "plan", "map"])("an abort (%s) rejects with its reason, and leaves nothing", async (when) => {
    const { job, output, options } = setUp(ENDLESS);
    const stop = new AbortController();
    const reason = new Error("enough");
    if (when === "before") stop.abort(reason);
    const onProgress = ({ phase }: any) => phase === when && setTimeout(() => stop.abort(reason), 30);
    await expect(runJob(job, { ...options, output, signal: stop.signal, onProgress })).rejects.toBe(reason);
    expect(existsSync(output)).toBe(false);
    expect(existsSync(options.tmpDir) ? readdirSync(options.tmpDir) : []).toEqual([]);
  });

  test.for<[string, string, object?]>([
    ["UsageError", COUNT, { workers: 0 }],
    ["JobDefinitionError", "export default 1"],
    ["InputError", COUNT, { input: "no such file" }],
    ["BadRecordError", "export default { map: (line, emit, context) => context.reject('bad') }"],
    ["JobCodeError", "export default { map: (line) => line.a.b }"],
    ["LimitError", "export default { map() { for (const kept = []; ; ) kept.push({}) } }", { memory: "256M" }],
    ["TaskError", "export default { map: () => process.exit(0) }", { attempts: 2 }],
  ])("rejects with a %s (%#)", async ([name, source, more]) => {
    const { job, output, options } = setUp(source);
    const error = await runJob(job, { ...options, output, ...more }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(library[name]);
    expect(error).toBeInstanceOf(MapfoldError);
    if (error instanceof BadRecordError || error instanceof JobCodeError)
      expect(error.record).toMatchObject({ file: options.input, line: 1, text: "b" });
  });

  test("says what to do when it is given the job itself, or no options", async () => {
    await expect(runJob(defineJob({ map() {} }), { input: "a" })).rejects.toThrow("name its file");
    await expect(runJob("job.ts")).rejects.toThrow(library.UsageError);
  });
});

describe("streamJob", () => {
  test("gives every pair to a slow reader", async () => {
    const { job, options } = setUp(FLOOD, "a\n中\n");
    let count = 0;
    for await (const [index, value] of streamJob(job, options)) {
      if (index !== count % 20_000 || value !== "a中"[Math.floor(count / 20_000)] + "\n\\".repeat(index % 99))
        expect.unreachable(`pair ${count} is ${index}, ${value}`);
      if (count++ % 10_000 === 0) await sleep(50);
    }
    expect(count).toBe(40_000);
  });

  test("keeps the types of keys and values", async () => {
    const { job, options } = setUp(
      "export default { map: (line, emit) => emit([line, 1n], { at: new Date(5) }) }",
      "a",
    );
    const pairs = streamJob(job, options);
    expect((await pairs.next()).value).toEqual([["a", 1n], { at: new Date(5) }]);
    expect((await pairs.next()).done).toBe(true);
  });

  test("stops and cleans up when the reader leaves", async () => {
    const { job, options } = setUp(FLOOD);
    for await (const [index] of streamJob(job, options)) if (index === 3) break;
    expect(readdirSync(options.tmpDir)).toEqual([]);
  });

  test("throws an abort at the next pair, and a job's failure", async () => {
    const { job, options } = setUp(FLOOD);
    const stop = new AbortController();
    const pairs = streamJob(job, { ...options, signal: stop.signal });
    await pairs.next();
    stop.abort();
    await expect(pairs.next()).rejects.toMatchObject({ name: "AbortError" });
    expect(readdirSync(options.tmpDir)).toEqual([]);
    const failing = setUp("export default { map: (line) => line.a.b }");
    await expect(streamJob(failing.job, failing.options).next()).rejects.toThrow(JobCodeError);
  });
});

describe("testJob", () => {
  const job = defineJob({
    map(line, emit, context) {
      if (!line) return context.reject("empty");
      context.count("letters", line.length);
      context.output("seen").emit(context.file, context.offset);
      emit(context.params.prefix + line, 1);
    },
    reduce: sum,
  });

  test("gives the pairs, and fills in counters, named outputs and rejects", async () => {
    const seen = { counters: {}, outputs: {}, rejects: [] };
    const pairs = await testJob(job, ["bb", "", "a"], { params: { prefix: ">" }, file: "f", ...seen });
    expect(Object.fromEntries(pairs)).toEqual({ ">a": 1, ">bb": 1 });
    expect(seen.counters).toEqual({ letters: 3 });
    expect(seen.outputs.seen.join(" ")).toBe("f,0 f,2");
    expect(seen.rejects).toEqual([{ record: "", reason: "empty" }]);
  });

  test("fails on a rejected record, and passes on what the job throws", async () => {
    await expect(testJob(job, ["a", ""])).rejects.toThrow(new BadRecordError("record 2: empty"));
    const error = new Error("mine");
    await expect(testJob(defineJob({ map: () => Promise.reject(error) }), ["a"])).rejects.toBe(error);
  });
});

test.for<[string, object, string]>([
  ["wordcount", {}, "a\t1\nb\t2\n"],
  ["sort", {}, "a\nb\nb\n"],
  ["dedupe", {}, "a\nb\n"],
  ["group", { by: "1", format: "words" }, "a\t1\nb\t2\n"],
])("%s is a call too", async ([name, more, expected]) => {
  const stdout = new PassThrough();
  await library[name]({ ...setUp("").options, ...more, stdout });
  expect(await text(stdout.end())).toBe(expected);
});

const HOST = `(async () => {
  const { runJob, streamJob } = await import(${JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")))});
  const listeners = () => JSON.stringify(process.eventNames().map((name) => [name, process.listenerCount(name)]));
  const before = listeners();
  const pipes = [process.stdout, process.stderr].map(() => "PipeWrap");
  let during;
  await runJob("job.ts", { input: "in.txt", output: "out", skipBad: true, onProgress: () => (during = listeners()) });
  await runJob("job.ts", { input: "in.txt", output: "failed" }).catch(() => {});
  for await (const _ of streamJob("job.ts", { input: "in.txt", skipBad: true })) break;
  await new Promise((resolve) => setTimeout(resolve, 50));
  await new Promise(setImmediate);
  const open = process.getActiveResourcesInfo().filter((name) => name !== "Immediate");
  console.log(JSON.stringify({ others: open.length - pipes.length, sameListeners: before === during && before === listeners() }));
})();`;

test.for([["--input-type=module"], ["--input-type=commonjs"], ["--max-old-space-size=300", "--expose-gc"]])(
  "a host started with %s sees no output, listener or handle, and ends by itself",
  (flags) => {
    const { folder, output } = setUp(
      'export default { map: (line, emit, context) => (line === "a" ? context.reject("a") : emit(line)) };',
    );
    const host = spawnSync(process.execPath, [...flags, "-e", HOST], {
      cwd: folder,
      encoding: "utf8",
      timeout: 100_000,
    });
    expect(host).toMatchObject({ stderr: "", stdout: '{"others":0,"sameListeners":true}\n', status: 0 });
    expect(filesIn(output)["part-r-00000"]).toBe("b\nb\n");
  },
);

test("a job that imports a package runs where `require` refuses ES modules, as under Jest", () => {
  const cwd = folderWith({
    "job.ts": 'import loud from "loud"; export default { map: (line: string, emit) => emit(loud(line)) };',
    "node_modules/loud/index.js": "module.exports = (text) => text.toUpperCase();",
    "in.txt": "a\n",
    "host.mjs": `import { runJob } from "${pathToFileURL(join(ROOT, "dist/index.js"))}";
      await runJob("job.ts", { input: "in.txt", stdout: process.stdout });`,
  });
  const host = spawnSync(process.execPath, ["--no-experimental-require-module", "host.mjs"], { cwd, encoding: "utf8" });
  expect(host).toMatchObject({ stderr: "", stdout: "A\n", status: 0 });
});

test("job files, encodings and error classes work in the sandbox of a test runner", () => {
  const cwd = folderWith({
    "job.ts": COUNT,
    "in.txt": Buffer.from("\xe9\n", "latin1"),
    "vitest.config.mjs":
      'export default { test: { globals: true, pool: "vmThreads", server: { deps: { external: [/dist/] } } } };',
    "job.test.mjs": `import { InputError, streamJob } from "${pathToFileURL(join(ROOT, "dist/index.js"))}";
      test("runs", async () => {
        const pairs = [];
        for await (const pair of streamJob("job.ts", { input: "in.txt", encoding: "latin1" })) pairs.push(pair);
        expect(pairs).toEqual([["é", 1]]);
        await expect(streamJob("job.ts", { input: "missing" }).next()).rejects.toBeInstanceOf(InputError);
      });`,
  });
  const vitest = join(ROOT, "node_modules/vitest/vitest.mjs");
  const { stdout } = spawnSync(process.execPath, [vitest, "run", "--reporter=json"], { cwd, encoding: "utf8" });
  expect(JSON.parse(stdout).testResults[0].assertionResults).toMatchObject([{ status: "passed", failureMessages: [] }]);
});

test("an option that a call does not have is refused, unless it is undefined", async () => {
  const { job, output, options } = setUp(COUNT);
  await expect(library.group({ ...options, output, were: "line=a" })).rejects.toThrow(
    'group has no option "were". Did you mean where?',
  );
  await expect(library.sort({ ...options, output, top: 1 })).rejects.toThrow('sort has no option "top"');
  await expect(streamJob(job, { ...options, "skip-bad": true }).next()).rejects.toThrow("Did you mean skipBad?");
  expect(existsSync(output)).toBe(false);
  expect((await runJob(job, { ...options, output, top: undefined })).counters.outputRecords).toBe(2);
});

test.each([
  ["wordcount", { format: "nonsense" }, 'wordcount has no option "format"'],
  ["wordcount", { words: "latin" }, "--words needs one of unicode, ascii, raw"],
  ["group", { format: "nonsense" }, "--format needs one of lines"],
  ["group", { by: { path: 1 } }, "--by needs a string"],
  ["sort", { reverse: "no" }, "--reverse needs true or false"],
  ["sort", { memory: "much" }, "--memory needs a size"],
  ["dedupe", { signal: new AbortController() }, "signal needs an AbortSignal"],
])("%s refuses %j as the command would", async (call, wrong, message) => {
  const { output, options } = setUp(COUNT);
  const refusal = { name: "UsageError", message: expect.stringContaining(message) };
  await expect(library[call]({ ...options, output, ...wrong })).rejects.toMatchObject(refusal);
});
