// Reads a field's cells as times, and words the bad records that this finds.
import { cellText, constantColumn, setCell } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import { allocateDoubles, type Doubles, fieldParser, type Ordered } from "./parser.ts";
import { acceptsCell, type Rows } from "./rows.ts";

/** Spreadsheets number the days from 1982 to 2064 like this. */
const SPREADSHEET_DAY = /^[345]\d{4}(\.\d+)?$/;

/** Epoch milliseconds. `cells` may be a copy of the field's column with some cells left empty. */
export function timeField(rows: Rows, field: string, cells = rows.field(field)): Doubles {
  const [address, values] = allocateDoubles();
  const local = allocate(BATCH_ROWS);
  let isFirst = true;
  const read = (stamps: Column) => {
    const { zone } = rows;
    kernel.parseTimes(stamps, rows.count, address, local);
    if (isFirst && rows.count > 0 && SPREADSHEET_DAY.test(cellText(cells, 0))) {
      rows.notices.push(
        `${field} is read as seconds since 1970. If it holds a spreadsheet's day numbers, save them as dates such as 2024-03-01.`,
      );
    }
    isFirst &&= rows.count === 0;
    if (zone.isUtc) return;
    for (let row = 0; row < rows.count; row++) if (bytes[local + row]) values[row] = zone.instantOf(values[row]);
  };
  const parse = fieldParser(rows, field, cells, read, (text) =>
    /^\s*\d\d?[/.-]\d\d?[/.-]\d\d/.test(text)
      ? "no clear date: day and month are never guessed, so write the year first, as in 2024-03-01"
      : "no time (such as 2024-03-01T10:00:00Z, 01/Mar/2024:10:00:00 +0000, or epoch seconds or milliseconds)",
  );
  return { values, parse };
}

/** The length of a time in the form whose byte order is the order in time. */
export const ORDERED_TIME_BYTES = 8;
/** Microseconds from this far before 1970 are positive. */
const TIME_BIAS = 2 ** 58;

function writeOrdered(at: number, epochMs: number): void {
  const microseconds = Math.round(epochMs * 1000);
  view.setUint32(at, Math.floor(microseconds / 2 ** 32) + TIME_BIAS / 2 ** 32);
  view.setUint32(at + 4, microseconds);
}

/** The times in a form whose byte order is their order. A missing one is an empty cell. */
export function orderedTimes(rows: Rows, field: string, cells = rows.field(field)): Ordered {
  const column = allocateColumn();
  const start = allocate(ORDERED_TIME_BYTES * BATCH_ROWS);
  const times = timeField(rows, field, cells);
  const parse = () => {
    if (!times.parse()) return false;
    for (let row = 0, at = start; row < rows.count; row++, at += ORDERED_TIME_BYTES) {
      writeOrdered(at, times.values[row]);
      setCell(column, row, at, Number.isNaN(times.values[row]) ? 0 : ORDERED_TIME_BYTES);
    }
    return true;
  };
  return { column, parse };
}

/** A time that the user wrote in an option, in the same form. Nothing if it is none. */
export function orderedTimeOf(text: string, { zone }: Rows): Buffer | undefined {
  const [address, values] = allocateDoubles();
  const local = allocate(1);
  if (!text.trim() || !acceptsCell(() => kernel.parseTimes(constantColumn(text), 1, address, local))) return undefined;
  writeOrdered(address, bytes[local] ? zone.instantOf(values[0]) : values[0]);
  return Buffer.from(bytes.subarray(address, address + ORDERED_TIME_BYTES));
}
