// Each of a job's modules behaves as if Node had loaded it from where it lies.
import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { compileJob } from "../../src/programs/job-file/loader/load-job.ts";
import { folderWith, mapfold } from "../helpers.ts";
import { addOnPath, projectOfModules, SEEN } from "./modules.ts";

function run(files: Record<string, string>, status = 0) {
  const cwd = realpathSync(folderWith({ in: "a\n", ...files }));
  return { ...mapfold(["run", Object.keys(files)[0], "in"], { cwd, status }), cwd };
}

const emitting = (expression: string) => `export default { map: async (_, emit) => emit(${expression}) };`;

test.for(["module", "commonjs"])("every way to load a module or find a file, in a folder of type %s", (type) => {
  expect(mapfold(["run", "j/job.ts", "in"], { cwd: projectOfModules(type) }).stdout).toBe(SEEN);
});

test("a job with no imports knows its place too, also in a folder with an awkward name", () => {
  const { stdout, cwd } = run({ "a #1%20?/job.ts": emitting("{ __dirname }.__dirname, import.meta.filename") });
  expect(stdout).toBe(`${join(cwd, "a #1%20?")}\t${join(cwd, "a #1%20?/job.ts")}\n`);
});

test.for([
  ["job.ts", "string"],
  ["job.mts", "object"],
])("in %s, the default import of a compiled ES module has the type %s", ([name, type]) => {
  const { stdout } = run({
    [name]: `import value from "compiled"; ${emitting("typeof value")}`,
    "node_modules/compiled/index.js": 'exports.__esModule = true; exports.default = "text";',
  });
  expect(stdout).toBe(`${type}\n`);
});

test("a package that is an ES module without saying so keeps its default export", () => {
  const { stdout } = run({
    "job.ts": `const required = require("quiet"); import value, { named } from "quiet"; ${emitting("value + named, required.named")}`,
    "node_modules/quiet/index.js": 'export default "a"; export const named = "b";',
  });
  expect(stdout).toBe("ab\tb\n");
});

test("modules in a cycle can use their place before their first line has run", () => {
  const { stdout, cwd } = run({
    "job.ts": `import { early } from "./other"; export function place() { return __dirname } ${emitting("early")}`,
    "other.ts": 'import { place } from "./job"; export const early = place();',
  });
  expect(stdout).toBe(`${cwd}\n`);
});

test("names of the job's own CommonJS follow its assignments, and pass through export *", () => {
  const { stdout } = run({
    "job.ts": `import { count, bump } from "./counter.js"; import { a, b, count as again } from "./all.ts";
      import text from "./a.txt"; bump(); ${emitting("[count, again, a, b, text]")}`,
    "counter.js": "exports.count = 0; exports.bump = () => exports.count++;",
    "all.ts": 'export * from "./pair.js"; export * from "./counter.js";',
    "pair.js": "module.exports = { a: 2, b: 3 };",
    "a.txt": "text",
  });
  expect(stdout).toBe("1\t1\t2\t3\ttext\n");
});

test("CommonJS in TypeScript is a job, and is strict only if it says so", () => {
  const { stdout } = run({
    "job.cts": `import strict = require("./strict"); const isStrict = (function (this: unknown) { return !this })();
      export = { map: (_: string, emit: any) => emit(isStrict, strict) };`,
    "strict.js": '"use strict"; module.exports = (function () { return !this })();',
  });
  expect(stdout).toBe("false\ttrue\n");
});

test("a native add-on loads from beside the job", () => {
  const source = `import addOn from ${JSON.stringify(addOnPath())}; ${emitting("typeof addOn.parseSync")}`;
  expect(run({ "job.ts": source }).stdout).toBe("function\n");
});

test("a stack names the line and column of each source, however it was loaded", () => {
  const { stderr, cwd } = run(
    {
      "job.ts": `interface Gone {}\nexport default { async map() { (await import("./" + "a.cts")).call(import.meta.url) } };`,
      "a.cts": 'type Gone = 1;\n\nexports.call = () => { require("./b.ts").fail(); };',
      "b.ts": 'import {\n  sep,\n} from "node:path";\nexport function fail(): never { throw new Error(sep); }',
    },
    1,
  );
  const frames = stderr.match(/(?<= at (?:.*\()?)[^(\n]+:\d+:\d+/g)!.map((frame) => relative(cwd, frame));
  expect(frames).toEqual(["b.ts:4:39", "a.cts:3:42", "job.ts:2:63"]);
});

test.for([
  ['import("./bad.ts")', /syntax error[^]*bad\.ts:1/],
  ['import("./ba" + "d.ts")', /syntax error[^]*bad\.ts:1/],
  ['import("./go" + "ne.ts")', /Cannot find module '\.\/gone\.ts' imported from .*job\.ts\n/],
] as const)("%s fails when it is reached", ([call, message]) => {
  expect(run({ "job.ts": emitting(`await ${call}`), "bad.ts": "export {" }, 1).stderr).toMatch(message);
});

test("a name that one of the job's files lacks is reported with that file", () => {
  const { stderr } = run({ "job.ts": `import { b } from "./a.ts"; ${emitting("b")}`, "a.ts": "export let a;" }, 2);
  expect(stderr).toContain("'./a.ts' does not provide an export named 'b'");
});

test("--map finds modules from the working folder", () => {
  const cwd = folderWith({ in: "a\n", "loud.ts": "export default (text: string) => text.toUpperCase();" });
  expect(mapfold(["run", "--map", 'emit(require("./loud").default(line))', "in"], { cwd }).stdout).toBe("A\n");
});

async function contentsOf(folder: string, job: string) {
  const compiled = await compileJob({ name: job, path: join(folder, job) }, folderWith());
  const { files, packages, hasUnnamedCode } = compiled.contents([]);
  const within = (paths: string[]) => paths.map((path) => relative(folder, path)).filter((path) => path[0] !== ".");
  return { files: within(files), packages: within(packages), hasUnnamedCode };
}

test("a job's contents are its files, those that it names, and all the packages behind it", async () => {
  const lib = "aliased.ts barrel.ts early.cjs internal.ts mixed.js never.ts shapes.ts state.ts syntax.ts".split(" ");
  const packages = ".other/node_modules/inner .store/node_modules/linked dictionary undeclared unlexable".split(" ");
  expect(await contentsOf(projectOfModules("module"), "j/job.ts")).toEqual({
    files: [
      "j/beside.txt",
      "j/data",
      "j/job.ts",
      ...lib.map((name) => `j/lib/${name}`),
      "j/more",
      "j/settings.json",
      "tsconfig.json",
    ],
    packages: packages.map((name) => `node_modules/${name}`),
    hasUnnamedCode: true,
  });
});

test.for([
  ['await import("./a.ts"); require("./a.ts"); require.resolve(`./a.ts`); typeof require', false],
  ['import { createRequire } from "module"; const require = createRequire(import.meta.url); require("./a.ts")', false],
  ["await import(process.env.NAME)", true],
  ["require(process.env.NAME)", true],
  ['["./a.ts"].map(require)', true],
  ['import { createRequire } from "module"; const load = createRequire(import.meta.url); load("./a.ts")', true],
] as const)("whether %s has unnamed code: %s", async ([source, expected]) => {
  const folder = realpathSync(folderWith({ "job.ts": source, "a.ts": "" }));
  expect((await contentsOf(folder, "job.ts")).hasUnnamedCode).toBe(expected);
});
