// Parquet's encoding of small numbers: a run of one value is a count and that value, and all others are packed as bits.

/** Values are packed this many at a time, which makes whole bytes at any width. */
export const PACKED_GROUP: u32 = 8;
const GROUP_BYTES: u32 = PACKED_GROUP * 4;

/** Seven bits to a byte, from the lowest up. Returns the end. */
export function writeVarint(to: usize, value: u32): usize {
  for (; value >= 0x80; value >>= 7) store<u8>(to++, value | 0x80);
  store<u8>(to, value);
  return to + 1;
}

// @inline
function isOneValue(group: usize): bool {
  const first = v128.load32_splat(group);
  return !v128.any_true(v128.or(v128.xor(v128.load(group), first), v128.xor(v128.load(group, 16), first)));
}

// @inline
function fourPacked(at: usize, width: u64): u64 {
  const low = u64(load<u32>(at)) | (u64(load<u32>(at, 4)) << width);
  const high = u64(load<u32>(at, 8)) | (u64(load<u32>(at, 12)) << width);
  return low | (high << (2 * width));
}

function writePacked(to: usize, from: usize, end: usize, width: u32): usize {
  to = writeVarint(to, (u32((end - from) / GROUP_BYTES) << 1) | 1);
  const halfBits = u64(4 * width);
  for (; from < end; from += GROUP_BYTES, to += width) {
    const high = fourPacked(from + 16, width);
    // Two shifts, since one by 64 would do nothing.
    store<u64>(to, fourPacked(from, width) | ((high << (halfBits - 1)) << 1));
    store<u64>(to, high >> (64 - halfBits), 8);
  }
  return to;
}

/**
 * Writes `count` words of 1 to 16 bits each, and returns the end. It clears the rest of their last group, and may
 * write 16 bytes past the end.
 */
export function writeRuns(to: usize, values: usize, count: u32, width: u32): usize {
  const end = values + (count << 2);
  memory.fill(end, 0, (values - end) & (GROUP_BYTES - 1));
  while (values < end) {
    const first = values;
    if (isOneValue(first)) {
      while (values < end && isOneValue(values) && load<u32>(values) == load<u32>(first)) values += GROUP_BYTES;
      to = writeVarint(to, u32((min(values, end) - first) >> 2) << 1);
      store<u16>(to, load<u32>(first));
      to += (width + 7) >> 3;
    } else {
      while (values < end && !isOneValue(values)) values += GROUP_BYTES;
      to = writePacked(to, first, values, width);
    }
  }
  return to;
}
