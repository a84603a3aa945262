import { cellStart } from "../kernels/columns.ts";
import { view } from "../kernels/kernel.ts";
import type { RowWriter } from "../output/row-writer.ts";
import type { Pairs } from "../shuffle/pairs.ts";

/** Reduces pairs whose values begin with a count to a row for each key: what `writeFirst` makes of its first pair, and the total. */
export function writeCounted(pairs: Pairs, out: RowWriter, writeFirst: (row: number) => void): void {
  let total = 0;
  const endRow = () => {
    out.count(total);
    out.endRow();
    total = 0;
  };
  for (let count; (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      if (!pairs.repeatsKey(row)) {
        if (total > 0) endRow();
        writeFirst(row);
      }
      total += view.getFloat64(cellStart(pairs.values, row), true);
    }
  }
  if (total > 0) endRow();
}
