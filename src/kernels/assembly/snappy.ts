// Compresses in Snappy's raw format: the length, and then literal bytes and copies of earlier ones.
import { commonPrefix, copy } from "./bytes";
import { writeVarint } from "./parquet-runs";

/** No copy reaches out of its block, so a place and a distance have two bytes each. */
const BLOCK_BYTES: u32 = 1 << 16;
const SLOT_BITS: u32 = 14;
export const SNAPPY_TABLE_BYTES: u32 = 2 << SLOT_BITS;
const HASH_FACTOR: u32 = 0x9e3779b1;
const SHORTEST_COPY: u32 = 4;
const LONGEST_COPY: u32 = 64;
/** A copy that is shorter and nearer than these takes two bytes, and any other three. */
const SHORT_COPY: u32 = 12;
const NEAR_COPY: u32 = 2048;
/** The low bits of a tag. Those of a literal are 0. */
const NEAR_TAG: u32 = 1;
const FAR_TAG: u32 = 2;
/** A tag holds a literal's length up to this. The next tag but one says that two bytes of length follow. */
const SHORT_LITERAL: u32 = 60;
/** The step grows by one with each 32 misses, so that noise is passed quickly. */
const MISS_BITS: u32 = 5;

// @inline
function writeLiteral(to: usize, from: usize, length: u32): usize {
  if (length <= SHORT_LITERAL) {
    store<u8>(to, (length - 1) << 2);
    return copy(to + u32(length > 0), from, length);
  }
  store<u32>(to, ((SHORT_LITERAL + 1) << 2) | ((length - 1) << 8));
  return copy(to + 3, from, length);
}

// @inline
function writeCopy(to: usize, distance: u32, length: u32): usize {
  const isNear = u32(length < SHORT_COPY) & u32(distance < NEAR_COPY);
  const near = NEAR_TAG | ((length - SHORTEST_COPY) << 2) | ((distance >> 8) << 5);
  store<u32>(to, select<u32>(near, FAR_TAG | ((length - 1) << 2), isNear) | (distance << 8));
  return to + 3 - isNear;
}

/** `table` has the last place in the block of each hash of four bytes. */
function compressBlock(to: usize, start: usize, end: usize, table: usize): usize {
  memory.fill(table, 0, SNAPPY_TABLE_BYTES);
  let written = start;
  let misses: u32 = 0;
  for (let at = start + 1; at + SHORTEST_COPY <= end;) {
    const word = load<u32>(at);
    const slot = table + (((word * HASH_FACTOR) >> (32 - SLOT_BITS)) << 1);
    const earlier = start + load<u16>(slot);
    store<u16>(slot, at - start);
    if (load<u32>(earlier) != word) {
      at += 1 + (misses++ >> MISS_BITS);
      continue;
    }
    const length = commonPrefix(at, earlier, min(LONGEST_COPY, u32(end - at)));
    to = writeCopy(writeLiteral(to, written, u32(at - written)), u32(at - earlier), length);
    written = at += length;
    misses = 0;
  }
  return writeLiteral(to, written, u32(end - written));
}

/** Returns the end. `to` needs room for `length` and a sixth more, and both need slack. */
export function compressSnappy(to: usize, from: usize, length: u32, table: usize): usize {
  to = writeVarint(to, length);
  for (const end = from + length; from < end; from += BLOCK_BYTES)
    to = compressBlock(to, from, min(end, from + BLOCK_BYTES), table);
  return to;
}
