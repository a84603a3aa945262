// Evaluates a condition on a batch of rows, a column at a time.
import { UsageError } from "../core/errors.ts";
import { compileRegex } from "../core/regex.ts";
import { clearVerdicts, type Rows } from "../formats/rows.ts";
import type { TimeZone } from "../formats/time-zone.ts";
import { numberParser, type Parser, timeField } from "../formats/typed-fields.ts";
import { cellBytes, columnTexts, constantColumn } from "../kernels/columns.ts";
import { ACCEPTS_EMPTY, ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS, type Address } from "../kernels/exports.ts";
import { bytes, doubles, kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import type { Comparison, Condition, Match } from "./condition.ts";

const ACCEPTED = {
  "=": ACCEPTS_EQUAL | ACCEPTS_EMPTY,
  "!=": ACCEPTS_LESS | ACCEPTS_GREATER | ACCEPTS_EMPTY,
  "<": ACCEPTS_LESS,
  "<=": ACCEPTS_LESS | ACCEPTS_EQUAL,
  ">": ACCEPTS_GREATER,
  ">=": ACCEPTS_GREATER | ACCEPTS_EQUAL,
};

export interface Predicate {
  /** After `evaluate`: a byte for each row, 1 if it meets the condition. */
  met: Address;
  evaluate: Parser;
}

/** Whether a kernel, run on one cell, found nothing bad in it. */
function accepts(read: () => void): boolean {
  clearVerdicts();
  read();
  const isSound = Boolean(kernel.allKept(1));
  clearVerdicts();
  return isSound;
}

function orderTest(rows: Rows, { field, operator, value: operand }: Comparison, met: Address, zone: TimeZone): Parser {
  const accepted = ACCEPTED[operator];
  const written = constantColumn(operand);
  const ordered = allocateColumn();
  if (operand.trim() && accepts(() => kernel.orderNumbers(written, 1, ordered, false))) {
    const [start, length] = allocateBytes(cellBytes(ordered, 0));
    return numberParser(rows, field, (column) => {
      kernel.orderNumbers(column, rows.count, ordered, false);
      kernel.compareCells(ordered, rows.count, start, length, accepted, met);
    });
  }
  const parsed = allocate(16);
  if (!operand.trim() || !accepts(() => kernel.parseTimes(written, 1, parsed, parsed + 8))) {
    throw new UsageError(`${field}${operator} compares with a number or a date such as 2024-03-01, not "${operand}"`);
  }
  const bound = bytes[parsed + 8] ? zone.instantOf(doubles[parsed / 8]) : doubles[parsed / 8];
  const { values, parse } = timeField(rows, field, zone);
  return () => {
    const isWhole = parse();
    for (let row = 0; row < rows.count; row++) {
      const time = values[row];
      bytes[met + row] =
        accepted & (time < bound ? ACCEPTS_LESS : time > bound ? ACCEPTS_GREATER : time === bound ? ACCEPTS_EQUAL : 0)
          ? 1
          : 0;
    }
    return isWhole;
  };
}

function textTest(rows: Rows, { field, operator, value }: Comparison, met: Address): Parser {
  const column = rows.field(field);
  const [start, length] = allocateBytes(value);
  return () => {
    kernel.compareCells(column, rows.count, start, length, ACCEPTED[operator], met);
    return true;
  };
}

function matchTest(rows: Rows, { field, regex: source }: Match, met: Address): Parser {
  const column = rows.field(field);
  const regex = compileRegex("--where", source);
  return () => {
    columnTexts(column, rows.count).forEach((text, row) => (bytes[met + row] = Number(regex.test(text))));
    return true;
  };
}

function evaluator(rows: Rows, condition: Condition, met: Address, zone: TimeZone): Parser {
  if (condition.kind === "match") return matchTest(rows, condition, met);
  if (condition.kind === "compare")
    return ["=", "!="].includes(condition.operator)
      ? textTest(rows, condition, met)
      : orderTest(rows, condition, met, zone);
  const evaluate = evaluator(rows, condition.operand, met, zone);
  return () => {
    if (!evaluate()) return false;
    for (let row = 0; row < rows.count; row++) bytes[met + row] ^= 1;
    return true;
  };
}

export function createPredicate(rows: Rows, condition: Condition, zone: TimeZone): Predicate {
  const met = allocate(BATCH_ROWS);
  return { met, evaluate: evaluator(rows, condition, met, zone) };
}
