// Tables as people write and join them: comments, repeated headers, totals, padding, no header, and the styles of tsv.
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { TOP_BYTES } from "../../src/formats/top.ts";
import { tsvCell } from "../../src/output/escape.ts";
import { cli } from "../helpers.ts";
import { property, textOf } from "../property.ts";
import { cutting, expectReading, readCut } from "./read.ts";

const CSV: ReadSpec = { format: "csv" };
const TSV: ReadSpec = { format: "tsv" };
const CUTS = [1, 7, 2 ** 30].map((size) => ({ splitBytes: size, readBytes: size }));

type Kind = "record" | "short" | "totals" | "header" | "comment" | "note" | "blank";
/** A line of a table of the columns k, name and n. In `text`, a comma stands for the separator. */
type Line = { kind: Kind; text: string; cells: string[] };

const lines = (kind: Kind, ...texts: string[]) =>
  fc.constantFrom(...texts).map((text): Line => ({ kind, text, cells: text.replaceAll('"', "").split(",") }));
const anyLine = fc.oneof(
  lines("record", "a,b,1", "#F00,red,2", "k,name,3", "k,k,k", '"x\ny","z",4', "Totally,,5", "a,total,6", "é,,"),
  lines("record", `${"long".repeat(40)},b,7`, "name,k,", '"# quoted",b,8'),
  lines("short", "a,b", "k,name"),
  lines("totals", "Total,,9", ",GRAND TOTAL,9", '"Sum:",,9', "totals,9"),
  lines("header", "k,name,n", "\ufeffk,name,n", '\ufeff"k","name","n"', "K,NAME,N", "#k,name,n", "k,name,n,"),
  lines("comment", "# note", "#", "#a,b", "# a,b,c,d", "\ufeff# note", '# a,"b" c,d'),
  lines("note", "Source: none"),
  lines("blank", "", ",,"),
);

function model(body: Line[], linesAbove: number) {
  const count = (...kinds: Kind[]) => body.filter(({ kind }) => kinds.includes(kind)).length;
  const endsTable = (index: number) =>
    (body.slice(index + 1).find(({ kind }) => !["comment", "note", "blank"].includes(kind))?.kind ?? "header") ===
    "header";
  const isBad = (line: Line, index: number) => line.kind === "totals" && endsTable(index);
  const lineOf = (index: number) =>
    body.slice(0, index).reduce((total, { text }) => total + text.split("\n").length, linesAbove + 1);
  const kept = body.filter((line, index) => !["header", "comment", "blank"].includes(line.kind) && !isBad(line, index));
  const tallies = {
    "comment line": count("comment"),
    "repeated header": count("header"),
    row: kept.filter(({ cells }) => cells.length < 3).length,
  };
  return {
    records: kept.map(({ cells }) => [cells[2] ?? "", cells[0], cells[1] ?? ""]),
    bad: body.flatMap((line, index) => (isBad(line, index) ? { badLine: lineOf(index) } : [])),
    tallies: Object.fromEntries(Object.entries(tallies).filter(([, amount]) => amount > 0)),
  };
}

property(
  "odd rows are left out, refused or counted once, at any split",
  200,
  fc.tuple(
    fc.array(fc.constantFrom("# by k,name and n", "#", '# ,"open', ""), { maxLength: 30 }),
    fc.constantFrom("k,name,n", "#k,name,n", '"k","name","n"'),
    fc.array(anyLine, { maxLength: 25, size: "max" }),
    fc.constantFrom(",", ", ", ";", "\t", "| "),
    fc.constantFrom("\n", "\r\n"),
    cutting,
  ),
  async ([above, header, rest, separator, ending, cuts]) => {
    // A marked header with a plain one right under it would be a comment.
    const body: Line[] = header.startsWith("#")
      ? [{ kind: "record", text: "a,b,1", cells: ["a", "b", "1"] }, ...rest]
      : rest;
    const rows = [...above, header, ...body.map(({ text }) => text)];
    const text = rows.map((row) => row.replaceAll(",", separator) + ending).join("");
    const { records, bad, tallies } = await readCut(text, CSV, ["n", "k", "name"], cuts);
    expect({ records, bad, tallies }).toEqual(model(body, above.length + 1));
  },
);

const key = textOf(["x", "é", "\\", "\t", "\n", "t", "N", " ", "#", ","], 4).map((text) => `k${text}`);
const quotedKey = fc.constantFrom('"GET', 'HTTP/1.1"', '"-"', 'say "hi"');

property(
  "the tsv that mapfold writes is read back whole",
  100,
  fc.tuple(fc.array(fc.tuple(fc.oneof(key, quotedKey), fc.nat()), { minLength: 1, maxLength: 30 }), cutting),
  ([pairs, cuts]) => {
    const rows = pairs.map((cells) => cells.map(String));
    const text = rows.map((cells) => `${cells.map(tsvCell).join("\t")}\n`).join("");
    return expectReading(text, TSV, ["1", "2"], cuts, rows);
  },
);

const FILLER = "a\tb\n".repeat(TOP_BYTES / 4);

test.each<[string, string, ReadSpec, string, string[]]>([
  ["a header over numbers", "land,n\na,1\n", CSV, "2", ["1"]],
  ["a header over times", "at\n2024-03-01 10:00\n", CSV, "1", ["2024-03-01 10:00"]],
  ["dates over numbers", "land,2020-01-01\na,1\n", CSV, "2", ["1"]],
  ["a header over text", "a,b\nc,d\n", CSV, "2", ["d"]],
  ["no header", "a,1\nb,2\n", CSV, "2", ["1", "2"]],
  ["no header, and one row", "a\t1\n", TSV, "2", ["1"]],
  ["no header, and a missing value first", "a\t\nb\t2\n", TSV, "2", ["", "2"]],
  ["no header, and a stray cell", "a,1\nb,x\nc,3\n", CSV, "2", ["1", "x", "3"]],
  ["no header, and decimal commas", "tea;1,25\nink;2,50\n", CSV, "2", ["1,25", "2,50"]],
  ["no header, and comments", "# a\n#F00,1\n# b\nred,2\n", CSV, "2", ["1", "2"]],
  ["a number that is a name", "land,2020,2021\na,1,2\n", CSV, "2020", ["1"]],
  ["a number that is a position too", "a\t2\nb\t3\n", TSV, "2", ["2", "3"]],
  ["--has-header", "land,2020\na,1\n", { ...CSV, hasHeader: true }, "2", ["1"]],
  ["--no-header", "# a\nk,n\n# a,b,c\nk,n\n", { ...CSV, noHeader: true }, "1", ["k", "k"]],
  ["a title", "Sales\n\nland,n\na,1\nb,2\n", CSV, "2", ["1", "2"]],
  ["names of groups", "Who,,Sales,\nk,town,m,n\na,x,1,2\nb,y,3,4\n", CSV, "1", ["a", "b"]],
  ["a gap in the header, and a word for a number", "k,,n\na,x,absent\nb,y,1\nc,z,2\n", CSV, "1", ["a", "b", "c"]],
  ["notes without a name, and words for numbers", "k,m,n,\na,low,absent,ill\nb,1,2,\n", CSV, "1", ["a", "b"]],
  ["no header, a gap, and a word for a number", "a,,x\nb,absent,y\nc,1,z\nd,2,z\n", CSV, "1", ["a", "b", "c", "d"]],
  ["a comment that fits above a header", "# from a, b\nland,n\na,1\n", CSV, "2", ["1"]],
  ["a comment that fits above a marked header", "# from a, b\n#land,n\na,1\n", CSV, "2", ["1"]],
  ["comments beyond the top", `${"# a, b\n".repeat(TOP_BYTES / 4)}k,n\na,1\n`, CSV, "n", ["1"]],
  ["only rows that begin with #", "#code,name\n#F00,red\n", CSV, "name", ["red"]],
  ["#Fields:, twice", "#Fields: k,n\na,1\n#Fields: k,n\nb,2\n", CSV, "k", ["a", "b"]],
  ["a name with its mark", "#id,n\n7,1\n", CSV, "#id", ["7"]],
  ["a column named #", "#,n\n7,1\n", CSV, "#", ["7"]],
  ["a mark in a cell of its own", "#fields\tk\tn\n#types\ts\ti\tx\na\t1\n", TSV, "n", ["1"]],
  ["a header of numbers, which rows may equal", "0,1\n1,0\n0,1\n", { ...CSV, hasHeader: true }, "2", ["0", "1"]],
  ["a list with a word like its header", "Word\nword\nWord\nsum\n", CSV, "Word", ["word", "sum"]],
  ["padding before a quote", 'n, k\n1, "a, b"\n2, " c"\n3,   d\n, \n', CSV, "k", ["a, b", " c", "d"]],
  ["spaces in the rows alone", "n,k\n1, a\n", CSV, "k", [" a"]],
  ["--as-is", "k, n\n# a\nk, n\nTotal, 1\n", { ...CSV, asIs: true }, "n", ["", " n", " 1"]],
  ["totals that many empty lines follow", `k,n\nTotal,1\n${"\n".repeat(1500)}a,2\n`, CSV, "n", ["1", "2"]],
  ["a Windows path", "k\tp\na\tC:\\temp\\new\nb\t\\\\host\\tmp\n", TSV, "p", ["C:\\temp\\new", "\\\\host\\tmp"]],
  ["a backslash that is no escape", "k\tp\na\tx\\ty\nb\t\\Users\n", TSV, "p", ["x\\ty", "\\Users"]],
  ["\\N among escapes", "k\tp\na\tx\\ty\nb\t\\N\n", TSV, "p", ["x\ty", "\\N"]],
  ["quotes that cells need", 'k\tp\na\t"x\ty\nz"\nb\t"5"" \\t"\n', TSV, "p", ["x\ty\nz", '5" \\t']],
  ["quotes on all text", '"k"\t"n"\n"a"\t1\n', TSV, "k", ["a"]],
  ["quotes on one cell", 'k\tn\n"a, b"\t1\n', TSV, "k", ["a, b"]],
  ["quotes within text", 'k\tn\n"a"\t1\n5" disk\t2\n', TSV, "k", ['"a"', '5" disk']],
  ["--tsv-style", 'k\tn\n"a"\t1\n', { ...TSV, tsvStyle: "plain" }, "k", ['"a"']],
])("%s", async (_, text, spec, field, values) => {
  for (const cuts of text.length > TOP_BYTES ? CUTS.slice(-1) : CUTS) {
    const { records, bad } = await readCut(text, spec, [field], cuts);
    expect({ values: records.flat(), bad }).toEqual({ values, bad: [] });
  }
});

test("a path below the top keeps its backslashes, and does not change how the rest is read", async () => {
  for (const cuts of CUTS) {
    const { records } = await readCut(`k\tp\n${FILLER}a\tC:\\temp\na\tx\\ty\n`, TSV, ["p"], cuts);
    expect(records.slice(-2).flat()).toEqual(["C:\\temp", "x\ty"]);
  }
});

test("the header's names in another order fail the job", async () => {
  for (const cuts of CUTS)
    await expect(readCut('k,n\na,1\n\ufeff"N",k\n2,b\n', CSV, ["k"], cuts)).rejects.toThrow("in another order");
});

const JOINED = "# export\nk, n\nb, 2\n# noon\nk, n\nc\na, 1\n";

test("sort writes rows as they were read, and all that was left out is counted", () => {
  expect(cli("sort --by k a.csv", { "a.csv": JOINED })).toMatchObject({
    stdout: "k, n\na, 1\nb, 2\nc\n",
    stderr:
      "mapfold: a.csv: passed over 1 comment line above the header\n" +
      "mapfold: left out 1 comment line; --as-is keeps such lines\n" +
      "mapfold: left out 1 repeated header; --as-is keeps such rows\n" +
      "mapfold: 1 row had too few cells; the rest count as missing\n",
  });
});

test("a job gets whole rows by the same rules", () => {
  const job = "run --format csv --reducers 0 --map 'emit(JSON.stringify(record))' a.csv";
  expect(cli(job, { "a.csv": "#k, n\na, 1\n# noon\nk, n\n" }).stdout).toBe('{"k":"a","n":"1"}\n');
});

test("a row of totals and a guess about row 1 each name their option", () => {
  expect(cli("group --agg sum:n a.csv", { "a.csv": "k,n\na,1\nTotal,1\n" }, { status: 1 }).stderr).toMatch(
    /a\.csv:3: a last row of totals.*--as-is/,
  );
  expect(cli("sort a.tsv", { "a.tsv": "b\t1\na\t2\n" })).toMatchObject({
    stdout: "a\t2\nb\t1\n",
    stderr: expect.stringContaining("add --has-header"),
  });
});

test("a table in a pipe is known under many comments, and by a number that is a name", () => {
  const input = `${"# note\n".repeat(100)}land,2020,2021\na,1,2\nb,3,4\n`;
  expect(cli("group --agg sum:2020", {}, { input }).stdout).toBe("4\n");
});

test("peek says how the table was read", () => {
  const { stdout } = cli("peek a.tsv", { "a.tsv": "# export\npath\tn\nC:\\Users\t1\n" });
  for (const decision of ["read as: the separator is tab", "1 comment line", "for the header", "no escapes"])
    expect(stdout).toContain(decision);
});

test("a lookup table is read by the same rules", () => {
  const files = {
    "a.csv": "k,n\nTotal,1\n",
    "t.csv": "k, team\n# none\nTotal, red\nb, blue\n",
    "u.csv": "k,team\nTotal,red\n",
  };
  expect(cli("group --lookup t.csv --on k --by team b.csv", { ...files, "b.csv": "k,n\nb,1\n" })).toMatchObject({
    stdout: "blue\t1\n",
    stderr: "mapfold: t.csv: left out 1 comment line; --as-is keeps such lines\n",
  });
  expect(cli("group --as-is --lookup u.csv --on k --by team a.csv", files).stdout).toBe("red\t1\n");
});
