// The parts of reducing `group` that would take a call for each pair or cell: rows that need nothing but their
// fixed-size states, and the pairs of a side key that only need counting.
import { COUNT, mergeStates, SUM, writeCount } from "./aggregate";
import { BACKSLASH, LF, sameBytes, SPACE, spanAt, TAB } from "./bytes";
import { Decimal, isPresent } from "./decimal";
import { writeDecimal } from "./decimal-text";
import { outcome } from "./outcome";
import { SAME_KEY } from "./run";

/** No count or decimal takes more as text. */
export const MAX_NUMBER_BYTES: u32 = 64;

/** One aggregate of a result row: the kind of its state, and where that lies among a key's states. */
@unmanaged
export class GroupCell {
  kind: u32;
  offset: u32;
}

@unmanaged
export class GroupShape {
  keys: usize;
  values: usize;
  shared: usize;
  fieldCount: u32;
  /** As for `mergeStates`. */
  kinds: usize;
  kindCount: u32;
  /** A `GroupCell` for each aggregate. */
  cells: usize;
  cellCount: u32;
}

/** Copies a key with a tab in place of each field's end. False if it needs escapes, or has more than its fields. */
// @inline
function writeFields(to: usize, key: usize, length: u32, fieldCount: u32): bool {
  let ends: u32 = 0;
  let others: u32 = 0;
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(key + done);
    const isEnd = i8x16.eq(bytes, i8x16.splat(0));
    const isSpecial = v128.or(i8x16.lt_u(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
    const within = (1 << min<u32>(length - done, 16)) - 1;
    ends += popcnt(i8x16.bitmask(isEnd) & within);
    others |= i8x16.bitmask(v128.andnot(isSpecial, isEnd)) & within;
    v128.store(to + done, v128.bitselect(i8x16.splat(TAB), bytes, isEnd));
  }
  return others == 0 && ends == fieldCount && load<u8>(key + length - 1) == 0;
}

/**
 * From the main pair at `row` on, writes groups as tab-separated rows that end before `limit`. Stops at a group that
 * has a side key or needs escapes, and at the last, which may go on in the next batch. Returns that group's first row.
 */
export function packGroups(to: usize, limit: usize, shape: GroupShape, row: u32, count: u32): u32 {
  while (true) {
    const key = spanAt(shape.keys, row);
    let next = row + 1;
    while (next < count && load<u32>(shape.shared + (next << 2)) == SAME_KEY) next++;
    if (next == count || to + key.length + shape.cellCount * MAX_NUMBER_BYTES > limit) break;
    const following = spanAt(shape.keys, next);
    if (following.length > key.length) if (sameBytes(following.start, key.start, key.length)) break;
    if (!writeFields(to, key.start, key.length, shape.fieldCount)) break;
    to += key.length;

    const totals = spanAt(shape.values, row).start;
    while (++row < next) mergeStates(totals, spanAt(shape.values, row).start, shape.kinds, shape.kindCount);
    for (
      let cell = shape.cells;
      cell < shape.cells + offsetof<GroupCell>() * shape.cellCount;
      cell += offsetof<GroupCell>()
    ) {
      const kind = changetype<GroupCell>(cell).kind;
      const state = changetype<Decimal>(totals + changetype<GroupCell>(cell).offset);
      if (kind == COUNT) to = writeCount(to, load<f64>(changetype<usize>(state)));
      else if (kind == SUM || isPresent(state)) to = writeDecimal(to, state, kind != SUM);
      store<u8>(to++, TAB);
    }
    store<u8>(to - 1, LF);
  }
  outcome.packedEnd = to;
  return row;
}

/** The first pair after `row` whose key does not begin with the first `prefixBytes` of that one's. */
export function endOfPrefix(keys: usize, shared: usize, row: u32, count: u32, prefixBytes: u32): u32 {
  const prefix = spanAt(keys, row).start;
  while (++row < count) {
    // What a key shares with the one before may have been rounded down.
    if (load<u32>(shared + (row << 2)) >= prefixBytes) continue;
    const key = spanAt(keys, row);
    if (key.length < prefixBytes || !sameBytes(key.start, prefix, prefixBytes)) break;
  }
  return row;
}
