import { UsageError } from "../core/errors.ts";
import { compileRegex } from "../core/regex.ts";
import { clearVerdicts, type Rows } from "../formats/rows.ts";
import type { TimeZone } from "../formats/time-zone.ts";
import { numberParser, type Parser, timeField } from "../formats/typed-fields.ts";
import { cellBytes, columnTexts, constantColumn } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, doubles, kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import type { Condition } from "./spec.ts";

// The bits of the kernel `compareCells`.
const LESS = 1;
const EQUAL = 2;
export const GREATER = 4;
const EMPTY_TOO = 8;
const ACCEPTED = {
  "=": EQUAL | EMPTY_TOO,
  "!=": LESS | GREATER | EMPTY_TOO,
  "<": LESS,
  "<=": LESS | EQUAL,
  ">": GREATER,
  ">=": GREATER | EQUAL,
};

/** After `run`, `met` has a byte for each row: 1 if it meets the condition. */
export interface Test {
  met: Address;
  run: Parser;
}

/** Whether a kernel, run on one cell, found nothing bad in it. */
function accepts(read: () => void): boolean {
  clearVerdicts();
  read();
  const isSound = Boolean(kernel.allKept(1));
  clearVerdicts();
  return isSound;
}

function orderTest(
  rows: Rows,
  { field, operator, operand }: Condition,
  accepted: number,
  met: Address,
  zone: TimeZone,
): Parser {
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
      bytes[met + row] = accepted & (time < bound ? LESS : time > bound ? GREATER : time === bound ? EQUAL : 0) ? 1 : 0;
    }
    return isWhole;
  };
}

export function createTest(rows: Rows, condition: Condition, zone: TimeZone): Test {
  const { operator, operand } = condition;
  const column = rows.field(condition.field);
  const met = allocate(BATCH_ROWS);
  if (operator === "~" || operator === "!~") {
    const regex = compileRegex("--where", operand);
    const run = () => {
      columnTexts(column, rows.count).forEach(
        (text, row) => (bytes[met + row] = Number(regex.test(text) === (operator === "~"))),
      );
      return true;
    };
    return { met, run };
  }
  if (operator !== "=" && operator !== "!=")
    return { met, run: orderTest(rows, condition, ACCEPTED[operator], met, zone) };
  const [start, length] = allocateBytes(operand);
  const run = () => {
    kernel.compareCells(column, rows.count, start, length, ACCEPTED[operator], met);
    return true;
  };
  return { met, run };
}
