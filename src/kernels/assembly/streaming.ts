// Hadoop Streaming's pairs: lines cut into a key and a value, joined again, and the key fields that sort and part them.
import { copy, findByte, isBlank, LF, sameBytes, setSpan, spanAt } from "./bytes";
import { outcome } from "./outcome";

/** The first separator from `at` on, or `end`. */
// @inline
function findSeparator(at: usize, end: usize, separator: usize, length: u32): usize {
  const first = load<u8>(separator);
  at = findByte(at, end, first);
  if (length == 1) return at;
  while (at + length <= end && !sameBytes(at, separator, length)) at = findByte(at + 1, end, first);
  return at + length <= end ? at : end;
}

/** The key ends at separator number `keyFields`. With fewer of them, or `keyFields` 0, it is the whole line. */
export function cutPairs(
  lines: usize,
  count: u32,
  separator: usize,
  length: u32,
  keyFields: u32,
  keys: usize,
  values: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(lines, row).start;
    const end = start + spanAt(lines, row).length;
    let cut = keyFields ? findSeparator(start, end, separator, length) : end;
    for (let field: u32 = 1; field < keyFields && cut < end; field++)
      cut = findSeparator(cut + length, end, separator, length);
    setSpan(keys, row, start, cut);
    setSpan(values, row, min(cut + length, end), end);
  }
}

/** Writes key, separator, value and LF for the rows that end before `limit`, and returns the first that is left. */
export function packJoined(
  to: usize,
  limit: usize,
  keys: usize,
  separator: usize,
  length: u32,
  values: usize,
  row: u32,
  count: u32,
): u32 {
  for (; row < count; row++) {
    const key = spanAt(keys, row);
    const value = spanAt(values, row);
    if (to + key.length + length + value.length >= limit) break;
    to = copy(copy(copy(to, key.start, key.length), separator, length), value.start, value.length);
    store<u8>(to++, LF);
  }
  outcome.packedEnd = to;
  return row;
}

/** One `-k` option. Fields and bytes count from 1. An `endField` of 0 is the key's end, an `endByte` of 0 the field's. */
@unmanaged
export class KeySpec {
  separator: usize;
  separatorLength: u32;
  startField: u32;
  startByte: u32;
  endField: u32;
  endByte: u32;
  isNumeric: u32;
}

/** Where a field begins, or an address past `end` if the key has fewer. */
function fieldStart(at: usize, end: usize, spec: KeySpec, field: u32): usize {
  for (; field > 1 && at <= end; field--)
    at = findSeparator(at, end, spec.separator, spec.separatorLength) + spec.separatorLength;
  return at;
}

function rangeEnd(key: usize, end: usize, spec: KeySpec): usize {
  if (spec.endField == 0) return end;
  const field = fieldStart(key, end, spec, spec.endField);
  if (field > end) return end;
  return spec.endByte
    ? min(field + spec.endByte, end)
    : findSeparator(field, end, spec.separator, spec.separatorLength);
}

const ABSENT_THEN_PRESENT: usize = memory.data<u8>([0, 1]);

/** Lists the stretch of each key that the spec selects. `presence` gets a one-byte cell: 0 if it begins past the key, else 1. */
export function keyRanges(keys: usize, count: u32, spec: KeySpec, ranges: usize, presence: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const key = spanAt(keys, row).start;
    const end = key + spanAt(keys, row).length;
    const start = min(fieldStart(key, end, spec, spec.startField) + spec.startByte - 1, end);
    // To Hadoop, no number begins with a blank.
    const isNoNumber = spec.isNumeric != 0 && isBlank(load<u8>(start));
    setSpan(ranges, row, start, isNoNumber ? start : max(start, rangeEnd(key, end, spec)));
    const mark = ABSENT_THEN_PRESENT + usize(start < end);
    setSpan(presence, row, mark, mark + 1);
  }
}

/** Carries each row's 32-bit hash on through its cell: times `factor`, plus each signed byte less `zero`. */
export function foldHashes(column: usize, count: u32, hashes: usize, factor: i32, zero: i32): void {
  for (let row: u32 = 0; row < count; row++) {
    let hash = load<i32>(hashes + (row << 2));
    let at = spanAt(column, row).start;
    for (const end = at + spanAt(column, row).length; at < end; at++) hash = factor * hash + load<i8>(at) - zero;
    store<i32>(hashes + (row << 2), hash);
  }
}

const REPLACEMENT: u32 = 0xfffd;

/** Java's hash of each cell as a String, which goes by UTF-16 units. */
export function hashAsJavaStrings(column: usize, count: u32, hashes: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    let hash: u32 = 0;
    let at = spanAt(column, row).start;
    for (const end = at + spanAt(column, row).length; at < end;) {
      let point = u32(load<u8>(at++));
      if (point >= 0x80) {
        let missing = point < 0xc2 || point > 0xf4 ? -1 : i32(clz(~point << 24)) - 1;
        point &= 0x3f >> missing;
        for (; missing > 0 && at < end && (load<u8>(at) & 0xc0) == 0x80; missing--)
          point = (point << 6) | (load<u8>(at++) & 0x3f);
        if (missing != 0) point = REPLACEMENT;
      }
      if (point > 0xffff) {
        hash = 31 * hash + 0xd800 + ((point - 0x10000) >> 10);
        point = 0xdc00 + (point & 0x3ff);
      }
      hash = 31 * hash + point;
    }
    store<u32>(hashes + (row << 2), hash);
  }
}

/** Turns hashes into the two-byte prefixes that name partitions. */
export function writePartitions(hashes: usize, count: u32, partitions: u32, prefixes: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<u16>(prefixes + (row << 1), (load<u32>(hashes + (row << 2)) & 0x7fffffff) % partitions);
}

export function writeLengths(column: usize, count: u32, lengths: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(lengths + (row << 2), spanAt(column, row).length);
}

/** A pair that is sorted by something other than its key travels wrapped in the value: key length u32, key, value. */
export function unwrapPairs(wrapped: usize, count: u32, keys: usize, values: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(wrapped, row);
    const value = cell.start + 4 + load<u32>(cell.start);
    setSpan(keys, row, cell.start + 4, value);
    setSpan(values, row, value, cell.start + cell.length);
  }
}
