// Evaluates a condition on a batch of rows, a column at a time.
import { UsageError } from "../core/errors.ts";
import { compileRegex } from "../core/regex.ts";
import { orderedNumberOf, orderedNumbers } from "../formats/numbers.ts";
import { type Parser } from "../formats/parser.ts";
import { type Rows } from "../formats/rows.ts";
import { orderedTimeOf, orderedTimes } from "../formats/times.ts";
import { columnTexts } from "../kernels/columns.ts";
import { ACCEPTS_EMPTY, ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS, type Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, BATCH_ROWS } from "../kernels/memory.ts";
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

function orderTest(rows: Rows, { field, operator, value }: Comparison, met: Address): Parser {
  const number = orderedNumberOf(value);
  const bound = number ?? orderedTimeOf(value, rows);
  if (!bound)
    throw new UsageError(`${field}${operator} compares with a number or a date such as 2024-03-01, not "${value}"`);
  const { column, parse } = number ? orderedNumbers(rows, field) : orderedTimes(rows, field);
  const [start, length] = allocateBytes(bound);
  return () => {
    if (!parse()) return false;
    kernel.compareCells(column, rows.count, start, length, ACCEPTED[operator], met);
    return true;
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

function evaluator(rows: Rows, condition: Condition, met: Address): Parser {
  if (condition.kind === "match") return matchTest(rows, condition, met);
  if (condition.kind === "compare")
    return ["=", "!="].includes(condition.operator) ? textTest(rows, condition, met) : orderTest(rows, condition, met);
  const evaluate = evaluator(rows, condition.operand, met);
  return () => {
    if (!evaluate()) return false;
    for (let row = 0; row < rows.count; row++) bytes[met + row] ^= 1;
    return true;
  };
}

export function createPredicate(rows: Rows, condition: Condition): Predicate {
  const met = allocate(BATCH_ROWS);
  return { met, evaluate: evaluator(rows, condition, met) };
}
