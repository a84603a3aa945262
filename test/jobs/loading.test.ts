// Job files as people write them, and what they are told when one is wrong.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

function run(files: Record<string, string>, status = 0, args: string[] = []) {
  const cwd = realpathSync(folderWith({ "in.txt": "one\ntwo\n", ...files }));
  const result = mapfold(["run", Object.keys(files)[0], "in.txt", ...args], { cwd, status });
  return { ...result, cwd };
}

const failure = (source: string, status = 1, args: string[] = []) => run({ "job.ts": source }, status, args).stderr;

describe.for(["module", "commonjs"])("in a folder of type %s", (type) => {
  test("a job imports local files, packages and JSON, awaits at the top, and knows its own place", () => {
    const { stdout } = run({
      "jobs/job.ts": `import { readFileSync } from "node:fs";
import { defineJob } from "mapfold";
import bare from "./lib/bare";
import { Level } from "./lib/named.ts";
import { compiled } from "./lib/compiled.js";
import folder from "./lib";
import old from "./lib/old.cjs";
import settings from "./settings.json" with { type: "json" };
import modern from "modern";
import classic, { named } from "classic";
const late: string = await Promise.resolve("late");
const beside = readFileSync(new URL("beside.txt", import.meta.url), "utf8");
export default defineJob({
  map: async (_, emit) => emit([bare, Level.High, compiled, folder, old, settings.name, modern, classic.named, named,
    late, beside, (await import("./lib/lazy.ts")).default].join(" ")),
  reduce: (key, _, emit) => emit(key),
});`,
      "package.json": JSON.stringify({ type }),
      "jobs/beside.txt": "beside",
      "jobs/settings.json": '{ "name": "json" }',
      "jobs/lib/bare.ts": 'export default "bare" as string;',
      "jobs/lib/named.ts": 'export enum Level { High = "enum" }',
      "jobs/lib/compiled.ts": 'export const compiled = "compiled";',
      "jobs/lib/index.ts": 'export default "index";',
      "jobs/lib/lazy.ts": 'export default "lazy";',
      "jobs/lib/old.cjs": 'module.exports = require("node:path").basename(__filename);',
      "node_modules/modern/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
      "node_modules/modern/main.js": 'export default "esm";',
      "node_modules/classic/index.js": 'exports.named = require("./inner.js");',
      "node_modules/classic/inner.js": 'module.exports = "cjs";',
    });
    expect(stdout).toBe("bare enum compiled index old.cjs json esm cjs cjs late beside lazy\n");
  });
});

test.for([
  ["job.mts", "export default { map: (line: string, emit: any) => emit(line, 1) };"],
  ["job.mjs", "export default { map: (line, emit) => emit(line, 1) };"],
  ["job.js", 'module.exports = require("mapfold").defineJob({ map: (line, emit) => emit(line, 1) });'],
])("%s is a job file", ([name, source]) => {
  expect(run({ [name]: source }).stdout).toBe("one\t1\ntwo\t1\n");
});

test("a job file has its types taken out, and keeps its name and lines", () => {
  const source = `/*! é😀 */ import { basename } from "node:path";
import { defineJob, type Emit, Values } from "mapfold";
enum Level { High = "é" }
interface Gone { values: Values }
export default defineJob({ map(line, emit: Emit) { throw new Error(basename(Level.High)) } });`;
  const { stderr, cwd } = run({ "a #1/job.ts": source }, 1);
  expect(stderr).toBe(`mapfold: in.txt:1: Error: é\n  one\n    at Object.map (${join(cwd, "a #1/job.ts")}:5:58)\n`);
});

test.for(["job.js", "job.ts"])("%s may import types as if they were values", (name) => {
  const source = `import { defineJob, Emit } from "mapfold";
import { PathLike } from "node:fs";
export default defineJob({ map: (line, /** @type {Emit<PathLike>} */ emit) => emit(line, 1) });`;
  const tsconfig = JSON.stringify({ compilerOptions: { verbatimModuleSyntax: true } });
  expect(run({ [name]: source, "tsconfig.json": tsconfig }).stdout).toBe("one\t1\ntwo\t1\n");
});

test("-D gives parameters, and console.log goes to stderr", () => {
  const source = "export default { map(line, emit, { params }) { console.log(line); emit(params.a, params.b) } }";
  const { stdout, stderr } = run({ "job.ts": source }, 0, ["-D", "a=x=y", "-Db="]);
  expect([stdout, stderr]).toEqual(["x=y\t\nx=y\t\n", "one\ntwo\n"]);
});

test.for<[string, string, RegExp]>([
  ["a syntax error", "export default {\n  map( {\n", /syntax error[^]*job\.ts:2/],
  ["a missing import", 'import "./gone"; export default {}', /imports "\.\/gone", which can't be found/],
  ["a missing name", 'import { total } from "mapfold"; export default { total }', /export named 'total'/],
  ["no default export", "export const job = {}", /has no default export/],
  ["a mistyped property", "export default { map() {}, reduser() {} }", /"reduser"\. Did you mean reduce/],
  ["no map", "export default { reducers: 2 }", /no map function/],
  ["a generator", "export default { *map(line) { yield line } }", /map is a generator/],
  ["a wrong field type", 'export default { fields: { a: "int" }, map() {} }', /fields must be/],
  ["top itself", 'import { top } from "mapfold"; export default { map() {}, reduce: top }', /call it/],
  ["a throw at the top", '\nthrow new Error("early")', /early\n.*job\.ts:2/],
])("%s is reported before any work", ([, source, message]) => {
  const { stderr, cwd } = run({ "job.ts": source }, 2, ["-o", "out"]);
  expect(stderr).toMatch(message);
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test("an exception in map shows the record and the user's own lines, and none of the engine's", () => {
  const { stderr, cwd } = run(
    {
      "job.ts": `import { check } from "./check";
interface Gone {}
export default {
  map(line: string) {
    check(line);
  },
};`,
      "check.ts": 'export function check(line: string): void {\n  if (line === "two") throw new Error("no twos");\n}',
    },
    1,
  );
  expect(stderr).toContain("in.txt:2: Error: no twos\n  two\n");
  const frames = stderr.match(/(?<= at (?:.*\()?)[^(\n]+:\d+(?=:\d+)/g);
  expect(frames).toEqual([join(cwd, "check.ts:2"), join(cwd, "job.ts:5")]);
});

test.for<[string, string, RegExp]>([
  ["reduce", "reduce() { throw new Error('no') }", /in reduce, at the key 'one': Error: no\n.*job\.ts:2/],
  ["combine", "combine() { throw new Error('no') }", /^mapfold: in combine, at the key 'one': Error: no/],
  ["setup", "async setup() { throw 'no' }", /the job threw 'no'/],
  ["partition", "reducers: 2, partition: () => 2", /in\.txt:1: .*partition returned 2 for the key 'one'/],
  ["groupBy", "groupBy: 1", /a key must be an array/],
  ["a second pass", "reduce: (_, values) => [...values, ...values]", /can be read only once/],
  ["an output's name", "cleanup: (_, context) => context.output('../a')", /ASCII letters and digits/],
  ["a caught emit", "cleanup(emit) { try { emit(Symbol()) } catch {} }", /can't be a key/],
])("a fault in %s fails the job", ([, part, message]) => {
  expect(failure(`export default { map: (line, emit) => emit(line, 1),\n${part} }`)).toMatch(message);
});

test("an exception in a later step shows the pair", () => {
  const source = `import { chain } from "mapfold";
export default chain({ map: (line, emit) => emit(line, 1) }, { map: (pair, emit, context) => context.reject("no") });`;
  expect(failure(source)).toContain("in map, at the pair [ 'one', 1 ]: TypeError: context.reject is for input records");
});

test("an exception in a combiner is not blamed on the record that filled the table", () => {
  const source = `export default {
  map(line, emit) { for (let turn = 0; turn < 2e6; turn++) emit(line, turn) },
  combine() { throw new Error("no") } }`;
  expect(failure(source)).toMatch(/^mapfold: in combine/);
});

test("an emit that comes after its task has ended fails the job", () => {
  const source = "let late; export default { map(line, emit) { emit(line); late = emit }, reduce: (key) => late(key) }";
  expect(failure(source, 1, ["--workers", "1"])).toContain("is an await missing?");
});

test("a job that holds too much fails with advice", () => {
  const source = "const kept = []; export default { map() { for (;;) kept.push(Array(1e4).fill(kept.length)) } }";
  expect(failure(source, 1, ["--memory", "256M"])).toMatch(/ran out of memory[^]*--memory/);
});

test("--map and --reduce are a job without a file", () => {
  const inline = (...args: string[]) => mapfold(["run", "--map", "emit(line[0], +record[1])", ...args], { input });
  const input = "a1\nb2\na3\n";
  expect(inline().stdout).toBe("a\t1\na\t3\nb\t2\n");
  expect(inline("--reduce", "sum").stdout).toBe("a\t4\nb\t2\n");
  expect(inline("--reduce", "[count, top(1)]").stdout).toBe("a\t2\t3\nb\t1\t2\n");
  expect(inline("--reduce", "{ n: count, max }").stdout).toBe('a\t{"n":2,"max":3}\nb\t{"n":1,"max":2}\n');
  expect(inline("--reduce", "emit(await key, [...values].join())").stdout).toBe("a\t1,3\nb\t2\n");
  expect(mapfold(["run", "--map", "throw Error('no')"], { input, status: 1 }).stderr).toBe(
    "mapfold: stdin:1: Error: no\n  a1\n",
  );
  expect(mapfold(["run", "--map", "emit("], { status: 2 }).stderr).toContain("--map has a syntax error");
});
