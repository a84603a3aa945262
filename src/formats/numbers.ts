// Reads a field's cells as numbers, however they are written.
import { BadRecordError } from "../core/errors.ts";
import { excerpt } from "../core/wording.ts";
import { cellBytes, cellText, constantColumn } from "../kernels/columns.ts";
import { AMBIGUOUS, type Column, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { decimalMarkOf } from "./decimal-mark.ts";
import { keepsPlainNumbers, NumberRewriter, unitOf } from "./notation.ts";
import { AMBIGUITY, numberFault, ROUNDED } from "./number-faults.ts";
import { allocateDoubles, type Doubles, fieldParser, type Ordered, type Parser } from "./parser.ts";
import { acceptsCell, clearVerdicts, judge, type Rows } from "./rows.ts";

/**
 * `read` runs one of the kernels that judge what is no number. It gets a column of numbers as those kernels read them,
 * with an empty cell for a missing value. `cells` may be a copy of the field's column with some cells left empty.
 */
export function numberParser(
  rows: Rows,
  field: string,
  read: (numbers: Column) => void,
  cells = rows.field(field),
): Parser {
  const currentMark = decimalMarkOf(rows, field);
  const rewriter = new NumberRewriter(rows, field);
  // Where both ways give the same numbers, a batch is first tried in the way that the last one needed.
  let wasRewritten = false;
  const readWritten = (written: Column) => {
    const mark = currentMark();
    if (!wasRewritten && keepsPlainNumbers(mark)) {
      read(written);
      if (kernel.allKept(rows.count)) return;
      clearVerdicts();
    }
    wasRewritten = rewriter.rewrite(written, mark);
    // To leave these out as bad records would drop just the large values of a sound column.
    if (mark.doubtful && bytes.subarray(VERDICTS, VERDICTS + rows.count).includes(AMBIGUOUS))
      throw new BadRecordError(`${rows.file}: ${field} has "${excerpt(mark.doubtful)}", which is ${AMBIGUITY}`);
    read(rewriter.plain);
  };
  return fieldParser(rows, field, cells, readWritten, (text, verdict) =>
    numberFault(text, verdict, { field, mark: currentMark(), unit: unitOf(rows.spec, field) }),
  );
}

export const WHOLE_NUMBER = /^\s*[+-]?\d+\s*$/;

function isRoundedInteger(text: string, value: number): boolean {
  return WHOLE_NUMBER.test(text) && (!Number.isFinite(value) || BigInt(value) !== BigInt(text));
}

/** Reads each number as the nearest double, into an array in kernel memory. Returns whether any needed JavaScript. */
export function readDoubles(numbers: Column, count: number, values: Float64Array): boolean {
  kernel.parseDoubles(numbers, count, values.byteOffset);
  let hasLarge = false;
  for (let row = 0; row < count; row++) {
    if (!(Math.abs(values[row]) > Number.MAX_SAFE_INTEGER)) continue;
    values[row] = Number(cellText(numbers, row));
    hasLarge = true;
  }
  return hasLarge;
}

/** Each number as the nearest double. With `exactIntegers`, an integer that this would round is a bad record. */
export function numberField(rows: Rows, field: string, cells = rows.field(field), exactIntegers = false): Doubles {
  const [, values] = allocateDoubles();
  const read = (numbers: Column) => {
    if (!readDoubles(numbers, rows.count, values) || !exactIntegers) return;
    for (let row = 0; row < rows.count; row++)
      if (Math.abs(values[row]) > Number.MAX_SAFE_INTEGER && isRoundedInteger(cellText(numbers, row), values[row]))
        judge(row, ROUNDED);
  };
  return { values, parse: numberParser(rows, field, read, cells) };
}

/** The numbers in a form whose byte order is their order. A missing one is an empty cell. */
export function orderedNumbers(rows: Rows, field: string, cells = rows.field(field)): Ordered {
  const column = allocateColumn();
  const read = (numbers: Column) => kernel.orderNumbers(numbers, rows.count, column, false);
  return { column, parse: numberParser(rows, field, read, cells) };
}

/** A number that the user wrote in an option, in the same form. Nothing if it is none. */
export function orderedNumberOf(text: string): Buffer | undefined {
  const ordered = allocateColumn();
  const isNumber = text.trim() && acceptsCell(() => kernel.orderNumbers(constantColumn(text), 1, ordered, false));
  return isNumber ? Buffer.from(cellBytes(ordered, 0)) : undefined;
}
