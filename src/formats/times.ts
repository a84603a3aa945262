// Reads a field's cells as times: as milliseconds, or in a form that keeps the nanoseconds and sorts as bytes.
import { cellBytes, constantColumn, setCellText } from "../kernels/columns.ts";
import { type Column, NOT_IN_THAT_YEAR, ORDERED_TIME_BYTES, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import { NewYear } from "./new-year.ts";
import { type Doubles, fieldParser, type Ordered, type Parser } from "./parser.ts";
import { acceptsCell, clearVerdicts, type Rows } from "./rows.ts";
import { timeFault } from "./time-faults.ts";
import { layoutsForOption } from "./time-layout.ts";
import { TimeReader } from "./time-reader.ts";
import { DAY_MS } from "./time-zone.ts";

export { ORDERED_TIME_BYTES };

/** `finish` runs on a batch that has only times and missing values. */
function timeParser(rows: Rows, field: string, cells: Column, reader: TimeReader, finish: () => void): Parser {
  const newYear = rows.spec.year === undefined ? undefined : new NewYear(rows, field, rows.spec.year);
  const read = (stamps: Column) => {
    const { spec, zone, top } = rows;
    // The extra day allows for a file that was written in another zone, or by a clock that runs ahead.
    const latestMs = top.modifiedMs + DAY_MS;
    const years = { year: spec.year, nextYearsMonths: newYear?.months, latestMs };
    reader.read(stamps, rows.count, { layout: spec.timeFormat, zone, ...years });
    newYear?.announce(reader.times);
  };
  const parse = fieldParser(rows, field, cells, read, (text, verdict) => timeFault(text, verdict, rows.spec));
  return () => {
    if (!parse()) return false;
    finish();
    return true;
  };
}

/** Epoch milliseconds, never rounded up. `cells` may be a copy of the field's column with some cells left empty. */
export function timeField(rows: Rows, field: string, cells = rows.field(field)): Doubles {
  const reader = new TimeReader();
  const finish = () => kernel.addFractions(reader.reading, rows.count);
  return { values: reader.times, parse: timeParser(rows, field, cells, reader, finish) };
}

/** The times in ORDERED_TIME_BYTES each, whose byte order is their order. A missing one is an empty cell. `seconds` has them as in `TimeReader.times`. */
export function orderedTimes(
  rows: Rows,
  field: string,
  cells = rows.field(field),
): Ordered & { seconds: Float64Array } {
  const reader = new TimeReader();
  const column = allocateColumn();
  const start = allocate(ORDERED_TIME_BYTES * BATCH_ROWS);
  const finish = () => kernel.orderTimes(reader.reading, rows.count, start, column);
  return { column, seconds: reader.times, parse: timeParser(rows, field, cells, reader, finish) };
}

/**
 * A time that the user wrote in an option, in the same form. Nothing if it is none. It has no file whose last change
 * could supply a year.
 */
export function orderedTimeOf(text: string, { zone, spec: { timeFormat, year } }: Rows): Buffer | undefined {
  const reader = new TimeReader();
  const cell = constantColumn(text);
  const fits = (layout?: string) => acceptsCell(() => reader.read(cell, 1, { layout, zone, year }));
  if (!text.trim() || !layoutsForOption(text, timeFormat).some(fits)) return undefined;
  kernel.orderTimes(reader.reading, 1, allocate(ORDERED_TIME_BYTES), cell);
  return Buffer.from(cellBytes(cell, 0));
}

/** Records for `peek` which year the stamps among these values get, if they have none. It runs outside of any batch. */
export function explainYears({ spec, zone, top }: Rows, values: Iterable<[field: string, text: string]>): void {
  const reader = new TimeReader();
  const cell = allocateColumn();
  for (const [field, text] of values) {
    setCellText(cell, 0, text);
    clearVerdicts();
    reader.read(cell, 1, { layout: spec.timeFormat, zone });
    if (bytes[VERDICTS] !== NOT_IN_THAT_YEAR) continue;
    const changed = new Date(top.modifiedMs).toISOString().replace(/\.\d+/, "");
    const rule = `the latest that puts it no more than a day after the last change, ${changed}; --year sets it`;
    top.explain(`${field} has no year, and gets ${spec.year === undefined ? rule : `${spec.year} from --year`}`);
  }
  clearVerdicts();
}
