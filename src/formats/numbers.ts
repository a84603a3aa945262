// Reads a field's cells as numbers, and words the bad records that this finds.
import { cellBytes, cellText, constantColumn } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { allocateDoubles, type Doubles, fieldParser, type Ordered, type Parser } from "./parser.ts";
import { acceptsCell, type Rows } from "./rows.ts";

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
  const fault = (text: string) =>
    /\d,\d/.test(text) ? "no number: a comma could mark decimals or thousands, so write 1234.5" : "no number";
  return fieldParser(rows, field, cells, read, fault);
}

export function numberField(rows: Rows, field: string, cells = rows.field(field)): Doubles {
  const [address, values] = allocateDoubles();
  const read = (numbers: Column) => {
    kernel.parseDoubles(numbers, rows.count, address);
    for (let row = 0; row < rows.count; row++)
      if (values[row] === Infinity) values[row] = Number(cellText(numbers, row));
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
