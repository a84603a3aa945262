import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, linesOf, type Reading } from "./read.ts";

const NAMES = ["a", "b", "c", "d"];
const names = fc.shuffledSubarray(NAMES, { minLength: 1 });

function pick(cells: string[], wanted: string[]): string[] | "bad" {
  return cells.slice(NAMES.length).some(Boolean) ? "bad" : wanted.map((name) => cells[NAMES.indexOf(name)] ?? "");
}

const cell = fc.oneof(
  textOf(["x", "é", " x ", "1", "\\"], 3),
  textOf(["x", "中", ",", '""', "\n", "\r\n", "\r", " "], 5).map((text) => `"${text}"`),
);
const csvRow = fc.array(cell, { maxLength: 5 }).map((cells) => cells.join(","));
const separator = fc.constantFrom(",", ";", "\t", "|");

property(
  "csv agrees with csv-parse",
  400,
  fc.tuple(fileOf(csvRow), separator, names, cutting),
  ([body, delimiter, wanted, cuts]) => {
    const text = `${NAMES}\n${body}`.replaceAll(",", delimiter);
    const options = { delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, info: true };
    const rows = parse(text, options) as unknown as { record: string[]; info: { bytes: number } }[];
    const upTo = (row: number) => Buffer.from(text).toString("utf8", 0, rows[row].info.bytes);
    const expected = rows.slice(1).flatMap(({ record }, above): Reading[] => {
      const written = upTo(above + 1).slice(upTo(above).length);
      if (!written.replaceAll(delimiter, "").replace(/[\r\n]+$/, "")) return [];
      const fields = pick(record, wanted);
      return [fields === "bad" ? { badLine: linesOf(upTo(above)).length + 1 } : fields];
    });
    return expectReading(text, { format: "csv" }, wanted, cuts, expected);
  },
);

/** A quote counts only at the start of a cell. A row with a broken one is bad, and ends with that quote's line. */
function readDamaged(text: string, wanted: string[]): Reading[] {
  const readings: Reading[] = [];
  const token = /(?:"(?<quoted>(?:[^"]|"")*)"|(?!")(?<bare>[^,\r\n]*)|(?<broken>[^\r\n]*))(?<ending>,|\r\n?|\n|$)/y;
  for (token.lastIndex = text.indexOf("\n") + 1; token.lastIndex < text.length;) {
    const start = token.lastIndex;
    const cells: string[] = [];
    let last: Record<string, string>;
    do {
      last = token.exec(text)!.groups!;
      cells.push(last.bare ?? last.quoted?.replaceAll('""', '"'));
    } while (last.ending === ",");
    if (/^,*[\r\n]*$/.test(text.slice(start, token.lastIndex))) continue;
    const fields = last.broken ? "bad" : pick(cells, wanted);
    readings.push(fields === "bad" ? { badLine: linesOf(text.slice(0, start)).length + 1 } : fields);
  }
  return readings;
}

property(
  "scanner csv",
  500,
  fc.tuple(
    fileOf(damaged(csvRow, ['"', ",", "x", "\n"])).filter((body) => !/^ +$/m.test(body)),
    names,
    cutting,
  ),
  ([body, wanted, cuts]) => {
    const text = `${NAMES}\n${body}`;
    return expectReading(text, { format: "csv" }, wanted, cuts, readDamaged(text, wanted));
  },
);

const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\" };
const tsvRow = fc
  .array(textOf(["x", "é", '"', ",", "\\\\", "\\t", "\\n", "\\r", "t", " x "], 4), { maxLength: 5 })
  .map((cells) => cells.join("\t"));

property("scanner tsv", 300, fc.tuple(fileOf(tsvRow), names, cutting), ([body, wanted, cuts]) => {
  const text = `${NAMES.join("\t")}\n${body}`;
  const expected = byLine(text, (line) => {
    const cells = line.split("\t").map((written) => written.replace(/\\([nrt\\])/g, (_, letter) => ESCAPED[letter]));
    return cells.some(Boolean) ? pick(cells, wanted) : undefined;
  });
  return expectReading(text, { format: "tsv", tsvStyle: "escaped" }, wanted, cuts, expected.slice(1));
});
