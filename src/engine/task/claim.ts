// A map task claims its splits one at a time from the front, and the coordinator takes some from the back for a
// worker that has nothing to do. Both change one shared number, the claimed count above the end, atomically.

export const MAX_TASK_SPLITS = 0x7fff;

export function createClaim(splitCount: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4)).fill(splitCount);
}

export function readClaim(claim: Int32Array): { claimed: number; end: number } {
  const both = Atomics.load(claim, 0);
  return { claimed: both >> 16, end: both & 0xffff };
}

/** Each attempt claims from split 0 again. */
export function claimSplit(claim: Int32Array, index: number): boolean {
  for (;;) {
    const both = Atomics.load(claim, 0);
    if (index >= (both & 0xffff)) return false;
    if (Atomics.compareExchange(claim, 0, both, ((index + 1) << 16) | (both & 0xffff)) === both) return true;
  }
}

/** Makes the task end before split `end`, unless it has got there already. */
export function shortenClaim(claim: Int32Array, end: number): boolean {
  const both = Atomics.load(claim, 0);
  return both >> 16 <= end && Atomics.compareExchange(claim, 0, both, (both & ~0xffff) | end) === both;
}
