// Format detection, from an input's name and its first lines.
import { UsageError } from "../core/errors.ts";
import { looksLikeJsonDocuments } from "./json-detect.ts";
import { FORMAT_NAMES, type FormatName, FORMATS } from "./registry.ts";
import { type FormatSettings, isCommonField, isPosition, looseName } from "./spec.ts";
import { withoutCodes } from "./terminal-codes.ts";

export const SEPARATORS = [",", ";", "\t", "|"];
/** A header is looked for among this many rows. */
export const HEADER_ROWS = 20;
/** What may stand before the first name of a header. */
export const COMMENT_MARK = /^#+(?:\s?fields(?::|(?=\t)))? */i;

const EVIDENT_LINES = 3;
const MAX_BANNER_LINES = 300;
const NO_BREAK_SPACES = /[\u00a0\u202f]/g;
/** A job that names these reads Docker's files as the JSON that they are. */
const DOCKER_KEY = /^(?:log|attrs)(?:\.|$)/;
const BY_ENDING = new Map(
  FORMAT_NAMES.flatMap((name) => FORMATS[name].endings?.map((ending) => [ending, name] as const) ?? []),
);
const RECOGNISED = FORMAT_NAMES.filter((name) => FORMATS[name].looksLike);

/** Rotation numbers and compression endings don't count. */
export function formatByName(name: string): FormatName | undefined {
  const ending = /\.([a-z]+)(?:[.-]\d+)?(?:\.(?:gz|zst|bz2|xz))?$/i.exec(name)?.[1];
  return ending ? BY_ENDING.get(ending.toLowerCase()) : undefined;
}

function cellsOf(line: string, separator: string): string[] {
  const cells = line.split(separator);
  // A first name is known with and without the header's comment mark.
  if (COMMENT_MARK.test(line)) cells.push(cells[0].replace(COMMENT_MARK, ""));
  return cells.map((cell) => looseName(cell.replaceAll('"', "")));
}

function widthOf(line: string, separator: string): number {
  return line.replace(/"[^"]*"/g, "").split(separator).length;
}

/** Most lines have one separator equally often, outside quotes. */
function looksSeparated(lines: string[]): boolean {
  return SEPARATORS.some((separator) => {
    const widths = lines.map((line) => widthOf(line, separator));
    const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1];
    return usual > 1 && widths.filter((width) => width === usual).length > lines.length * 0.7;
  });
}

function haveOneWidth(lines: string[]): boolean {
  return SEPARATORS.some((separator) => {
    const [first, ...others] = lines.slice(0, HEADER_ROWS).map((line) => widthOf(line, separator));
    return first > 1 && others.every((width) => width === first);
  });
}

/** The lines that are not blank. */
export function linesOfHead(head: string): string[] {
  return withoutCodes(head)
    .replace(/^\ufeff/, "")
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
}

function formatOfLine(line: string): FormatName | undefined {
  const plain = line.replace(NO_BREAK_SPACES, " ");
  return RECOGNISED.find((format) => FORMATS[format].looksLike!.test(plain));
}

function hasLongRecords(format: FormatName | undefined): boolean {
  return format !== undefined && FORMATS[format].hasLongRecords === true;
}

function declaredFormat(lines: readonly string[]): FormatName | undefined {
  const firstPlain = lines.findIndex((line) => !line.startsWith("#"));
  const comments = firstPlain < 0 ? lines : lines.slice(0, firstPlain);
  return FORMAT_NAMES.find((format) => comments.some((line) => FORMATS[format].declaredBy?.test(line)));
}

/** The format that an input's very first lines all point to, if there is one. It is much quicker than `detectFormat`. */
export function evidentFormat(name: string, lines: readonly string[]): FormatName | undefined {
  if (looksLikeJsonDocuments(name, lines.join("\n"))) return "json";
  if (lines.length === 0 || lines[0].startsWith("#")) return declaredFormat(lines);
  const [first, ...others] = lines.slice(0, EVIDENT_LINES).map(formatOfLine);
  const agrees = (other?: FormatName) => other === first || (!other && hasLongRecords(first));
  return first && others.every(agrees) ? first : undefined;
}

/** Those of the names that no line that could be a table's header has. */
export function lackingInHeader(head: string, names: readonly string[]): string[] {
  const all = linesOfHead(head);
  const firstPlain = all.findIndex((line) => !line.startsWith("#"));
  const rows = all.slice(0, firstPlain < 0 ? undefined : firstPlain + HEADER_ROWS);
  const lacks = rows.flatMap((line) =>
    SEPARATORS.map((separator) => {
      const cells = cellsOf(line, separator);
      return names.filter((name) => !cells.includes(looseName(name)));
    }),
  );
  return lacks.reduce((fewest, each) => (each.length < fewest.length ? each : fewest), [...names]);
}

export function unknownFormat(name: string): UsageError {
  return new UsageError(
    `can't tell the format of ${name}\nName it with --format (${FORMAT_NAMES.join(", ")}), --log-format or --regex.`,
  );
}

/** A file named .json holds JSON lines as often as not. */
function settledByName(name: string): FormatName | undefined {
  const format = formatByName(name);
  return format === "json" ? undefined : format;
}

/** Whether the input's own text has a say in its format. If not, it is like any other input with such a name. */
export function isToldByText(name: string, fields: readonly string[], options: FormatSettings): boolean {
  const wanted = fields.filter((field) => !isCommonField(field));
  const isByPosition = wanted.length > 0 && wanted.every(isPosition);
  const { separator, tsvStyle, noHeader, hasHeader } = options;
  return !(settledByName(name) || isByPosition || separator || tsvStyle || noHeader || hasHeader);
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
  const all = linesOfHead(head);
  // However many comments come first, the header may be among them or below.
  const firstPlain = all.findIndex((line) => !line.startsWith("#"));
  const comments = all.slice(0, Math.max(0, firstPlain));
  const lines = all.slice(comments.length, comments.length + 2 * HEADER_ROWS);
  const hasHeaderWith = (names: string[]) => lackingInHeader(head, names).length === 0;
  const byName = settledByName(name);
  if (
    options.separator &&
    named.length > 0 &&
    named.every((field) => field === "key" || field === "value") &&
    !byName
  ) {
    if (!lines.some((line) => cellsOf(line, options.separator!).includes(named[0]))) return "kv";
  }
  if (byName) return byName;
  if (!options.recordStart && !options.recordDelimiter && looksLikeJsonDocuments(name, head)) return "json";
  if (options.tsvStyle) return "tsv";
  if (options.separator || options.noHeader || options.hasHeader) return "csv";
  if (wanted.length > 0 && named.length === 0) {
    // A number past the end of every line can only be a column's name.
    const widest = Math.max(...lines.map((line) => line.split(/[\s,;|]/).length));
    const names = wanted.filter((field) => Number(field) > widest);
    return names.length > 0 && looksSeparated(lines) && hasHeaderWith(names) ? "csv" : "words";
  }
  const declared = declaredFormat(all);
  if (declared) return declared;
  // JSON lines take any field, and blank lines are no records of theirs.
  if (lines.length === 0) return named.length > 0 ? "jsonl" : "lines";

  // Logs have stray lines, so a format needs only to be the most common.
  const kinds = lines.map(formatOfLine);
  const messageKind = kinds.find((kind) => kind && FORMATS[kind].hasMessage);
  // The rows of a table can pass for such lines, but its header gives it away.
  if (messageKind && !kinds[0] && haveOneWidth(lines)) return "csv";
  if (messageKind === "docker" && named.some((field) => DOCKER_KEY.test(field))) return "jsonl";
  const votes = RECOGNISED.map((format) => kinds.filter((kind) => kind === format).length);
  const most = Math.max(...votes);
  if (most >= lines.length / 2) return RECOGNISED[votes.indexOf(most)];
  if (hasLongRecords(kinds[0])) return kinds[0]!;
  if (named.length > 0 && hasHeaderWith(named)) return "csv";
  if (most > 0) return RECOGNISED[votes.indexOf(most)];
  if (looksSeparated(lines)) return "csv";
  // A program may print a long banner before it begins to log.
  const later = all
    .slice(comments.length + lines.length, MAX_BANNER_LINES)
    .map(formatOfLine)
    .filter(hasLongRecords);
  if (later.length >= EVIDENT_LINES) return later[0]!;
  if (named.length === 0) return "words";
  if (firstPlain < 0) return "csv";
  throw unknownFormat(name);
}
