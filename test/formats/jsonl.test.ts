import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property } from "../property.ts";
import { cellsAt, jsonTexts, parsedCell, PATHS, STRAYS } from "./json-texts.ts";
import { byLine, cutting, expectReading, readLine } from "./read.ts";

const log = jsonTexts([" ", "\t "])
  .chain((texts) => fc.tuple(...texts.map((text) => damaged(fc.constant(text), STRAYS))))
  .map((lines) => lines.join("\n"));

property(
  "scanner jsonl",
  500,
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
