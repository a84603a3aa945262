import type { Program } from "../../engine/task/program.ts";
import type { Rows } from "../../formats/rows.ts";
import { cellBytes, cellEnd, cellLength, cellStart, fixedColumn, joiner } from "../../kernels/columns.ts";
import { ACCEPTS_GREATER, type Column, Span } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import type { ArrangeSpec } from "./plan.ts";

/**
 * Returns a function that drops a batch's rows if `top` earlier rows of their part are known to be at least as large.
 * It remembers one row of each batch, which is enough to drop nearly all.
 */
function outrankedDropper(rows: Rows, ordered: Column, top: number): (part: number) => void {
  const met = allocate(BATCH_ROWS);
  let leaders: Buffer[] = [];
  let bound: Buffer | undefined;
  let leadersPart = 0;
  rows.track(ordered);
  return (part) => {
    if (part !== leadersPart) [leaders, bound, leadersPart] = [[], undefined, part];
    if (bound) {
      const start = kernel.borrowScratch(bound.length);
      bytes.set(bound, start);
      kernel.compareCells(ordered, rows.count, start, bound.length, ACCEPTS_GREATER, met);
      kernel.dropUnmet(met, rows.count);
      rows.settle();
    }
    if (rows.count === 0 || leaders.push(Buffer.from(cellBytes(ordered, 0))) < 2 * top) return;
    leaders = leaders.sort((a, b) => b.compare(a)).slice(0, top);
    bound = leaders[top - 1];
  };
}

export function load({ numeric, by }: ArrangeSpec): Program {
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
      const dropOutranked = by === "position" ? undefined : outrankedDropper(rows, ordered, by.top);
      const table = context.table("prefix");
      return {
        reader,
        map() {
          // Each input is one part of the step before.
          const part = reader.input!.index;
          if (by !== "position") kernel.orderNumbers(cells[by.cell], rows.count, ordered, false);
          dropOutranked?.(part);
          for (let row = 0; row < rows.count; row++) view.setUint16(partCells + 2 * row, part, true);
          table.append(keys(rows.count), values(rows.count), rows.count);
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const out = context.output();
      const cells = allocate(Span.size * keptCells);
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
