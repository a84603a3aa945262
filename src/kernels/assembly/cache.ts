// WebAssembly has no prefetch, so loads stand in for it. The fewer instructions there are between loads that miss
// the cache, the more of them overlap.

/** The loads end up here, or the compiler would drop them. */
const SINK: usize = memory.data(8, 8);
export const LINE_BYTES: u32 = 64;
export const MOST_WARMED: u32 = 384;

/** On Arm, a load across the border of two lines fetches both. On x86 few such loads can wait at a time. */
export const FETCHED_BYTES: u32 = FOR_ARM ? 2 * LINE_BYTES : LINE_BYTES;

/** Where to load so as to fetch FETCHED_BYTES, from the line of each of these addresses on. */
// @inline
export function fetchingAddresses(addresses: v128): v128 {
  return FOR_ARM ? v128.or(addresses, i32x4.splat(LINE_BYTES - 1)) : addresses;
}

// @inline
function touchTwo(addresses: u64): u32 {
  return load<u32>(usize(addresses)) ^ load<u32>(usize(addresses >> 32));
}

// @inline
function touchFour(addresses: v128): u32 {
  return touchTwo(i64x2.extract_lane(addresses, 0)) ^ touchTwo(i64x2.extract_lane(addresses, 1));
}

/** Fetches the first `bytes` at each address of a list, but for up to seven at its end. */
export function warm(list: usize, end: usize, bytes: u32): void {
  const last = min(bytes, MOST_WARMED) - 4;
  let warmed: u32 = 0;
  for (let line: u32 = 0; line < last + LINE_BYTES; line += LINE_BYTES) {
    const offset = i32x4.splat(min(line, last));
    for (let at = list; at + 32 <= end; at += 32) {
      warmed ^= touchFour(i32x4.add(v128.load(at), offset)) ^ touchFour(i32x4.add(v128.load(at, 16), offset));
    }
  }
  store<u32>(SINK, load<u32>(SINK) ^ warmed);
}
