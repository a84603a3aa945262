import { UsageError } from "../core/errors.ts";
// Format detection, from an input's name and its first lines.
import { FORMAT_NAMES, type FormatName, FORMATS } from "./registry.ts";
import { type FormatSettings, isCommonField, isPosition, looseName } from "./spec.ts";
import { withoutCodes } from "./terminal-codes.ts";

export const SEPARATORS = [",", ";", "\t", "|"];
/** A header is looked for among this many rows. */
export const HEADER_ROWS = 20;

const RECOGNISED = FORMAT_NAMES.filter((name) => FORMATS[name].looksLike);

const JSON_DOCUMENT = /^\s*(?:\[\s*\{\s*"|\{[ \t]*[\r\n]\s*")/;
export const TO_JSON_LINES = "To convert it: jq -c '.[]' for an array, jq -c . for indented objects.";

/** Rotation numbers and compression endings don't count. */
export function formatByName(name: string): FormatName | undefined {
  const ending = /\.([a-z]+)$/.exec(name.toLowerCase().replace(/(?:[.-]\d+)?(?:\.(?:gz|zst|bz2|xz))?$/, ""))?.[1];
  return FORMAT_NAMES.find((format) => ending && FORMATS[format].endings?.includes(ending));
}

function cellsOf(line: string, separator: string): string[] {
  return line.split(separator).map((cell) => looseName(cell.replaceAll('"', "")));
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
  const lines = withoutCodes(head).split(/[\r\n]+/, 2 * HEADER_ROWS).filter((line) => line.trim());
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
  if (options.separator || options.noHeader) return "csv";
  if (wanted.length > 0 && named.length === 0) return "words";
  // JSON lines take any field, and blank lines are no records of theirs.
  if (lines.length === 0) return named.length > 0 ? "jsonl" : "lines";
  if (JSON_DOCUMENT.test(head))
    throw new UsageError(`${name} is JSON, but not one record on each line\n${TO_JSON_LINES}`);

  // Logs have stray lines, so a format needs only to be the most common.
  const votes = RECOGNISED.map((format) => lines.filter((line) => FORMATS[format].looksLike!.test(line)).length);
  const most = Math.max(...votes);
  if (most >= lines.length / 2) return RECOGNISED[votes.indexOf(most)];
  const isHeader = (line: string) =>
    SEPARATORS.some((separator) => named.every((field) => cellsOf(line, separator).includes(looseName(field))));
  if (named.length > 0 && lines.slice(0, HEADER_ROWS).some(isHeader)) return "csv";
  if (most > 0) return RECOGNISED[votes.indexOf(most)];
  if (looksSeparated(lines)) return "csv";
  if (named.length === 0) return "words";
  throw new UsageError(
    `can't tell the format of ${name}\nName it with --format (${FORMAT_NAMES.join(", ")}), --log-format or --regex.`,
  );
}
