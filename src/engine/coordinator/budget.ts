// Divides the memory cap. Every large allocation in the engine takes its size from here.
//
// A job begins with as many workers as the cap allows. When a step or a record needs more than such a worker has, the
// cap is divided anew among fewer. So every limit is that of a single worker, whatever the number of cores.
import type { ResourceLimits } from "node:worker_threads";
import { clamp, GIB, MIB } from "../../core/units.ts";

/** Node itself, the coordinator's heap, and chunks of a stream in flight. Measured, like the next. */
const COORDINATOR_BYTES = 72 * MIB;
/** A thread's isolate, compiled code, old heap and chunks in flight. */
const THREAD_BYTES = 26 * MIB;
const LEAST_SHARE_BYTES = 84 * MIB;
/** Addresses must stay below 2 GiB. */
const MAX_KERNEL_BYTES = 1.75 * GIB;
const SPARE_BUFFERS = 1;
const MAX_BUFFERS_SHARE = 0.075;

/** A record lies in the input block, in scratch, in a batch and in the table: so many times in kernel memory. */
const KERNEL_COPIES = 10;
/** The room for its strings, in the same unit. */
const HEAP_COPIES = 2;
/** The first division leaves room for more, which a table uses well. A step may hold a quarter of it. */
const FIRST_KERNEL_COPIES = 16;
const FIRST_HELD_SHARE = 1 / 4;
/** Of a single worker's kernel memory. The rest holds `KERNEL_COPIES` of a record. */
const MAX_HELD_SHARE = 1 / 3;
/** A worker with room for shorter records has too small a table to be worth running. */
const LEAST_RECORD_BYTES = 2.5 * MIB;

/** What each worker has room for, or must have. */
export interface Room {
  /** The longest record. */
  recordBytes: number;
  /** See `Step.heldBytes`. */
  heldBytes: number;
}

export interface Budget extends Room {
  /** What is left of the cap for the workers and the buffers. */
  usableBytes: number;
  workers: number;
  /** For each worker: its kernel memory, V8's young generation, and the limit of the heap that a job's code fills. */
  kernelBytes: number;
  youngBytes: number;
  heapBytes: number;
  /** The buffers in which tasks hand their output to the coordinator. A later division leaves them as they are. */
  bufferCount: number;
  bufferBytes: number;
}

/** Garbage grows with the young generation, since more of it outlives a collection. */
function heapReserve(youngBytes: number): number {
  return THREAD_BYTES + 1.5 * youngBytes;
}

export function divideMemory(capBytes: number, wantedWorkers: number, planningBytes = 0): Budget {
  const usableBytes = capBytes - COORDINATOR_BYTES - planningBytes;
  const workers = clamp(Math.floor(usableBytes / LEAST_SHARE_BYTES), 1, wantedWorkers);
  const share = usableBytes / workers;
  const youngBytes = clamp(share / 12, 6 * MIB, 48 * MIB);
  const bufferCount = workers + SPARE_BUFFERS;
  const bufferBytes = Math.floor(Math.min(share / 20, 24 * MIB, (usableBytes * MAX_BUFFERS_SHARE) / bufferCount));
  const kernelBytes = Math.floor(
    Math.min(share - heapReserve(youngBytes) - (bufferCount * bufferBytes) / workers, MAX_KERNEL_BYTES),
  );
  return {
    usableBytes,
    workers,
    kernelBytes,
    youngBytes,
    heapBytes: Math.max(capBytes / workers, 128 * MIB),
    bufferCount,
    bufferBytes,
    recordBytes: Math.floor(kernelBytes / FIRST_KERNEL_COPIES),
    heldBytes: Math.floor(kernelBytes * FIRST_HELD_SHARE),
  };
}

/** Gives each of so many workers `heldBytes`, and room for records as long as can be. */
function divideForRoom(first: Budget, workers: number, heldBytes: number): Budget {
  const share = (first.usableBytes * (1 - MAX_BUFFERS_SHARE)) / workers;
  const youngBytes = clamp(share / 24, 6 * MIB, 12 * MIB);
  const free = share - heapReserve(youngBytes) - heldBytes;
  const working = Math.min((free * KERNEL_COPIES) / (KERNEL_COPIES + HEAP_COPIES), MAX_KERNEL_BYTES - heldBytes);
  return {
    ...first,
    workers,
    kernelBytes: Math.floor(heldBytes + working),
    youngBytes,
    heapBytes: (first.heapBytes * first.workers) / workers,
    recordBytes: Math.floor(working / KERNEL_COPIES),
    heldBytes,
  };
}

export function hasRoom(budget: Room, { recordBytes, heldBytes }: Room): boolean {
  return budget.recordBytes >= recordBytes && budget.heldBytes >= heldBytes;
}

/** The division with the most workers that have the needed room. If none has it, this is the one that comes closest. */
export function budgetFor(first: Budget, needed: Room): Budget {
  if (hasRoom(first, needed)) return first;
  for (let workers = first.workers; ; workers--) {
    const budget = divideForRoom(first, workers, needed.heldBytes);
    if (workers === 1 || budget.recordBytes >= Math.max(needed.recordBytes, LEAST_RECORD_BYTES)) return budget;
  }
}

/** See `Planning.workersHolding`. */
export function workersHolding(first: Budget, heldBytes: number): number {
  const alone = divideMemory(first.usableBytes + COORDINATOR_BYTES, 1);
  return heldBytes > alone.kernelBytes * MAX_HELD_SHARE ? 0 : budgetFor(first, { recordBytes: 0, heldBytes }).workers;
}

/** A streamed step has twice the buffers, of half the size, so that no worker waits while a task's output is written. */
export function streamBuffers({ bufferCount, bufferBytes }: Budget): [count: number, bufferBytes: number] {
  return [2 * bufferCount, bufferBytes / 2];
}

/** A worker's heap sizes, as Node takes them. */
export function resourceLimitsOf({ youngBytes, heapBytes }: Pick<Budget, "youngBytes" | "heapBytes">): ResourceLimits {
  return { maxYoungGenerationSizeMb: youngBytes / MIB, maxOldGenerationSizeMb: heapBytes / MIB };
}
