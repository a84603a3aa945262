// The parts of reducing `group` that would take a call for each pair or cell: the rows of small groups, and the pairs
// of a side key that only need counting.
import { mergeStates } from "./aggregate";
import { BACKSLASH, copy, LF, sameBytes, SPACE, Span, spanAt, TAB } from "./bytes";
import { MAX_NUMBER_BYTES } from "./decimal-text";
import { addToSide, GroupCell, sideTotalAt, writeCell } from "./group-cells";
import { outcome } from "./outcome";
import { repeatsKey } from "./run";

@unmanaged
export class GroupShape {
  keys: usize;
  values: usize;
  shared: usize;
  fieldCount: u32;
  /** As for `mergeStates`. */
  kinds: usize;
  kindCount: u32;
  /** Room for a group's states. */
  totals: usize;
  /** For each side key: a `SideTotal`, and a byte with the kind of its cells, or 0 if it is left to the caller. */
  sides: usize;
  sideKinds: usize;
  sideCount: u32;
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

/** Adds up the side pairs of the group with this key. Returns the row after them, or `count` if any is left to the caller. */
// @inline
function addUpSides(shape: GroupShape, key: Span, row: u32, count: u32): u32 {
  for (let number: u32 = 0; number < shape.sideCount; number++) {
    const side = sideTotalAt(shape.sides, number);
    side.count = 0;
    side.numberBytes = 0;
  }
  for (; row < count; row++) {
    const other = spanAt(shape.keys, row);
    if (other.length <= key.length || !sameBytes(other.start, key.start, key.length)) break;
    const number = load<u8>(other.start + key.length);
    const side = sideTotalAt(shape.sides, number);
    const kind = load<u8>(shape.sideKinds + number);
    if (!addToSide(side, kind, spanAt(shape.values, row), !repeatsKey(shape.shared, row))) return count;
  }
  return row;
}

/** The states of the pairs from `row` up to `end` together. The pairs stay as they are, since the caller may need them. */
// @inline
function totalsOf(shape: GroupShape, row: u32, end: u32): usize {
  const first = spanAt(shape.values, row);
  if (row + 1 == end) return first.start;
  copy(shape.totals, first.start, first.length);
  while (++row < end) mergeStates(shape.totals, spanAt(shape.values, row).start, shape.kinds, shape.kindCount);
  return shape.totals;
}

/**
 * From the main pair at `row` on, writes groups as tab-separated rows that end before `limit`. Stops at a group that
 * needs escapes or more than `group-cells.ts` can do, and at the last, which may go on in the next batch. Returns that
 * group's first row.
 */
export function packGroups(to: usize, limit: usize, shape: GroupShape, row: u32, count: u32): u32 {
  const cellsEnd = shape.cells + offsetof<GroupCell>() * shape.cellCount;
  while (true) {
    const key = spanAt(shape.keys, row);
    let mainEnd = row + 1;
    while (mainEnd < count && repeatsKey(shape.shared, mainEnd)) mainEnd++;
    if (to + key.length + shape.cellCount * MAX_NUMBER_BYTES > limit) break;
    if (!writeFields(to, key.start, key.length, shape.fieldCount)) break;
    const next = addUpSides(shape, key, mainEnd, count);
    if (next == count) break;

    const totals = totalsOf(shape, row, mainEnd);
    let end = to + key.length;
    for (let cell = shape.cells; cell < cellsEnd; cell += offsetof<GroupCell>()) {
      if ((end = writeCell(end, changetype<GroupCell>(cell), totals, shape.sides)) == 0) break;
      store<u8>(end++, TAB);
    }
    if (end == 0) break;
    store<u8>(end - 1, LF);
    to = end;
    row = next;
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
