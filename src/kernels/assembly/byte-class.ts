// A class of bytes as data, and the search for the end of a run of its members.
import { mask64 } from "./bits";
import { VECTOR_BYTES } from "./bytes";

/** The bytes beyond ASCII are all members, or none is. A run therefore never ends inside a character. */
@unmanaged
export class ByteClass {
  /** Sixteen bytes. An ASCII byte is listed if bit `byte >> 4` is set in entry `byte & 15`. */
  table: usize;
  /** The listed bytes are the only ones outside the class. Otherwise they are its only members. */
  isInverted: u32;
  /** The class is all but `firstStop` and `secondStop`, which may be equal. That allows a faster search. */
  hasTwoStops: u32;
  firstStop: u32;
  secondStop: u32;
}

/** For each high nibble, its bit in a table's entry. */
export const NIBBLE_BITS: usize = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16);

/** How many lanes come before the first that is set. */
// @inline
export function lanesBefore(hits: v128): u32 {
  if (!FOR_ARM) return ctz(i8x16.bitmask(hits) | (1 << VECTOR_BYTES));
  const front = u32(ctz(i64x2.extract_lane(hits, 0)));
  // The back half counts only if the front has no hit, which is when `front` is 64.
  return (front + u32(ctz(i64x2.extract_lane(hits, 1))) * (front >> 6)) >> 3;
}

/** All ones for an inverted class, else zeros. */
// @inline
export function inversionOf(members: ByteClass): v128 {
  return i8x16.splat(-i8(members.isInverted));
}

/** All ones for each of the next 16 bytes that is no member. */
// @inline
function strangersAt(at: usize, table: v128, inversion: v128, nibbleBits: v128): v128 {
  const bytes = v128.load(at);
  const entries = i8x16.swizzle(table, v128.and(bytes, i8x16.splat(15)));
  const listed = v128.and(entries, i8x16.swizzle(nibbleBits, i8x16.shr_u(bytes, 4)));
  return v128.xor(i8x16.eq(listed, i8x16.splat(0)), inversion);
}

/** How many of the next 16 bytes are members, up to the first that is none. */
// @inline
export function membersAt(at: usize, table: v128, inversion: v128, nibbleBits: v128): u32 {
  return lanesBefore(strangersAt(at, table, inversion, nibbleBits));
}

/** All ones for each of the next 16 bytes that is a member. */
// @inline
export function memberLanes(at: usize, members: ByteClass): v128 {
  return v128.not(strangersAt(at, v128.load(members.table), inversionOf(members), v128.load(NIBBLE_BITS)));
}

// @inline
export function isMember(byte: u32, members: ByteClass): bool {
  return ((u32(load<u8>(members.table + (byte & 15))) >> (byte >> 4)) & 1) != members.isInverted;
}

// @inline
function stopsIn(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

/** How many of the next `width` bytes come before a stop. */
// @inline
export function bytesBeforeStop(at: usize, width: u32, first: v128, second: v128): u32 {
  const a = stopsIn(v128.load(at), first, second);
  if (width == VECTOR_BYTES) return lanesBefore(a);
  const b = stopsIn(v128.load(at, 16), first, second);
  const c = stopsIn(v128.load(at, 32), first, second);
  return u32(ctz(mask64(a, b, c, stopsIn(v128.load(at, 48), first, second))));
}

/** The first byte from `at` on that is no member, or `end`. */
export function endOfRun(at: usize, end: usize, members: ByteClass): usize {
  const table = v128.load(members.table);
  let passed: u32;
  do at += passed = membersAt(at, table, inversionOf(members), v128.load(NIBBLE_BITS));
  while (passed == VECTOR_BYTES && at < end);
  return min(at, end);
}

/** Has a byte other than 0 for each that is out of its range. */
// @inline
export function outOfRange(bytes: v128, lowest: v128, spread: v128): v128 {
  return i8x16.sub_sat_u(i8x16.sub(bytes, lowest), spread);
}

/**
 * For each 16 places, `ranges` has three vectors: the lowest bytes, the highest less the lowest, and the bits that are
 * set in a byte before it is compared.
 */
// @inline
export function areInRanges(at: usize, end: usize, ranges: usize): bool {
  do {
    const folded = v128.or(v128.load(at), v128.load(ranges, 2 * VECTOR_BYTES));
    if (v128.any_true(outOfRange(folded, v128.load(ranges), v128.load(ranges, VECTOR_BYTES)))) return false;
    at += VECTOR_BYTES;
    ranges += 3 * VECTOR_BYTES;
  } while (at < end);
  return true;
}
