import fc from "fast-check";
import { expect, test } from "vitest";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { withoutCodes } from "../../src/formats/terminal-codes.ts";
import { property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, readLine } from "./read.ts";

const red = (text: string) => `\x1b[1;31m${text}\x1b(B\x1b[m`;
const link = (text: string) => `\x1b]8;;http://example.com\x1b\\${text}\x1b]8;;\x07`;
const PIECES = ["\x1b", "\x1b[", "\x1b]", "\x1b[0m", "(", "\\", "\x07", "7", ";", "m", " ", "é", "\n", "\x0b", "\x1a"];

property(
  "codes are dropped from fields, not from records",
  300,
  fc.tuple(textOf(PIECES, 30), cutting),
  ([text, cuts]) =>
    expectReading(
      text,
      { format: "kv" },
      ["key", "_record"],
      cuts,
      byLine(text, (line) => [withoutCodes(line), line]),
    ),
);

test.each<[ReadSpec, string, string]>([
  [{ format: "access" }, `::1 - - [01/Mar/2024:10:00:00 +0000] "GET ${link("/a")}" ${red("500")} 1`, "status"],
  [{ format: "logfmt" }, `\x1b[2K${red("status")}=${red("500")}`, "status"],
  [{ format: "words" }, `${red(" ")}a ${link("500")}`, "2"],
  [{ format: "regex", regex: "^(?<status>\\d+)$" }, red("500"), "status"],
  [{ format: "jsonl" }, red('{"status":500}'), "status"],
])("%o reads through colours", async (spec, line, field) => {
  expect(await readLine(line, spec, [field, "_record"])).toEqual(["500", line]);
});

test("a coloured line opens a record", () => {
  const [first, second] = [`${red("E")} one\n more`, `${red("E")} two`];
  const cuts = { splitBytes: 7, readBytes: 5 };
  const spec = { format: "lines", recordStart: "^E " } as const;
  return expectReading(`${first}\n${second}\n`, spec, ["_record"], cuts, [[first], [second]]);
});
