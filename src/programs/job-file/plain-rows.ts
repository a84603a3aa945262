// Writes the groups whose keys and values none of the job's code will see, without making strings of the keys.
import { COUNT_CELL, JobRows, MAX_CELL, MEAN_CELL, MIN_CELL, SUM_CELL } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateBytes } from "../../kernels/memory.ts";
import { allocateStruct } from "../../kernels/structs.ts";
import { endPair, takesKeyBytes } from "../../output/pair-writer.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { Aggregation } from "./aggregation.ts";
import type { Groups, TakeGroups } from "./groups.ts";

const CELLS: Record<string, number> = {
  count: COUNT_CELL,
  sum: SUM_CELL,
  mean: MEAN_CELL,
  min: MIN_CELL,
  max: MAX_CELL,
};

export function copyGroup(groups: Groups, aggregation: Aggregation | undefined, row: RowWriter): void {
  if (aggregation) {
    row.bytes(groups.keyStart, groups.keyLength);
    return endPair(row, groups.aggregate(aggregation));
  }
  while (groups.nextPair()) {
    row.bytes(groups.keyStart, groups.keyLength);
    endPair(row, groups.value());
  }
}

/** Lets the kernel write as many groups in a row as it can. Nothing if it could write none of this job's. */
export function groupPacker(
  pairs: Pairs,
  aggregation: Aggregation | undefined,
  out: RowWriter,
): TakeGroups | undefined {
  const kinds = !aggregation || aggregation.isFirst ? [] : aggregation.cellKinds;
  if (!kinds?.every((kind) => kind in CELLS)) return undefined;
  const { keys, values, shared } = pairs;
  const [cells, cellCount] = allocateBytes(Uint8Array.from(kinds, (kind) => CELLS[kind]));
  const style = { keepsRepeats: !aggregation, hasEscapes: out.style !== "text" };
  const rows = allocateStruct(JobRows, { keys, values, shared, cells, cellCount, ...style });
  return (first, count) => {
    let end = first;
    if (takesKeyBytes(out))
      out.packed((to, limit) => {
        end = kernel.packJobRows(to, limit, rows, first, count);
        return aggregation ? pairs.keysBetween(first, end) : end - first;
      });
    return end;
  };
}
