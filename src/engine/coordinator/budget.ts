// Divides the memory cap. Every large allocation in the engine takes its size from here.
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

export interface Budget {
  workers: number;
  /** For each worker: its kernel memory, V8's young generation, and the limit of the heap that a job's code fills. */
  kernelBytes: number;
  youngBytes: number;
  heapBytes: number;
  /** The buffers in which tasks hand their output to the coordinator. */
  bufferCount: number;
  bufferBytes: number;
}

export function divideMemory(capBytes: number, wantedWorkers: number, planningBytes = 0): Budget {
  const usable = capBytes - COORDINATOR_BYTES - planningBytes;
  const workers = clamp(Math.floor(usable / LEAST_SHARE_BYTES), 1, wantedWorkers);
  const share = usable / workers;
  const youngBytes = clamp(share / 12, 6 * MIB, 48 * MIB);
  const bufferCount = workers + SPARE_BUFFERS;
  const bufferBytes = Math.floor(Math.min(share / 20, 24 * MIB));
  // Garbage grows with the young generation, since more of it outlives a collection.
  const heapReserve = THREAD_BYTES + 1.5 * youngBytes;
  const kernelBytes = Math.floor(
    Math.min(share - heapReserve - (bufferCount * bufferBytes) / workers, MAX_KERNEL_BYTES),
  );
  return {
    workers,
    kernelBytes,
    youngBytes,
    heapBytes: Math.max(capBytes / workers, 128 * MIB),
    bufferCount,
    bufferBytes,
  };
}

/** A streamed step has twice the buffers, of half the size, so that no worker waits while a task's output is written. */
export function streamBuffers({ bufferCount, bufferBytes }: Budget): [count: number, bufferBytes: number] {
  return [2 * bufferCount, bufferBytes / 2];
}

/** A worker's heap sizes, as Node takes them. */
export function resourceLimitsOf({ youngBytes, heapBytes }: Pick<Budget, "youngBytes" | "heapBytes">): ResourceLimits {
  return { maxYoungGenerationSizeMb: youngBytes / MIB, maxOldGenerationSizeMb: heapBytes / MIB };
}
