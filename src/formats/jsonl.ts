import { MAX_REJECT_BYTES } from "../core/limits.ts";
import { cellLength, cellText } from "../kernels/columns.ts";
import { MAX_NESTING } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { buildPaths } from "./json-paths.ts";
import { checkingGuess } from "./json-shapes.ts";
import { BAD, RECORDS, type Rows } from "./rows.ts";
import { clearColumns, type Scanner, type Wanted } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

/** Of a record that is itself an array. */
const MAX_LISTED_ELEMENTS = 100;
/** Text that is JSON has not been checked for its depth. */
const MAX_LISTED_PATH_LENGTH = 1000;

/** The object or array that a text stands for, if it does. */
function parsedText(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? fromJson(value) : undefined;
  } catch {
    return undefined;
  }
}

function innerPaths(value: unknown, prefix: string): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [];
  const members = Object.entries(Array.isArray(value) ? value.slice(0, prefix ? 1 : MAX_LISTED_ELEMENTS) : value);
  return members.flatMap(([key, inner]): [string, unknown][] => {
    const isObject = typeof inner === "object" && inner !== null && !Array.isArray(inner);
    const below =
      prefix.length < MAX_LISTED_PATH_LENGTH ? innerPaths(parsedText(inner) ?? inner, `${prefix}${key}.`) : [];
    return isObject ? below : [[prefix + key, inner], ...below];
  });
}

/**
 * The dotted paths in a parsed record, with their values. An array is followed by the paths in its first element, and
 * text that is JSON by the paths in it.
 */
export function flattened(record: unknown): [string, unknown][] {
  return innerPaths(record, "");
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

export function jsonScanner(rows: Rows, wanted: Wanted, spec?: ReadSpec): Scanner {
  const fields = wanted === "all" ? [] : wanted;
  const columns = fields.map((field) => rows.field(field));
  const root = buildPaths(fields, columns);
  const scan = (count: number) => {
    clearColumns(columns, count);
    kernel.scanJson(count, root);
  };
  return {
    fields,
    columns,
    scan: spec?.guessedFields ? checkingGuess(scan, spec.guessedFields) : scan,
    reason(verdict, row) {
      if (verdict !== BAD) return `JSON that nests over ${MAX_NESTING} deep`;
      const isBracket = cellLength(RECORDS, row) === 1 && "[]{}".includes(cellText(RECORDS, row));
      return isBracket
        ? "not valid JSON: a record must be on one line. For an array or indented documents, use --format json."
        : `not valid JSON${faultOf(cellText(RECORDS, row))}`;
    },
    parseWhole: (row) => fromJson(cellText(RECORDS, row)) as Record<string, unknown>,
  };
}

const MAYBE_BIG = /[:,[\s-]\d{16}|^\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Parses valid JSON. An integer past 2^53 becomes a bigint. */
export function fromJson(text: string): unknown {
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
