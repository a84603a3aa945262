import { expect, test } from "vitest";
import { showsState, useOfRecord } from "../../src/programs/job-file/map-source.ts";
import type { Use } from "../../src/programs/job-file/record-use.ts";
import { cli } from "../helpers.ts";

function pathsOf(use: Use | undefined, path = "$"): string[] {
  return !use || use.isWhole ? [path] : [...use.members].flatMap(([name, inner]) => pathsOf(inner, `${path}.${name}`));
}

test.for([
  ["(r, emit) => emit(r.a, r['b']?.c)", "$.a $.b.c"],
  ["async function ({ a, b: { c = 1 } = {} }) { use(a, c) }", "$.a $.b.c"],
  ["({ async map(r) { const { a } = r, b = r.b; use(a.trim(), b[0]) } }).map", "$.a $.b.0"],
  ["(r) => { if (r && r.a && typeof r.b === 'object') use(r.a.b) }", "$.a.b"],
  ["function (record, emit, context, line = record) { emit(line.a) }", "$.a"],
  ["(r) => use(r.a.toString, r.b[key], r.c.d`x`)", "$.a $.b $.c"],
  ["(r) => (r.a ?? {}).b.trim()", "$.a.b"],
  ["() => 1", ""],
  ...[
    "(r) => use(r)",
    "(r) => use({ r })",
    "(r) => r",
    "(r) => r[key]",
    "(r) => r.__proto__",
    "(r) => (r?.f)()",
    "(r) => r == 'x'",
    "(r) => use(r || other)",
    "(r) => { for (const key in r); }",
    "(r) => { kept = r }",
    "(r) => { ({ x: kept = r } = {}) }",
    "(r) => { r = other }",
    "({ a, ...rest }) => a",
    "(...all) => all[0].a",
    "function (r) { use(arguments[0]) }",
    "(r) => eval('r')",
    "function (r) { with (r.a) b }",
    "function (r) { this.map = other }",
    "((r) => r.a).bind(null)",
  ].map((source) => [source, "$"]),
])("of its record, %s uses %j", ([source, paths]) => {
  expect(pathsOf(useOfRecord(new Function(`return ${source}`)())).join(" ")).toBe(paths);
});

test.for<[string, boolean]>([
  ["(line) => total++", true],
  ["(line) => { counts[line] += 1 }", true],
  ["(line) => seen.add(line)", true],
  ["(line) => { [before] = [line] }", true],
  ["function (line) { this.last = line }", true],
  ["(line) => { let n = 0; const all = []; for (const x of line) all.push(n++) }", false],
  ["(row) => { row.name = table.get(row.id) }", false],
])("whether %s keeps something for the next record is %s", ([source, keeps]) => {
  expect(showsState(new Function(`return ${source}`)())).toBe(keeps);
});

test("a record is parsed in full only if it must be, or if setup has put another map in place", () => {
  const files = {
    "in.jsonl": '{"a":{"b":1},"c":2}\n{"a":{"b":"\\ud800"}}\n',
    "job.mjs": `const { parse } = JSON;
JSON.parse = (text, reviver) => (text.startsWith('{"a"') && console.log("parsed"), parse(text, reviver));
export default { format: "jsonl", map: ({ a }, emit) => emit(JSON.stringify(a.b)),
  setup({ params }) { if (params.swap) this.map = (record, emit) => emit(record.c ?? 0) } };`,
  };
  expect(cli("run job.mjs in.jsonl", files)).toMatchObject({ stdout: '"\\ud800"\n1\n', stderr: "parsed\n" });
  expect(cli("run job.mjs -D swap=1 in.jsonl", files).stdout).toBe("0\n2\n");
});
