import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { filesIn, folderWith, mapfold } from "../helpers.ts";
import { compareKeys, partOnHadoop } from "../job-models.ts";

const PAIRS = String.raw`emit("a", ["x\ty", 1.5]); emit("b\\", ["=1+1", 2n ** 64n]); emit("c", { at: new Date(0) });
emit("d"); emit("e", null); emit("f", [Buffer.from("hi"), true]); emit(-1, [[], "中"])`;

test.for([
  [
    "text",
    'a\tx\ty\t1.5\nb\\\t=1+1\t18446744073709551616\nc\t{"at":"1970-01-01T00:00:00.000Z"}\nd\ne\nf\thi\ttrue\n-1\t\t中\n',
  ],
  [
    "tsv",
    'a\tx\\ty\t1.5\nb\\\\\t=1+1\t18446744073709551616\nc\t{"at":"1970-01-01T00:00:00.000Z"}\nd\ne\t\nf\thi\ttrue\n-1\t\t中\n',
  ],
  [
    "csv",
    `key,value1,value2\na,"x\ty",1.5\nb\\,'=1+1,18446744073709551616\nc,"{""at"":""1970-01-01T00:00:00.000Z""}"\nd\ne,\nf,hi,true\n-1,,中\n`,
  ],
  [
    "jsonl",
    String.raw`{"key":"a","value":["x\ty",1.5]}
{"key":"b\\","value":["=1+1",18446744073709551616]}
{"key":"c","value":{"at":"1970-01-01T00:00:00.000Z"}}
{"key":"d"}
{"key":"e","value":null}
{"key":"f","value":["aGk=",true]}
{"key":-1,"value":[[],"中"]}
`,
  ],
])("%s is the same with and without a shuffle", ([format, expected]) => {
  for (const reducers of ["0", "1"]) {
    const { stdout } = mapfold(["run", "--map", PAIRS, "--output-format", format, "-R", reducers], { input: "x" });
    expect(stdout).toBe(expected);
  }
});

test("a table and --header name the columns", () => {
  const args = ["run", "--map", "emit([line, 1], 20)", "--output-format"];
  expect(mapfold([...args, "tsv", "--header"], { input: "a" }).stdout).toBe("key1\tkey2\tvalue\na\t1\t20\n");
  expect(mapfold([...args, "table"], { input: "a" }).stdout).toMatch(/key1.*key2.*value[^]*a.*1.*20/);
});

test.for(["text", "jsonl"])("a promise is refused in %s", (format) => {
  const args = ["run", "-R", "0", "--map", "emit(1, { a: Promise.resolve() })", "--output-format", format];
  expect(mapfold(args, { input: "a", status: 1 }).stderr).toContain("await it first");
});

test("--compress gzip packs every part and named output", () => {
  const output = join(folderWith(), "out");
  const map = 'emit(line); context.output("seen").emit(line, context.offset)';
  mapfold(["run", "--map", map, "-R", "3", "--compress", "gzip", "-o", output], { input: "b\na\n" });
  const unpacked = (name: string) => [name, String(gunzipSync(readFileSync(join(output, name))))];
  expect(Object.fromEntries(readdirSync(output).slice(1).map(unpacked))).toEqual({
    "part-r-00000.gz": "b\n",
    "part-r-00001.gz": "",
    "part-r-00002.gz": "a\n",
    "seen-m-00000.gz": "b\t0\na\t2\n",
  });
});

test("a named output needs a folder", () => {
  const { stderr } = mapfold(["run", "--map", 'context.output("a").emit(1)'], { input: "a", status: 2 });
  expect(stderr).toContain("--output");
});

test("steps of a chain that write to one named output lose nothing", () => {
  const cwd = folderWith({
    "job.ts": `import { chain } from "mapfold";
const step = (name) => ({ map(record, emit, context) { emit(1); context.output("log").emit(name) } });
export default chain(step("first"), step("second"));`,
  });
  mapfold(["run", "job.ts", "-o", "out", "--output-format", "csv"], { cwd, input: "a" });
  expect(filesIn(join(cwd, "out"))["log-m-00000"]).toBe("key\nfirst\nsecond\n");
});

test("--max-record is for the input, not for the pairs between steps", () => {
  const cwd = folderWith({
    "job.ts": `import { chain } from "mapfold";
export default chain({ map: (line, emit) => emit(line.repeat(line.length * 40)) }, { map: ([key], emit) => emit(key.length) });`,
  });
  expect(mapfold(["run", "job.ts", "--max-record", "100", "--skip-bad"], { cwd, input: "a\nbb" }).stdout).toBe(
    "40\n160\n",
  );
});

test("long keys of any script keep their bytes and their Hadoop part", () => {
  const keys = [
    "a".repeat(13),
    "é中😀".repeat(9),
    `${"b".repeat(20)}\ud83d`,
    `\ude00${"c".repeat(20)}`,
    "d".repeat(5000),
  ];
  const map = `for (const key of ${JSON.stringify(keys)}) emit(key, 1)`;
  const { stdout } = mapfold(["run", "--map", map, "--reduce", "sum", "-R", "3"], { input: "1\n".repeat(300) });
  const inOrder = keys.toSorted((a, b) => partOnHadoop(a, 3)! - partOnHadoop(b, 3)! || compareKeys(a, b));
  expect(stdout).toBe(inOrder.map((key) => `${Buffer.from(key)}\t300\n`).join(""));
});
