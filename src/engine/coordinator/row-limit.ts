// Ends a streamed step at its last wanted row, with the same counts and errors however the input was cut.
//
// A task is told how many rows are still wanted when it is planned, and stops at the record that gives the last of
// them. It has then read part of a batch too much, so it is done again on splits that end at that record.
import type { Split } from "../../input/input.ts";
import type { Failed, MapResult, MapTask, RecordPosition } from "../task/task.ts";

/**
 * Whether a task may have read past the step's last row without knowing it, because tasks before it have written rows
 * since it was told its `limit`. It must then be done again with the true number.
 */
export function mayHaveOverrun(limit: number | undefined, wantedRows: number, result: MapResult | Failed): boolean {
  if (limit === undefined || limit === wantedRows) return false;
  return "failure" in result || result.counters.mapOutputRecords >= wantedRows;
}

/** A batch that fails as a whole may do so for a record past the limit. Its records are then tried one by one. */
export function doubtfulBatch({ limit, singlyFrom }: MapTask, result: MapResult | Failed): RecordPosition | undefined {
  return limit !== undefined && !singlyFrom && "failure" in result ? result.batchAt : undefined;
}

/** The splits that own the records up to and including the one at this position. */
export function splitsUpTo(splits: Split[], { inputIndex, offset }: RecordPosition): Split[] {
  const last = splits.findIndex(({ input, end }) => input.index === inputIndex && offset <= end);
  return [...splits.slice(0, last), { ...splits[last], end: offset }];
}
