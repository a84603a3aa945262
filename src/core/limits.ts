// The stated limits. docs/guarantees.md lists them for users. MAX_NESTING is in `kernels/exports.ts`: a kernel enforces it.
import { LimitError } from "./errors.ts";

export const MAX_REDUCERS = 10_000;
export const MAX_WORKERS = 1024;
export const MAX_PIVOT_COLUMNS = 1000;
/** From the first to the last of one key. */
export const MAX_FILLED_BUCKETS = 10_000_000;
export const MAX_COUNTERS = 10_000;
export const MAX_NAMED_OUTPUTS = 100;
export const MAX_COLUMNS = 65_536;
/** Of one key, on the heap. The array that `[...values]` grows has room for 104,638,348 at most. */
export const MAX_KEPT_VALUES = 104_600_000;
/** Of a bad record's text. As JSON it can take six times that, in several copies outside kernel memory. */
export const MAX_REJECT_BYTES = 262_144;

export function tooManyCounters(): LimitError {
  return new LimitError(
    `a job can have ${MAX_COUNTERS} counters at most\nTo count by something in the data, emit it as a key.`,
  );
}

export function tooManyNamedOutputs(): LimitError {
  return new LimitError(`a job can write ${MAX_NAMED_OUTPUTS} named outputs at most`);
}
