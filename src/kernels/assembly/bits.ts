// Comparison results as one bit for each byte, and those bits as addresses.
//
// Arm has no instruction for `bitmask`, and does better with shuffles. The build defines FOR_ARM.

/** Halves two comparison results: each byte takes the `low` bits of one neighbour, and the others of the next. */
// @inline
function joinNeighbours(a: v128, b: v128, low: u8): v128 {
  const even = i8x16.shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  const odd = i8x16.shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
  return v128.bitselect(even, odd, i8x16.splat(low));
}

// @inline
function joinPairs(front: v128, back: v128): u64 {
  const nibbles = joinNeighbours(front, back, 0x33);
  return i64x2.extract_lane(joinNeighbours(nibbles, nibbles, 0x0f), 0);
}

// @inline
export function mask32(a: v128, b: v128): u32 {
  if (!FOR_ARM) return i8x16.bitmask(a) | (i8x16.bitmask(b) << 16);
  const pairs = joinNeighbours(a, b, 0x55);
  return u32(joinPairs(pairs, pairs));
}

// @inline
export function mask64(a: v128, b: v128, c: v128, d: v128): u64 {
  if (!FOR_ARM) return u64(mask32(a, b)) | (u64(mask32(c, d)) << 32);
  return joinPairs(joinNeighbours(a, b, 0x55), joinNeighbours(c, d, 0x55));
}

// @inline
function listTwoBits(to: usize, windows: u64, bits: u64): u64 {
  const rest = bits & (bits - 1);
  store<u64>(to, windows + ctz(bits) + (ctz(rest) << 32));
  return rest & (rest - 1);
}

/**
 * Appends the address of each byte of a window whose bit is set, and returns the list's end. It writes twelve at a
 * time, past that end if need be, so that the loop's length is easy to predict.
 */
// @inline
export function listBits(list: usize, window: usize, bits: u64): usize {
  const end = list + usize(popcnt(bits)) * 4;
  const windows = u64(window) | (u64(window) << 32);
  do {
    bits = listTwoBits(list + 8, windows, listTwoBits(list, windows, bits));
    bits = listTwoBits(list + 24, windows, listTwoBits(list + 16, windows, bits));
    bits = listTwoBits(list + 40, windows, listTwoBits(list + 32, windows, bits));
    list += 48;
  } while (bits != 0);
  return end;
}

/** A load of 64 bits begins at a whole byte, so up to 7 lie before the place sought. Seven bytes' worth are sure. */
const SURE_BITS: u32 = 56;

/** The bits of a bitmap from `place` on, the first lowest. */
// @inline
export function bitsFrom(bitmap: usize, place: usize): u64 {
  return load<u64>(bitmap + (place >> 3)) >> (place & 7);
}

/** The place of the first bit from `place` on that is set. There must be one. */
// @inline
export function nextBit(bitmap: usize, place: usize): usize {
  let bits = bitsFrom(bitmap, place);
  if (bits == 0) {
    do bits = bitsFrom(bitmap, (place += SURE_BITS));
    while (bits == 0);
  }
  return place + usize(ctz(bits));
}
