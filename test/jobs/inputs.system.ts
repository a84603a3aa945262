// Named inputs, whole files and data, in real runs.
import { createHash } from "node:crypto";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { streamJob } from "#dist/index.js";
import { folderWith, mapfold } from "../helpers.ts";
import { jobFile, numbered, run } from "./jobs.ts";

const EMPTY_ZIP = Buffer.concat([Buffer.from("504b0506", "hex"), Buffer.alloc(18)]);

describe("named inputs", () => {
  const JOIN = `{ inputs: {
    names: { fields: { id: "text", name: "text" }, map: (row, emit) => emit(row.id, row.name) },
    sizes: { fields: { id: "text", size: "number" }, map: (row, emit) => emit(row.id, row.size) } } }`;
  const FILES = {
    "names.csv": "id,name\n1,ann\n",
    "s/a.jsonl": '{"id":1,"size":5}\n',
    "s/b.csv": "size,id\n6,1\n",
    "c.gz": gzipSync('{"id":1,"size":7}\n'),
  };

  test("have their formats detected file by file, and take several paths", () => {
    const { stdout } = run(JOIN, "--input sizes=s/* --input names=names.csv --input sizes=c.gz", FILES);
    expect(stdout).toBe("1\tann\n1\t5\n1\t6\n1\t7\n");
  });

  test("can share a file, and one can be stdin", () => {
    const files = { "both.csv": "id,name,size\n1,ann,5\n" };
    expect(run(JOIN, "--input names=both.csv --input sizes=both.csv", files).stdout).toBe("1\tann\n1\t5\n");
    const input = '{"id":1,"size":9}\n';
    expect(run(JOIN, "--input names=both.csv --input sizes=-", files, { input }).stdout).toBe("1\tann\n1\t9\n");
  });

  test("can be hdfs: paths", () => {
    const env = { MAPFOLD_HDFS: folderWith(FILES) };
    const { stdout } = run(JOIN, "--input names=hdfs:///names.csv --input sizes=hdfs:///s", {}, { env });
    expect(stdout).toBe("1\tann\n1\t5\n1\t6\n");
  });

  test.for([
    [JOIN, "names.csv", "Add --input names=PATH --input sizes=PATH"],
    [JOIN, "--input names=names.csv --input size=s", 'no input "size". Did you mean'],
    [JOIN, "--input names=names.csv --input sizes=s/a.jsonl s/b.csv", "every path needs a name"],
    [JOIN, "--input names=- --input sizes=-", "only one named input can read it"],
    [JOIN, "--input names.csv", "--input needs name=PATH"],
    ["{ map() {} }", "--input names=names.csv", "the job has no named inputs"],
    [JOIN, "--input names=names.csv --input sizes=s --stats names.csv", "--stats"],
  ])("are refused: $1", ([job, args, message]) => {
    expect(run(job, args, FILES, { status: 2 }).stderr).toContain(message);
  });

  test("go to the library as an object, with data of any type, and the stream has the statistics", async () => {
    const job = `{ inputs: { a: { map: (line, emit, { data }) => emit(line, data.get(line)) },
      b: { map: (line, emit, context) => context.count(line) } } }`;
    const folder = folderWith({ "job.mjs": jobFile(job), a: "x\n", b: "y\n" });
    const [path, a, b] = ["job.mjs", "a", "b"].map((name) => join(folder, name));
    const options = { input: { b: [a, b], a }, data: new Map([["x", 1n]]) };
    const stream = streamJob(path, options);
    const pairs = [];
    for await (const pair of stream) pairs.push(pair);
    expect(pairs).toEqual([["x", 1n]]);
    expect(await stream.stats).toMatchObject({ userCounters: { x: 1, y: 1 }, counters: { mapInputRecords: 3 } });

    const left = streamJob(path, options);
    await left.next();
    await left.return();
    await expect(left.stats).rejects.toThrow("not read to the end");
  });
});

describe("the format file", () => {
  const HASH = `{ format: "file", reducers: 0, map: ({ name, bytes }, emit) =>
    emit(name, process.getBuiltinModule("node:crypto").createHash("md5").update(bytes).digest("hex")) }`;
  const md5 = (content: string | Uint8Array) => createHash("md5").update(content).digest("hex");
  const FILES = {
    "d/a.gz": gzipSync("text"),
    "d/b.docx": EMPTY_ZIP,
    "d/c": "",
    "d/d": "\ufeffmarked\r\n\0\0no end",
    "d/e": Buffer.from("\ufeffwide", "utf16le"),
    "d/f": numbered(3000),
    "d/g.zip": "PK\x03\x04 broken",
  };

  test.for(["", "--split-size 1000 -j 2", "--split-size 3000 -R 1"])("gives each file as it is stored: %s", (args) => {
    const expected = Object.entries(FILES).map(([name, content]) => `${name}\t${md5(content)}\n`);
    expect(run(HASH, `${args} d`, FILES).stdout).toBe(expected.join(""));
  });

  test.for([0, 1, 500_000])("gives all of a pipe of %i lines", (lines) => {
    const input = lines === 1 ? gzipSync("a") : numbered(lines);
    expect(run(HASH, "", {}, { input }).stdout).toBe(`-\t${md5(input)}\n`);
  });

  test("takes a file over --max-record for a bad record", () => {
    expect(run(HASH, "--max-record 1K d", FILES, { status: 1 }).stderr).toContain("d/f:1: the file is larger than");
    const { stdout, stderr } = run(HASH, "--max-record 1K --skip-bad d", FILES);
    expect([stdout.split("\n").length - 1, stderr]).toEqual([6, "mapfold: left out 1 bad record\n"]);
  });

  test("keeps to the memory cap, or says that it can't", () => {
    const files = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`d/${n}`, Buffer.alloc(6 << 20, "a")]));
    const { read } = run(HASH, "--memory 256M --stats stats.json d", files);
    expect(JSON.parse(read("stats.json")).peakRssBytes).toBeLessThan(256 << 20);
    const { stderr } = run(HASH, "--memory 256M big", { big: Buffer.alloc(30 << 20, "a") }, { status: 1 });
    expect(stderr).toContain("Raise --memory");
  });

  test("refuses options that would cut up the bytes", () => {
    expect(run(HASH, "--grep a d", FILES, { status: 2 }).stderr).toContain("takes no --grep");
  });

  test("names the file of a failure or a reject", () => {
    const job = `{ format: "file", map: ({ bytes }, emit, context) => bytes.length ? JSON.parse(bytes) : context.reject("empty") }`;
    expect(run(job, "d/c", FILES, { status: 1 }).stderr).toContain("d/c:1: empty");
    expect(run(job, "d/f", FILES, { status: 1 }).stderr).toContain("d/f:1: SyntaxError");
  });
});

test("--data must be JSON", () => {
  expect(run("{ map() {} }", "--data k.json k.json", { "k.json": "{a" }, { status: 2 }).stderr).toContain("needs JSON");
});

test("--cache follows changes to the data, to each named input and to a whole file", () => {
  const job = `{ inputs: { a: { map: (line, emit, { data }) => emit(line, data) },
    b: { format: "file", map: ({ bytes }, emit) => emit("b", String(bytes)) } } }`;
  const cwd = folderWith({ "job.mjs": jobFile(job) });
  const runWith = (files: Record<string, string>) => {
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(cwd, name), content);
      utimesSync(join(cwd, name), 1, 1);
    }
    const args = "run job.mjs --input a=a --input b=b --data data --cache cache --stats stats".split(" ");
    return mapfold(args, { cwd }).stdout;
  };
  expect(runWith({ a: "x\n", b: "1\n", data: "1" })).toBe("b\t1\n\nx\t1\n");
  expect(runWith({ b: "1\n2" })).toBe("b\t1\n2\nx\t1\n");
  expect(JSON.parse(readFileSync(join(cwd, "stats"), "utf8")).counters.cachedBytes).toBe(2);
  expect(runWith({ data: "2" })).toBe("b\t1\n2\nx\t2\n");
});
