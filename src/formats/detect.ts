// Tells an input's format from its name and its first lines.
import { UsageError } from "../core/errors.ts";
import { type FormatName, type FormatOptions, FORMATS } from "../core/format-options.ts";
import { isCommonField, isPosition, looseName } from "./spec.ts";

export const SEPARATORS = [",", ";", "\t", "|"];
/** A header is looked for among this many rows. */
export const HEADER_ROWS = 20;

const LOOKS: [FormatName, RegExp][] = [
  ["jsonl", /^\s*\{\s*["}]/],
  ["access", /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}:[^\]]*\] "/],
  ["logfmt", /^\s*[\w.@/-]+=(?:"(?:[^"\\]|\\.)*"|[^\s"]*)(?:\s|$)/],
];

const JSON_DOCUMENT = /^\s*(?:\[\s*\{\s*"|\{[ \t]*[\r\n]\s*")/;
export const TO_JSON_LINES = "To convert it: jq -c '.[]' for an array, jq -c . for indented objects.";

/** Rotation numbers and compression endings don't count. */
export function formatByName(name: string): FormatName | undefined {
  const ending = /\.(csv|tsv|jsonl|ndjson)(?:[.-]\d+)?(?:\.(?:gz|zst|bz2|xz))?$/i.exec(name)?.[1].toLowerCase();
  return ending === "ndjson" ? "jsonl" : (ending as FormatName | undefined);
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
  options: FormatOptions,
): FormatName {
  const wanted = fields.filter((field) => !isCommonField(field));
  const named = wanted.filter((field) => !isPosition(field));
  const lines = head.split(/[\r\n]+/, 2 * HEADER_ROWS).filter((line) => line.trim());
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
  const votes = LOOKS.map(([, look]) => lines.filter((line) => look.test(line)).length);
  const most = Math.max(...votes);
  if (most >= lines.length / 2) return LOOKS[votes.indexOf(most)][0];
  const isHeader = (line: string) =>
    SEPARATORS.some((separator) => named.every((field) => cellsOf(line, separator).includes(looseName(field))));
  if (named.length > 0 && lines.slice(0, HEADER_ROWS).some(isHeader)) return "csv";
  if (most > 0) return LOOKS[votes.indexOf(most)][0];
  if (looksSeparated(lines)) return "csv";
  if (named.length === 0) return "words";
  throw new UsageError(
    `can't tell the format of ${name}\nName it with --format (${FORMATS.join(", ")}), --log-format or --regex.`,
  );
}
