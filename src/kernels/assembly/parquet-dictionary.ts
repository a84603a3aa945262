// Makes the dictionary of a Parquet column.
import { setSpan, spanAt } from "./bytes";
import { hashKey, sameKey, usualReach } from "./hash";

/** So many values may be new before it counts against a dictionary. */
const FREE_ENTRIES: u32 = 2048;

/**
 * Lists the distinct values in the column `entries`, and for each value its place there in `indexes`.
 * `slots` is a hash table of `slotCount` words, a power of two above `most`. Returns the number of entries, or 0 if
 * there would be over `most`, or if few values repeat.
 */
export function listDistinct(
  column: usize,
  count: u32,
  entries: usize,
  most: u32,
  indexes: usize,
  slots: usize,
  slotCount: u32,
): u32 {
  memory.fill(slots, 0, slotCount << 2);
  const usual = usualReach(column, count);
  let entryCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    let slot = hashKey(start, length, usual) & (slotCount - 1);
    // A slot holds an entry's place plus 1.
    let number = load<u32>(slots + (slot << 2));
    for (; number != 0; number = load<u32>(slots + (slot << 2))) {
      const entry = spanAt(entries, number - 1);
      if (entry.length == length && sameKey(entry.start, start, length, usual)) break;
      slot = (slot + 1) & (slotCount - 1);
    }
    if (number == 0) {
      if (entryCount == most || entryCount > FREE_ENTRIES + row - (row >> 2)) return 0;
      setSpan(entries, entryCount, start, start + length);
      number = ++entryCount;
      store<u32>(slots + (slot << 2), number);
    }
    store<u32>(indexes, number - 1);
    indexes += sizeof<u32>();
  }
  return entryCount;
}
