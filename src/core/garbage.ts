// V8 lets dead strings pile up far beyond the memory cap before it collects them, so a thread that may have made large
// ones, or very many, asks for a collection itself.
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { sum } from "./sum.ts";
import { MIB } from "./units.ts";

/** The strings of a shorter record die in the young generation, which has a fixed size. */
const LONG_RECORD_BYTES = MIB / 2;
const TOLERATED_BYTES = 4 * MIB;
/** A collection takes time for all that is alive, so a job that holds much may have more garbage. */
const TOLERATED_SHARE = 1 / 4;

let collect: (() => void) | undefined;
/** As of the last collection. */
let live: { heapBytes: number; externalBytes: number } | undefined;

/** The flag gives each new context a function `gc`. Another thread may clear the flag in between. */
function collector(): () => void {
  let found: (() => void) | undefined = globalThis.gc;
  while (!found) {
    setFlagsFromString("--expose-gc");
    found = runInNewContext("globalThis.gc");
    setFlagsFromString("--no-expose-gc");
  }
  return found;
}

function measure(): NonNullable<typeof live> {
  const spaces = getHeapSpaceStatistics().filter((space) => space.space_name !== "new_space");
  return {
    heapBytes: sum(spaces, (space) => space.space_used_size),
    externalBytes: getHeapStatistics().external_memory,
  };
}

/** For when a record of so many bytes is done with. It costs next to nothing unless strings were made of a long one. */
export function dropGarbageOf(recordBytes: number): void {
  if (recordBytes >= LONG_RECORD_BYTES) dropGarbage();
}

/** Collects, unless the heap has hardly grown since the last time. */
export function dropGarbage(): void {
  if (live) {
    const { heapBytes, externalBytes } = measure();
    const grownBytes = heapBytes - live.heapBytes + externalBytes - live.externalBytes;
    if (grownBytes < Math.max(TOLERATED_BYTES, live.heapBytes * TOLERATED_SHARE)) return;
  }
  (collect ??= collector())();
  live = measure();
}
