import { cellEnd, cellLength, cellStart, fixedColumn, joiner } from "../kernels/columns.ts";
import { kernel, view } from "../kernels/kernel.ts";
import { allocate, allocateColumn } from "../kernels/memory.ts";
import type { Program } from "../task/program.ts";
import type { ReorderOptions } from "./reorder-step.ts";

export function load({ numeric, by }: ReorderOptions): Program {
  const first = by === "position" ? 1 : 0;
  const keptCells = numeric.length - first;
  return {
    createMapper(context) {
      const names = numeric.map((_, index) => String(index + 1));
      const reader = context.read(names, "none");
      const { rows } = reader;
      const cells = names.map((name) => rows.field(name));
      const [parts, partCells] = fixedColumn(2);
      const ordered = allocateColumn();
      const keys = joiner([
        { column: parts },
        by === "position" ? { column: cells[0] } : { column: ordered, delimited: true, descending: true },
      ]);
      const values = joiner(cells.slice(first).map((column) => ({ column, delimited: true })));
      const table = context.table("prefix");
      return {
        reader,
        map() {
          // Each input is one part of the step before.
          for (let row = 0; row < rows.count; row++) view.setUint16(partCells + 2 * row, reader.input!.index, true);
          if (by !== "position") kernel.orderNumbers(cells[by.cell], rows.count, ordered, false);
          table.append(keys(rows.count), values(rows.count), rows.count);
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const out = context.output();
      const cells = allocate(8 * keptCells);
      const most = by === "position" ? Infinity : by.top;
      for (let count; out.rowCount < most && (count = pairs.next()) > 0;) {
        for (let row = 0; row < count && out.rowCount < most; row++) {
          kernel.splitKey(cellStart(pairs.values, row), cellEnd(pairs.values, row), keptCells, cells);
          for (let cell = 0; cell < keptCells; cell++) {
            if (numeric[first + cell]) out.number(cellStart(cells, cell), cellLength(cells, cell));
            else out.bytes(cellStart(cells, cell), cellLength(cells, cell));
          }
          out.endRow();
        }
      }
    },
  };
}
