// The length before some bytes, where most are few: one byte, or from LONG on that byte and then the length as u32.

export const LONG: u32 = 255;
export const LONG_LENGTH_BYTES: u32 = 1 + sizeof<u32>();

/** Returns where the bytes go. */
// @inline
export function writeLength(to: usize, length: u32): usize {
  if (length < LONG) {
    store<u8>(to, length);
    return to + 1;
  }
  store<u8>(to, LONG);
  store<u32>(to, length, 1);
  return to + LONG_LENGTH_BYTES;
}

/** The bytes whose length is at `at`, as one word: their start in its low half, and their length in the high one. */
// @inline
export function bytesAfterLength(at: usize): u64 {
  const length = load<u8>(at);
  return length != LONG ? (u64(length) << 32) | (at + 1) : (u64(load<u32>(at, 1)) << 32) | (at + LONG_LENGTH_BYTES);
}
