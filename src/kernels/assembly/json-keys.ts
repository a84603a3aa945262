// Tells JSON records apart by their keys alone.
import { BACKSLASH, COLON, findEither, LOWER_CASE_BIT, QUOTE, spanAt } from "./bytes";
import { hashKey } from "./hash";

const OPEN_BRACE: u32 = 123;
const CLOSE_BRACE: u32 = 125;
const MIX: u64 = 0x9e3779b97f4a7c15;
/** A double holds the other 52 bits exactly. */
const DROPPED_BITS = 12;

/** Gives each valid record a double in `hashes` that follows from its keys, its brackets, and their order. */
export function hashJsonKeys(column: usize, count: u32, hashes: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    let at = spanAt(column, row).start;
    const end = at + spanAt(column, row).length;
    let hash: u64 = 0;
    let text = at;
    let textEnd = at;
    for (; at < end; at++) {
      const byte = u32(load<u8>(at));
      // Square brackets differ from braces in this bit.
      const folded = byte | LOWER_CASE_BIT;
      if (byte == QUOTE) {
        text = at + 1;
        at = findEither(text, end, QUOTE, BACKSLASH);
        while (at < end && load<u8>(at) == BACKSLASH) at = findEither(at + 2, end, QUOTE, BACKSLASH);
        textEnd = at;
      } else if (byte == COLON) hash = (rotl<u64>(hash, 23) + hashKey(text, u32(textEnd - text), 0) + 1) * MIX;
      else if (folded == OPEN_BRACE || folded == CLOSE_BRACE) hash = (rotl<u64>(hash, 23) + byte) * MIX;
    }
    store<f64>(hashes + (row << 3), f64(hash >> DROPPED_BITS));
  }
}
