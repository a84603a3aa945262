// Divides the memory cap. Every large allocation in the engine takes its size from here.
//
// A job begins with as many workers as the cap allows. When a step or a record needs more than such a worker has, the
// cap is divided anew among fewer. So every limit is that of a single worker, whatever the number of cores.
import type { ResourceLimits } from "node:worker_threads";
import { clamp, GIB, KIB, MIB } from "../../core/units.ts";

/** Node itself, the coordinator's heap, and chunks of a stream in flight. Measured, like the next. */
const COORDINATOR_BYTES = 72 * MIB;
/** A thread's isolate, compiled code, old heap and chunks in flight. */
const THREAD_BYTES = 26 * MIB;
/** A long list of inputs lies in scratch, but going through it makes the coordinator's heap grow, up to a point. */
const FREE_INPUTS = 8192;
const BYTES_PER_INPUT = 4 * KIB;
const MAX_LISTING_BYTES = 56 * MIB;
const LEAST_SHARE_BYTES = 84 * MIB;
/** Addresses must stay below 2 GiB. */
const MAX_KERNEL_BYTES = 1.75 * GIB;
const LEAST_HEAP_BYTES = 128 * MIB;
const SPARE_BUFFERS = 1;
const MAX_BUFFERS_SHARE = 0.075;

/** A record lies in the input block, in scratch, in a batch and in the table. A worker has so many times its length. */
const USUAL_COPIES = 16;
/**
 * A worker for long records has fewer. It fills its tables only so far, and no task uses all of its other buffers.
 * Pages that are never touched cost nothing, which leaves the memory for the strings that are made of a record.
 */
const LONG_COPIES = 12;
const LONG_TABLE_COPIES = 2;
/** Of kernel memory: what a step may hold without a new division, and what it may hold of a single worker's. */
const FIRST_HELD_SHARE = 1 / 4;
const MAX_HELD_SHARE = 1 / 3;
/** A worker with room for shorter records has too small a table to be worth running. */
const LEAST_RECORD_BYTES = 2 * MIB;

/** What each worker has room for, or must have. */
interface Room {
  /** The longest record. */
  recordBytes: number;
  /** See `Step.heldBytes`. */
  heldBytes: number;
}

export interface Budget extends Room {
  capBytes: number;
  /** What is left of the cap for the workers and the buffers. */
  usableBytes: number;
  workers: number;
  /** For each worker: its kernel memory, V8's young generation, and the limit of the heap that a job's code fills. */
  kernelBytes: number;
  youngBytes: number;
  heapBytes: number;
  /** If set, a table or a merge fills no more of the kernel memory than this. */
  tableBytes?: number;
  /** The buffers in which tasks hand their output to the coordinator. A later division leaves them as they are. */
  bufferCount: number;
  bufferBytes: number;
}

/** Garbage grows with the young generation, since more of it outlives a collection. */
function heapReserve(youngBytes: number): number {
  return THREAD_BYTES + 1.5 * youngBytes;
}

function heapLimit(capBytes: number, workers: number): number {
  return Math.max(capBytes / workers, LEAST_HEAP_BYTES);
}

/** What so many inputs take in the coordinator, beyond what it always has. */
export function listingBytes(inputCount: number): number {
  return clamp((inputCount - FREE_INPUTS) * BYTES_PER_INPUT, 0, MAX_LISTING_BYTES);
}

export function divideMemory(capBytes: number, wantedWorkers: number, planningBytes = 0): Budget {
  const usableBytes = capBytes - COORDINATOR_BYTES - planningBytes;
  const workers = clamp(Math.floor(usableBytes / LEAST_SHARE_BYTES), 1, wantedWorkers);
  const share = usableBytes / workers;
  // This leaves planning out, since a thread may be started before the job is known.
  const youngBytes = clamp((capBytes - COORDINATOR_BYTES) / workers / 12, 6 * MIB, 48 * MIB);
  const bufferCount = workers + SPARE_BUFFERS;
  const bufferBytes = Math.floor(Math.min(share / 20, 24 * MIB, (usableBytes * MAX_BUFFERS_SHARE) / bufferCount));
  const kernelBytes = Math.floor(
    Math.min(share - heapReserve(youngBytes) - (bufferCount * bufferBytes) / workers, MAX_KERNEL_BYTES),
  );
  return {
    capBytes,
    usableBytes,
    workers,
    kernelBytes,
    youngBytes,
    heapBytes: heapLimit(capBytes, workers),
    bufferCount,
    bufferBytes,
    recordBytes: Math.floor(kernelBytes / USUAL_COPIES),
    heldBytes: Math.floor(kernelBytes * FIRST_HELD_SHARE),
  };
}

/** Gives each of so many workers `heldBytes`, and the rest of its share to work with. */
function divideAgain(first: Budget, workers: number, heldBytes: number): Budget {
  const share = (first.usableBytes * (1 - MAX_BUFFERS_SHARE)) / workers;
  const youngBytes = clamp(share / 24, 6 * MIB, 12 * MIB);
  const kernelBytes = Math.floor(Math.min(share - heapReserve(youngBytes), MAX_KERNEL_BYTES));
  const recordBytes = Math.floor((kernelBytes - heldBytes) / USUAL_COPIES);
  const heapBytes = heapLimit(first.capBytes, workers);
  return { ...first, workers, kernelBytes, youngBytes, heapBytes, recordBytes, heldBytes };
}

export function divideForLongRecords(first: Budget, workers: number, heldBytes: number): Budget {
  const budget = divideAgain(first, workers, heldBytes);
  const recordBytes = Math.floor((budget.kernelBytes - heldBytes) / LONG_COPIES);
  return { ...budget, recordBytes, tableBytes: LONG_TABLE_COPIES * recordBytes };
}

/** The division with the most workers that have the needed room. If none has it, this is the one that comes closest. */
export function budgetFor(first: Budget, { recordBytes, heldBytes }: Room): Budget {
  if (first.recordBytes >= recordBytes && first.heldBytes >= heldBytes) return first;
  const divide = recordBytes > 0 ? divideForLongRecords : divideAgain;
  for (let workers = first.workers; ; workers--) {
    const budget = divide(first, workers, heldBytes);
    if (workers === 1 || budget.recordBytes >= Math.max(recordBytes, LEAST_RECORD_BYTES)) return budget;
  }
}

/** See `Planning.workersHolding`. */
export function workersHolding(first: Budget, heldBytes: number): number {
  const alone = divideMemory(first.usableBytes + COORDINATOR_BYTES, 1);
  return heldBytes > alone.kernelBytes * MAX_HELD_SHARE ? 0 : budgetFor(first, { recordBytes: 0, heldBytes }).workers;
}

/** A streamed step has twice the buffers, of half the size, so that no worker waits while a task's output is written. */
export function streamBuffers(
  { bufferCount, bufferBytes }: Budget,
  isOneOfSteps: boolean,
): [count: number, bufferBytes: number] {
  // Several steps share their buffers, so those must be of one size.
  return isOneOfSteps ? [bufferCount, bufferBytes] : [2 * bufferCount, bufferBytes / 2];
}

/**
 * A worker's heap sizes, as Node takes them. V8 aborts the whole process when one large allocation crosses a thread's
 * limit. Where all memory is the job's, that limit is set out of reach, and the pool watches the process instead.
 */
export function resourceLimitsOf(budget: Budget, ownsProcess = false): ResourceLimits {
  const { capBytes, workers, youngBytes, heapBytes } = budget;
  const oldBytes = ownsProcess ? 2 * (capBytes + heapBytes * workers) + GIB : heapBytes;
  return { maxYoungGenerationSizeMb: youngBytes / MIB, maxOldGenerationSizeMb: oldBytes / MIB };
}
