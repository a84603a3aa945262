// The formats that need little more than one kernel call: lines, words, logfmt and regular expressions.
import { UsageError } from "../core/errors.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import { cellEnd, cellStart, cellText } from "../kernels/columns.ts";
import { type Column, NO_BREAK_GAP, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, allocateWords, BATCH_ROWS } from "../kernels/memory.ts";
import { allocateStructs } from "../kernels/structs.ts";
import { Matcher } from "./matcher.ts";
import { regexPlanOf } from "./regex-plans.ts";
import { RECORDS, type Rows, UNWANTED } from "./rows.ts";
import { checkedFields, clearColumns, type Scanner, type Wanted } from "./scanner.ts";
import { isPosition, type ReadSpec } from "./spec.ts";

export function linesScanner(_rows: Rows, wanted: Wanted): Scanner {
  return {
    fields: checkedFields(wanted, [], "the format lines"),
    columns: [],
    hasPlainRecords: true,
    scan() {},
    reason: () => "",
  };
}

export function wordsScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const fields = wanted === "all" ? [] : wanted;
  const named = fields.find((field) => !isPosition(field));
  if (named !== undefined) throw new UsageError(`the format words has no field "${named}"; its fields are 1, 2, 3, …`);
  const columns = fields.map((field) => rows.field(field));
  const width = Math.max(0, ...fields.map(Number));
  const targets = allocateWords(
    Array.from({ length: width }, (_, index) => columns[fields.indexOf(String(index + 1))] ?? UNWANTED),
  );
  return {
    fields,
    columns,
    scan(count) {
      clearColumns(columns, count);
      kernel.scanWords(count, targets, width, !spec.keepsBlank);
    },
    reason: () => "",
    parseWhole: (row) =>
      Object.fromEntries((cellText(RECORDS, row).match(/[^ \t]+/g) ?? []).map((word, index) => [index + 1, word])),
  };
}

export function logfmtScanner(rows: Rows, wanted: Wanted): Scanner {
  const fields = wanted === "all" ? [] : wanted;
  const columns = fields.map((field) => rows.field(field));
  const names = allocateStructs(
    Span,
    fields.map(allocateBytes).map(([start, length]) => ({ start, length })),
  );
  const pair: Column = allocate(2 * Span.size);
  const targets = allocateWords(columns);
  return {
    fields,
    columns,
    scan(count) {
      clearColumns(columns, count);
      kernel.scanLogfmt(count, names, targets, fields.length, rows.areAscii);
    },
    reason: (verdict) =>
      verdict === NO_BREAK_GAP
        ? "not logfmt: a no-break space (U+00A0) stands between two pairs"
        : "not logfmt: it has no key=value, or a quote is not closed or not escaped",
    parseWhole(row) {
      const pairs: [string, string][] = [];
      const end = cellEnd(RECORDS, row);
      for (let at = cellStart(RECORDS, row); at < end;) {
        at = kernel.readPair(at, end, pair);
        pairs.push([cellText(pair, 0), cellText(pair, 1)]);
      }
      return Object.fromEntries(pairs.filter(([key]) => key));
    },
  };
}

export function regexScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const fields = checkedFields(wanted, groupNames(compileRegex("--regex", spec.regex!)), "--regex");
  const columns = fields.map((field) => rows.field(field));
  const matcher = new Matcher(
    regexPlanOf(spec, spec.regex!),
    new Map(fields.map((field, index) => [field, columns[index]])),
  );
  const answers = allocate(BATCH_ROWS);
  return {
    fields,
    columns,
    hasPlainRecords: fields.length === 0,
    decodesRecords: true,
    dropsUnmatched: true,
    scan(count) {
      matcher.match(RECORDS, count, answers, { areAscii: rows.areAscii });
      kernel.dropUnmet(answers, count);
    },
    reason: () => "",
  };
}
