// Format detection, from an input's name and its first lines.
import { UsageError } from "../core/errors.ts";
import { FORMAT_NAMES, type FormatName, FORMATS } from "./registry.ts";
import { type FormatSettings, isCommonField, isPosition, looseName } from "./spec.ts";
import { withoutCodes } from "./terminal-codes.ts";

export const SEPARATORS = [",", ";", "\t", "|"];
/** A header is looked for among this many rows. */
export const HEADER_ROWS = 20;
/** What may stand before the first name of a header. */
export const COMMENT_MARK = /^#+(?:\s?fields(?::|(?=\t)))? */i;

const RECOGNISED = FORMAT_NAMES.filter((name) => FORMATS[name].looksLike);

const JSON_DOCUMENT = /^\s*(?:\[\s*\{\s*"|\{[ \t]*[\r\n]\s*")/;
export const TO_JSON_LINES = "To convert it: jq -c '.[]' for an array, jq -c . for indented objects.";

/** Rotation numbers and compression endings don't count. */
export function formatByName(name: string): FormatName | undefined {
  const ending = /\.([a-z]+)$/.exec(name.toLowerCase().replace(/(?:[.-]\d+)?(?:\.(?:gz|zst|bz2|xz))?$/, ""))?.[1];
  return FORMAT_NAMES.find((format) => ending && FORMATS[format].endings?.includes(ending));
}

function cellsOf(line: string, separator: string): string[] {
  const cells = line.split(separator);
  // A first name is known with and without the header's comment mark.
  if (COMMENT_MARK.test(line)) cells.push(cells[0].replace(COMMENT_MARK, ""));
  return cells.map((cell) => looseName(cell.replaceAll('"', "")));
}

/** Most lines have one separator equally often, outside quotes. */
function looksSeparated(lines: string[]): boolean {
  return SEPARATORS.some((separator) => {
    const widths = lines.map((line) => line.replace(/"[^"]*"/g, "").split(separator).length);
    const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1];
    return usual > 1 && widths.filter((width) => width === usual).length > lines.length * 0.7;
  });
}

/** `fields` are those that the job names. With none named, as for `peek`, text of no known format is `words`. */
export function detectFormat(
  name: string,
  head: string,
  fields: readonly string[],
  options: FormatSettings,
): FormatName {
  const wanted = fields.filter((field) => !isCommonField(field));
  const named = wanted.filter((field) => !isPosition(field));
  const all = withoutCodes(head)
    .replace(/^\ufeff/, "")
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  // However many comments come first, the header may be among them or below.
  const firstPlain = all.findIndex((line) => !line.startsWith("#"));
  const comments = all.slice(0, Math.max(0, firstPlain));
  const lines = all.slice(comments.length, comments.length + 2 * HEADER_ROWS);
  const hasHeaderWith = (names: string[]) =>
    [...comments, ...lines.slice(0, HEADER_ROWS)].some((line) =>
      SEPARATORS.some((separator) => names.every((name) => cellsOf(line, separator).includes(looseName(name)))),
    );
  const byName = formatByName(name);
  if (
    options.separator &&
    named.length > 0 &&
    named.every((field) => field === "key" || field === "value") &&
    !byName
  ) {
    if (!lines.some((line) => cellsOf(line, options.separator!).includes(named[0]))) return "kv";
  }
  if (byName) return byName;
  if (options.tsvStyle) return "tsv";
  if (options.separator || options.noHeader || options.hasHeader) return "csv";
  if (wanted.length > 0 && named.length === 0) {
    // A number past the end of every line can only be a column's name.
    const widest = Math.max(...lines.map((line) => line.split(/[\s,;|]/).length));
    const names = wanted.filter((field) => Number(field) > widest);
    return names.length > 0 && looksSeparated(lines) && hasHeaderWith(names) ? "csv" : "words";
  }
  // JSON lines take any field, and blank lines are no records of theirs.
  if (lines.length === 0) return named.length > 0 ? "jsonl" : "lines";
  if (JSON_DOCUMENT.test(head))
    throw new UsageError(`${name} is JSON, but not one record on each line\n${TO_JSON_LINES}`);

  // Logs have stray lines, so a format needs only to be the most common.
  const votes = RECOGNISED.map((format) => lines.filter((line) => FORMATS[format].looksLike!.test(line)).length);
  const most = Math.max(...votes);
  if (most >= lines.length / 2) return RECOGNISED[votes.indexOf(most)];
  const opened = RECOGNISED.find(
    (format) => FORMATS[format].hasLongRecords && FORMATS[format].looksLike!.test(lines[0]),
  );
  if (opened) return opened;
  if (named.length > 0 && hasHeaderWith(named)) return "csv";
  if (most > 0) return RECOGNISED[votes.indexOf(most)];
  if (looksSeparated(lines)) return "csv";
  if (named.length === 0) return "words";
  if (firstPlain < 0) return "csv";
  throw new UsageError(
    `can't tell the format of ${name}\nName it with --format (${FORMAT_NAMES.join(", ")}), --log-format or --regex.`,
  );
}
