// Tells JSON records apart by their keys alone.
import { mask64 } from "./bits";
import { BACKSLASH, COLON, QUOTE, spanAt, WINDOW_BYTES } from "./bytes";
import { hashKey } from "./hash";
import { brackets, runningParity } from "./json-framing";

const MIX: u64 = 0x9e3779b97f4a7c15;
/** A double holds the other 52 bits exactly. */
const DROPPED_BITS = 12;

// @inline
function maskOf(window: usize, byte: u8): u64 {
  const wanted = i8x16.splat(byte);
  const a = i8x16.eq(v128.load(window), wanted);
  const b = i8x16.eq(v128.load(window, 16), wanted);
  return mask64(a, b, i8x16.eq(v128.load(window, 32), wanted), i8x16.eq(v128.load(window, 48), wanted));
}

// @inline
function maskOfBrackets(window: usize): u64 {
  const a = brackets(v128.load(window));
  const b = brackets(v128.load(window, 16));
  return mask64(a, b, brackets(v128.load(window, 32)), brackets(v128.load(window, 48)));
}

/** The place of the highest bit that is set, or `otherwise`. */
// @inline
function lastOf(window: usize, bits: u64, otherwise: usize): usize {
  return select<usize>(window + WINDOW_BYTES - 1 - usize(clz(bits)), otherwise, bits != 0);
}

// @inline
function hashOfRecord(start: usize, end: usize): u64 {
  let hash: u64 = 0;
  let inString: u64 = 0;
  let firstEscaped: u64 = 0;
  /** The quote that opened the last string of the earlier windows. */
  let opened = start;
  for (let window = start; window < end; window += WINDOW_BYTES) {
    let escaped = firstEscaped;
    firstEscaped = 0;
    for (let left = maskOf(window, BACKSLASH) & ~escaped; left != 0; left &= (left - 1) & ~escaped) {
      escaped |= (left & -left) << 1;
      firstEscaped = (left & -left) >> 63;
    }
    const quotes = maskOf(window, QUOTE) & ~escaped;
    inString = runningParity(quotes) ^ u64(i64(inString) >> 63);
    const openings = quotes & inString;
    let marks = (maskOf(window, COLON) | maskOfBrackets(window)) & ~inString;
    if (end - window < WINDOW_BYTES) marks &= (u64(1) << (end - window)) - 1;
    for (; marks != 0; marks &= marks - 1) {
      const mark = window + usize(ctz(marks));
      // A colon counts with the key before it, and a bracket by itself.
      const from = select<usize>(
        lastOf(window, openings & (marks ^ (marks - 1)), opened),
        mark,
        load<u8>(mark) == COLON,
      );
      hash = (rotl<u64>(hash, 23) + hashKey(from, u32(mark + 1 - from), 0)) * MIX;
    }
    opened = lastOf(window, openings, opened);
  }
  return hash;
}

/** Gives each valid record a double in `hashes` that follows from its keys, its brackets, and their order. */
export function hashJsonKeys(column: usize, count: u32, hashes: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    store<f64>(hashes + (row << 3), f64(hashOfRecord(start, start + spanAt(column, row).length) >> DROPPED_BITS));
  }
}
