import { utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { cutting, readCut } from "../formats/read.ts";
import { cli, folderWith, mapfold } from "../helpers.ts";
import { property } from "../property.ts";

const ACCESS = '192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "GET /a HTTP/1.1" 200 10 "-" "demo/1"';

/** `wholeFrom` is the length from which a cut line is valid and has all its cells. */
const LOGS: { spec: ReadSpec; header?: string; line: string; field: string; value: string; wholeFrom: number }[] = [
  { spec: { format: "jsonl" }, line: '{"k":"a","n":12}', field: "k", value: "a", wholeFrom: 16 },
  { spec: { format: "csv" }, header: "k,t,n\n", line: 'a,"x,y",12', field: "k", value: "a", wholeFrom: 8 },
  { spec: { format: "tsv" }, header: "k\tt\tn\n", line: "a\tx\t12", field: "k", value: "a", wholeFrom: 4 },
  { spec: { format: "access" }, line: ACCESS, field: "path", value: "/a", wholeFrom: ACCESS.length },
];

property(
  "a live file's last line is a record once it is whole, and is left out before",
  300,
  fc.tuple(
    fc.constantFrom(...LOGS),
    fc.integer({ min: 1, max: 5 }),
    fc.nat(),
    fc.constantFrom("none", "some", "all"),
    cutting,
  ),
  async ([{ spec, header = "", line, field, value, wholeFrom }, count, at, arrived, cut]) => {
    const length = 1 + (at % line.length);
    const rest = { none: "", some: line.slice(length), all: `${line.slice(length)}\n${line}\n` }[arrived];
    const text = header + `${line}\n`.repeat(count) + line.slice(0, length);
    const isRecord = arrived === "all" || length >= wholeFrom;
    expect(await readCut(text, spec, [field], cut, rest)).toMatchObject({
      records: Array.from({ length: count + Number(isRecord) }, () => [value]),
      bad: [],
      unfinished: isRecord ? [] : [count + (header ? 2 : 1)],
    });
  },
);

test.each([
  ["group --agg count,sum:n", "k,n\na,1\nb,2e", "1\t1\n", 3],
  ["group --by t:1d", "k,t\na,2024-03-01T10:00:00Z\nb,2024-03-0", "2024-03-01T00:00:00Z\t1\n", 3],
  ["sort", "k,n\nb,1\na", "k,n\nb,1\n", 3],
  ["group --as-is --by k", "k,n\nb,1\na", "b\t1\n", 3],
  ["group --no-header --by 1", "b,1\na", "b\t1\n", 2],
  ["group --format jsonl --by k", '{"k":"', "", 1],
])("%s leaves out and lists the end of %j", (command, text, stdout, line) => {
  const result = cli(`${command} --max-bad 0 --rejects r a.csv`, { "a.csv": text });
  expect(result).toMatchObject({
    stdout,
    stderr: expect.stringMatching(/^mapfold: a.csv: left out the unfinished .*\n$/),
  });
  expect(JSON.parse(result.read("r"))).toMatchObject({ line, reason: expect.stringContaining("unfinished") });
});

test("a valid last line gets a notice only if fields are read from it", () => {
  const files = { "a.csv": "k,n\na,1" };
  expect(cli("group --agg sum:n a.csv", files)).toMatchObject({
    stdout: "1\n",
    stderr: expect.stringContaining("may be unfinished"),
  });
  expect(cli("sort a.csv", files)).toMatchObject({ stdout: "k,n\na,1\n", stderr: "" });
});

test("in an older file a bad last line fails the job, and is called unfinished", () => {
  const cwd = folderWith({ "a.jsonl": '{"k":1}\n{"k":' });
  utimesSync(join(cwd, "a.jsonl"), 1, 1);
  expect(mapfold(["group", "--by", "k", "a.jsonl"], { cwd, status: 1 }).stderr).toMatch(/a.jsonl:2: .*unfinished/);
});

test("a quote that swallows rows of a live file fails the job", () => {
  expect(cli("group --by k a.csv", { "a.csv": 'k\na\n"b\nc\nd' }, { status: 1 }).stderr).toContain("not closed");
});
