import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { cutting, fileOf, linesOf, readCut } from "../formats/read.ts";
import { cli, folderWith, mapfold, wordsOf } from "../helpers.ts";
import { property } from "../property.ts";

const MIB = 2 ** 20;
const nuls = fc.constantFrom(0, 0, 0, 1, 5, 31, 32, 33, 34, 70, 300).map((count) => "\0".repeat(count));
const line = fc.tuple(nuls, fc.constantFrom("a", "bc"), nuls).map((parts) => parts.join(""));

for (const [name, spec, hole] of [
  ["lines", { format: "lines" }, /^\0+/],
  ["lines that are copied whole", { format: "lines", keepsBlank: true }, /^\0{32,}/],
  ["lines for Hadoop", { format: "lines", keepsBytes: true }, /^/],
  ["multi-line records", { format: "lines", recordStart: "^[ab]" }, /^\0+/],
  ["a table", { format: "csv", noHeader: true }, /^\0+/],
] as [string, ReadSpec, RegExp][]) {
  property(
    `holes in ${name} are passed over and counted once`,
    80,
    fc.tuple(fileOf(line), nuls, cutting),
    async ([lines, tail, cut]) => {
      const text = lines + tail;
      const kept = linesOf(text).map((each) => each.replace(hole, ""));
      const { records, nulBytes } = await readCut(text, spec, ["_record"], cut);
      expect(records.flat()).toEqual(kept.filter(Boolean));
      expect(nulBytes).toBe(linesOf(text).join("").length - kept.join("").length);
    },
  );
}

test("NULs that end records are no hole", async () => {
  const cut = { splitBytes: 2, readBytes: 9 };
  const read = await readCut("\0a\0\0b", { format: "lines", recordDelimiter: "\0" }, ["_record"], cut);
  expect(read).toMatchObject({ records: [[""], ["a"], [""], ["b"]], nulBytes: 0 });
});

test.each([
  ["group --by k --memory 256M --split-size 16M log", "a\t2\n"],
  ["group --by k --memory 256M --max-record 1M --split-size 16M -", "a\t2\n"],
  ["peek log", expect.stringContaining("format: csv\n")],
])("a hole longer than any record, above a table: %s", (command, stdout) => {
  const cwd = folderWith({ log: "" });
  truncateSync(join(cwd, "log"), 70 * MIB);
  appendFileSync(join(cwd, "log"), "k,n\na,1\na,2\n");
  const input = command.endsWith("-") ? readFileSync(join(cwd, "log")) : "";
  const stderr = expect.stringContaining(`passed over ${70 * MIB} NUL bytes`);
  expect(mapfold(wordsOf(command), { cwd, input })).toMatchObject({ stdout, stderr });
});

test("--grep finds a line after a hole without the hole", () => {
  expect(cli("filter --grep b log", { log: `a\n${"\0".repeat(99)}b\nb\n` }).stdout).toBe("b\nb\n");
});

test("a split that starts in NULs inside a line makes no record of the rest", () => {
  const files = { log: `1 ${"\0".repeat(200)}x\n2 y\n` };
  expect(cli("group --agg sum:1 --split-size 50 log", files)).toMatchObject({ stdout: "3\n", stderr: "" });
});
