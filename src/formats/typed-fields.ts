// Reads a field's cells as numbers or times, and words the bad records that this finds.
import { excerpt } from "../core/wording.ts";
import { cellText } from "../kernels/columns.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { bytes, doubles, kernel } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, DOUBLE_BYTES } from "../kernels/memory.ts";
import type { Rows } from "./rows.ts";
import type { TimeZone } from "./time-zone.ts";

/** Fills an array of its own from the batch. Returns false if that took bad rows out, which outdates the array. */
export type Parser = () => boolean;

/** Runs all parsers until they have read the same rows. */
export function parseAll(parsers: readonly Parser[]): void {
  while (!parsers.every((parse) => parse()));
}

function parser(rows: Rows, field: string, read: (column: Column) => void, fault: (text: string) => string): Parser {
  const column = rows.field(field);
  const reason = (row: number) => {
    const text = cellText(column, row);
    return `${field} is "${excerpt(text)}", which is ${fault(text)}`;
  };
  return () => {
    read(column);
    return !rows.settle(reason);
  };
}

/** `read` runs one of the kernels that judge what is no number. */
export function numberParser(rows: Rows, field: string, read: (column: Column) => void): Parser {
  return parser(rows, field, read, (text) =>
    /\d,\d/.test(text) ? "no number: a comma could mark decimals or thousands, so write 1234.5" : "no number",
  );
}

export interface Doubles {
  values: Float64Array;
  parse: Parser;
}

function allocateDoubles(): [Address, Float64Array] {
  const address = allocate(DOUBLE_BYTES * BATCH_ROWS);
  return [address, doubles.subarray(address / DOUBLE_BYTES, address / DOUBLE_BYTES + BATCH_ROWS)];
}

/** A missing value is NaN. */
export function numberField(rows: Rows, field: string): Doubles {
  const [address, values] = allocateDoubles();
  const parse = numberParser(rows, field, (column) => {
    kernel.parseDoubles(column, rows.count, address);
    for (let row = 0; row < rows.count; row++)
      if (values[row] === Infinity) values[row] = Number(cellText(column, row));
  });
  return { values, parse };
}

/** Spreadsheets number the days from 1982 to 2064 like this. */
const SPREADSHEET_DAY = /^[345]\d{4}(\.\d+)?$/;

/** Epoch milliseconds. A missing value is NaN. */
export function timeField(rows: Rows, field: string, zone: TimeZone): Doubles {
  const [address, values] = allocateDoubles();
  const local = allocate(BATCH_ROWS);
  let isFirst = true;
  const read = (column: Column) => {
    kernel.parseTimes(column, rows.count, address, local);
    if (isFirst && rows.count > 0 && SPREADSHEET_DAY.test(cellText(column, 0))) {
      rows.notices.push(
        `${field} is read as seconds since 1970. If it holds a spreadsheet's day numbers, save them as dates such as 2024-03-01.`,
      );
    }
    isFirst &&= rows.count === 0;
    if (zone.isUtc) return;
    for (let row = 0; row < rows.count; row++) if (bytes[local + row]) values[row] = zone.instantOf(values[row]);
  };
  const parse = parser(rows, field, read, (text) =>
    /^\s*\d\d?[/.-]\d\d?[/.-]\d\d/.test(text)
      ? "no clear date: day and month are never guessed, so write the year first, as in 2024-03-01"
      : "no time (such as 2024-03-01T10:00:00Z, 01/Mar/2024:10:00:00 +0000, or epoch seconds or milliseconds)",
  );
  return { values, parse };
}
