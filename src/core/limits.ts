// The stated limits. docs/guarantees.md lists them for users. MAX_NESTING is in `kernels/exports.ts`: a kernel enforces it.
import { LimitError } from "./errors.ts";

export const MAX_REDUCERS = 10_000;
export const MAX_WORKERS = 1024;
export const MAX_PIVOT_COLUMNS = 1000;
/** From the first to the last of one key. */
export const MAX_FILLED_BUCKETS = 10_000_000;
/** Of whole records that become the rows of a table. */
export const MAX_FOUND_FIELDS = 1000;
/** Of a chart over time: the points that it draws, and the series that it chooses from. */
export const MAX_CHART_POINTS = 250_000;
export const MAX_COUNTERS = 10_000;
/** Of one `iterate`. The statistics keep an entry for each step that has run. */
export const MAX_ROUNDS = 10_000;
/** In the statistics. A job with a tiny split size has more attempts than are worth keeping. */
export const MAX_LISTED_TASKS = 20_000;
export const MAX_NAMED_OUTPUTS = 100;
export const MAX_COLUMNS = 65_536;
/** Of one key, on the heap. The array that `[...values]` grows has room for 104,638,348 at most. */
export const MAX_KEPT_VALUES = 104_600_000;
/** Of a bad record's text. As JSON it can take six times that, in several copies outside kernel memory. */
export const MAX_REJECT_BYTES = 262_144;
/** Of compression within compression, and of archives within archives. */
export const MAX_LAYERS = 4;
/** The entries of all of a job's archives. Under a low memory cap there may be one for each `MEMORY_PER_ENTRY` bytes. */
export const MAX_ARCHIVE_ENTRIES = 250_000;
export const MEMORY_PER_ENTRY = 8192;
export const MAX_ENTRY_NAME_BYTES = 4096;
/** Scratch space for the members of compressed tar archives. What does not fit is unpacked again when its turn comes. */
export const MAX_UNPACKED_BYTES = 2 ** 31;
/** Of that, for members that could as well be streamed. It spares a small archive the second pass. */
export const MAX_UNSTREAMED_BYTES = 2 ** 27;
/** A smaller member is read sooner from scratch, along with its neighbours, than as a stream of its own. */
export const LEAST_STREAMED_BYTES = 2 ** 23;
/** One layer of gzip or zip can't reach this ratio, whatever it holds. */
const MAX_INFLATION = 2000;
const FREE_INFLATED_BYTES = 2 ** 32;

export function maxInflatedBytes(storedBytes: number): number {
  return FREE_INFLATED_BYTES + MAX_INFLATION * storedBytes;
}

/** A worker's scratch memory holds so many of its longest record. */
export const SCRATCH_COPIES = 4;

/** A worker lacks the memory for something. The user hears of it only if a worker with all the memory does too. */
export class ShortOfRoom extends LimitError {
  /** The length of the record that needs the room, or 0 if that is not known. */
  readonly recordBytes: number;

  constructor(what: string, recordBytes = 0, advice = "") {
    super(`${what} needs more memory than the cap allows\nRaise --memory.${advice}`);
    this.recordBytes = recordBytes;
  }
}

const UNPACK_ADVICE = "If you trust it, unpack it first, or pipe its text in.";

export function inflatesTooFar(name: string): LimitError {
  return new LimitError(`${name} unpacks to over ${MAX_INFLATION} times its size\n${UNPACK_ADVICE}`);
}

export function tooManyLayers(name: string): LimitError {
  return new LimitError(`${name} is packed more than ${MAX_LAYERS} times over\n${UNPACK_ADVICE}`);
}

/** V8 keeps the places that a match may go back to on a stack of 64 MiB. */
export function tooMuchBacktracking(pattern: string, characters: number): LimitError {
  return new LimitError(
    `the regular expression ${pattern} repeats too often in a text of ${characters} characters\n` +
      "Let it match less of the text, as with .{0,1000} in place of .*",
  );
}

export function tooManyCounters(): LimitError {
  return new LimitError(
    `a job can have ${MAX_COUNTERS} counters at most\nTo count by something in the data, emit it as a key.`,
  );
}

export function tooManyNamedOutputs(): LimitError {
  return new LimitError(`a job can write ${MAX_NAMED_OUTPUTS} named outputs at most`);
}
