import { cellLength, cellStart, setCell } from "../kernels/columns.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, allocateWords } from "../kernels/memory.ts";
import type { RowWriter } from "./row-writer.ts";

function columnOf(texts: readonly string[]): Column {
  const column = allocate(texts.length * Span.size);
  texts.forEach((text, row) => setCell(column, row, ...allocateBytes(text)));
  return column;
}

/** Returns a function that writes a batch as rows with a cell from each column. A kernel writes the usual rows. */
export function columnsWriter(out: RowWriter, columns: Column[]): (count: number) => void {
  const list = allocateWords(columns);
  const openers = out.openers ? columnOf(out.openers) : 0;
  return (count) => {
    let row = 0;
    const pack = (to: Address, limit: Address) => {
      const first = row;
      row = out.quotesCells
        ? kernel.packQuotedCells(to, limit, list, columns.length, openers, first, count)
        : kernel.packCells(to, limit, list, columns.length, out.style !== "text", first, count);
      return row - first;
    };
    for (; row < count; row++) {
      out.packed(pack);
      if (row === count) break;
      for (const column of columns) out.bytes(cellStart(column, row), cellLength(column, row));
      out.endRow();
    }
  };
}
