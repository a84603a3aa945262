import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property } from "../property.ts";
import { cellsAt, jsonTexts, parsedCell, PATHS, STRAYS } from "./json-texts.ts";
import { byLine, cutting, expectReading, readLine } from "./read.ts";

const damagedLines = (texts: string[]) => fc.tuple(...texts.map((text) => damaged(fc.constant(text), STRAYS)));
const usualLines = jsonTexts([" ", "\t "]).chain(damagedLines);
/** Skeletons are learned from the last lines. Two that fit no other leave the rest to the indexed parser. */
const indexedLines = usualLines.map((lines) => [...lines, '{"y":0}', '{"z":0}']);
const log = fc.oneof(usualLines, indexedLines).map((lines) => lines.join("\n"));

property(
  "scanner jsonl",
  300,
  fc.tuple(log, fc.shuffledSubarray(PATHS), fc.nat(3), cutting),
  ([text, wanted, split, cuts]) => {
    const expected = byLine(text, (line) => {
      if (/^[ \t]*$/.test(line)) return undefined;
      try {
        return cellsAt(JSON.parse(line), wanted);
      } catch {
        return "bad";
      }
    });
    // Each split learns its skeleton anew, so most cases have just one.
    const splitBytes = split === 0 ? cuts.splitBytes : 2 ** 30;
    return expectReading(text, { format: "jsonl" }, wanted, { ...cuts, splitBytes }, expected, (cells) =>
      cells.map(parsedCell),
    );
  },
);

test.each([
  ['{"a":NaN}', "not valid JSON: it has no NaN or Infinity; write null"],
  ["// exported", "not valid JSON: it has no comments or code fences"],
  ['{"a":1,}', "not valid JSON: a comma has no value after it"],
  ['{"a":":NaN,"', "not valid JSON"],
])("the reason for %s", async (line, reason) => {
  expect(await readLine(line, { format: "jsonl" }, ["a"])).toBe(reason);
});

test.each([
  ['{"log.level":"a","log":"{oops"}', "log.level", "a"],
  ['{"log":"{\\"level\\":\\"a\\"} and more"}', "log.level", ""],
  ['{"spans":[{"name":"a"},{"name":"b"}]}', "spans.1.name", "b"],
  ['{"spans":["a"]}', "spans.00", ""],
])("in %s, %s is '%s'", async (line, path, value) => {
  expect(await readLine(line, { format: "jsonl" }, [path])).toEqual([value]);
});

test("lines of many shapes, deep and long ones too, over many strides", async () => {
  const records = Array.from({ length: 1500 }, (_, row) => {
    const deep = JSON.parse("[".repeat(row % 40) + row + "]".repeat(row % 40));
    return { [`k${row % 97}`]: row % 500 ? "" : Array(6000).fill(""), a: { b: deep }, ...(row % 3 && { b: `${row}` }) };
  });
  const wanted = ["a.b", "b", "a"];
  const text = records.map((record) => JSON.stringify(record)).join("\n");
  const expected = records.map((record) => cellsAt(record, wanted));
  await expectReading(text, { format: "jsonl" }, wanted, { splitBytes: 2 ** 30, readBytes: 2 ** 30 }, expected);
});
