// A map task claims its splits one at a time from the front, and the coordinator takes some from the back for a
// worker that has nothing to do. Both change one shared number, the claimed count above the end, atomically.

export const MAX_TASK_SPLITS = 0x7fff;

const SPLITS = 0;
/** How long the task's setup took, or NOT_SET_UP; and the low bits of the clock when it ended. */
const SETUP_MS = 1;
const SET_UP_AT_MS = 2;
const CELLS = 3;
const NOT_SET_UP = -1;

export function createClaim(splitCount: number): Int32Array {
  const claim = new Int32Array(new SharedArrayBuffer(CELLS * Int32Array.BYTES_PER_ELEMENT));
  claim[SPLITS] = splitCount;
  claim[SETUP_MS] = NOT_SET_UP;
  return claim;
}

export function readClaim(claim: Int32Array): { claimed: number; end: number } {
  const both = Atomics.load(claim, SPLITS);
  return { claimed: both >> 16, end: both & 0xffff };
}

/** Claims all splits up to this one. Each attempt claims from split 0 again. */
export function claimSplit(claim: Int32Array, index: number): boolean {
  for (;;) {
    const both = Atomics.load(claim, SPLITS);
    if (index >= (both & 0xffff)) return false;
    if (index > 0 && index < both >> 16) return true;
    if (Atomics.compareExchange(claim, SPLITS, both, ((index + 1) << 16) | (both & 0xffff)) === both) return true;
  }
}

/** Makes the task end before split `end`, unless it has got there already. */
export function shortenClaim(claim: Int32Array, end: number): boolean {
  const both = Atomics.load(claim, SPLITS);
  return both >> 16 <= end && Atomics.compareExchange(claim, SPLITS, both, (both & ~0xffff) | end) === both;
}

/** The task says that it now begins on its records. */
export function endSetup(claim: Int32Array, setupMs: number): void {
  Atomics.store(claim, SET_UP_AT_MS, Date.now());
  Atomics.store(claim, SETUP_MS, setupMs);
}

/** How long the task's setup took, and how long it has worked on records since. Both are 0 until the setup has ended. */
export function readPace(claim: Int32Array): { setupMs: number; elapsedMs: number } {
  const setupMs = Atomics.load(claim, SETUP_MS);
  if (setupMs === NOT_SET_UP) return { setupMs: 0, elapsedMs: 0 };
  return { setupMs, elapsedMs: (Date.now() - Atomics.load(claim, SET_UP_AT_MS)) | 0 };
}
