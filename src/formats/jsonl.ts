import { MAX_REJECT_BYTES } from "../core/limits.ts";
import { cellLength, cellText } from "../kernels/columns.ts";
import { MAX_NESTING } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { TO_JSON_LINES } from "./detect.ts";
import { buildPaths } from "./json-paths.ts";
import { BAD, RECORDS, type Rows } from "./rows.ts";
import { clearColumns, type Scanner, type Wanted } from "./scanner.ts";

/** The dotted paths in a parsed record, with their values. */
export function flattened(value: unknown, prefix = ""): [string, unknown][] {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return prefix ? [[prefix.slice(0, -1), value]] : [];
  return Object.entries(value).flatMap(([key, inner]) => flattened(inner, `${prefix}${key}.`));
}

/** The slips that writers of JSON are known for. */
const SLIPS: [RegExp, string][] = [
  [/[:,[]\s*-?(?:NaN|Infinity)\s*[,}\]]/, "it has no NaN or Infinity; write null"],
  [/^\s*(?:\/\/|#|```)/, "it has no comments or code fences"],
  [/,\s*[}\]]|[}\]]\s*,\s*$/, "a comma has no value after it"],
];

/** The likely cause of an invalid line, to be added to its reason. */
function faultOf(line: string): string {
  const outsideStrings = line.slice(0, MAX_REJECT_BYTES).replace(STRING_OR_NUMBER, "0");
  const slip = SLIPS.find(([pattern]) => pattern.test(outsideStrings));
  return slip && line.length <= MAX_REJECT_BYTES ? `: ${slip[1]}` : "";
}

export function jsonScanner(rows: Rows, wanted: Wanted): Scanner {
  const fields = wanted === "all" ? [] : wanted;
  const columns = fields.map((field) => rows.field(field));
  const root = buildPaths(fields, columns);
  return {
    fields,
    columns,
    scan(count) {
      clearColumns(columns, count);
      kernel.scanJson(count, root);
    },
    reason(verdict, row) {
      if (verdict !== BAD) return `JSON that nests over ${MAX_NESTING} deep`;
      const isOpening = cellLength(RECORDS, row) === 1 && "[{".includes(cellText(RECORDS, row));
      return isOpening
        ? `not valid JSON: a record must be on one line. ${TO_JSON_LINES}`
        : `not valid JSON${faultOf(cellText(RECORDS, row))}`;
    },
    parseWhole: (row) => fromJson(cellText(RECORDS, row)) as Record<string, unknown>,
  };
}

const MAYBE_BIG = /[:,[\s-]\d{16}|^\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Parses valid JSON. An integer past 2^53 becomes a bigint. */
function fromJson(text: string): unknown {
  if (!MAYBE_BIG.test(text)) return JSON.parse(text);
  // Big integers pass through the parser as strings, under a mark that the text can't have.
  const mark = `${Math.random()}:`;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token,
  );
  if (marked.length === text.length) return JSON.parse(text);
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}
