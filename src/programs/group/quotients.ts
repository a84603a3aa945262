// The cells that divide one state by another. `assembly/group-cells.ts` writes those of the usual groups. These serve
// the other groups and output styles, with exact arithmetic where doubles won't do.
import { deviationValue, meanValue } from "../../encoding/decimal.ts";
import { DEVIATION, MEAN, SHARE } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Cell } from "../../query/aggregates.ts";
import type { CountState, DecimalState, SquaresState } from "./states.ts";

/** A number beyond the doubles is text. */
function writeValue(out: RowWriter, value: number | string): void {
  if (typeof value === "number") out.double(value);
  else out.literal(value);
}

export function shareCell(met: CountState, all: CountState): Cell {
  return {
    write: (out) => (all.value > 0 ? out.double(met.value / all.value) : out.missing()),
    forKernel: () => ({ kind: SHARE, offset: met.offset, countOffset: all.offset }),
  };
}

export function meanCell(total: DecimalState, count: CountState): Cell {
  return {
    write(out) {
      if (count.value === 0) return out.missing();
      const quick = total.isWide ? NaN : kernel.quickMean(total.address, count.value);
      writeValue(out, Number.isNaN(quick) ? meanValue(total.exact, count.value) : quick);
    },
    forKernel: () => ({ kind: MEAN, offset: total.offset, countOffset: count.offset }),
  };
}

export function deviationCell(total: DecimalState, squares: SquaresState, count: CountState): Cell {
  return {
    write(out) {
      if (count.value <= 1) return out.missing();
      const isWide = total.isWide || squares.isWide;
      const quick = isWide ? NaN : kernel.quickDeviation(total.address, squares.address, count.value);
      writeValue(out, Number.isNaN(quick) ? deviationValue(total.exact, squares.exact, count.value) : quick);
    },
    forKernel: () => ({
      kind: DEVIATION,
      offset: total.offset,
      countOffset: count.offset,
      squaresOffset: squares.offset,
    }),
  };
}
