// A group's numbers for percentiles, in the form of `orderNumbers`. They travel in lists, each the value of one pair.
//
//   list     numbers, then zeros to its end
//   number   its length as in `lengths.ts`, then its bytes
import {
  commonPrefix,
  compareBytes,
  copy,
  loadBigEndian,
  maskOfFirst,
  sameBytes,
  setSpan,
  Span,
  spanAt,
  VECTOR_BYTES,
} from "./bytes";
import { warm } from "./cache";
import { bytesAfterLength, LONG, LONG_LENGTH_BYTES, writeLength } from "./lengths";
import { borrowScratch } from "./scratch";
import { appendBlank, Table } from "./table";

/**
 * A new list has room for the number that opens it, and for further bytes: FIRST_BYTES in a group's first list, and
 * then GROWTH times the size of the list before, up to LIST_BYTES.
 */
export const LIST_BYTES: u32 = 256;
const FIRST_BYTES: u32 = 24;
const GROWTH: u32 = 4;

/** Among a group's states: the list that it is filling. It means nothing outside its table. */
@unmanaged
export class OpenList {
  at: usize;
  freeBytes: u16;
  nextBytes: u16;
}

const SIDE_KEY: usize = memory.data(offsetof<Span>(), 8);

/** Adds a number the slow way: any that is longer than a vector, or needs a new list. */
function addNumber(table: Table, list: OpenList, number: Span, key: Span, sideNumber: u32): void {
  const lengthBytes: u32 = number.length < LONG ? 1 : LONG_LENGTH_BYTES;
  const bytes = lengthBytes + number.length;
  if (bytes > list.freeBytes) {
    const sideKey = borrowScratch(key.length + 1);
    store<u8>(copy(sideKey, key.start, key.length), sideNumber);
    setSpan(SIDE_KEY, 0, sideKey, sideKey + key.length + 1);
    const further = max<u32>(FIRST_BYTES, list.nextBytes);
    list.at = appendBlank(table, spanAt(SIDE_KEY, 0), bytes + further);
    list.freeBytes = u16(further);
    list.nextBytes = u16(min(LIST_BYTES, GROWTH * (bytes + further)));
  } else list.freeBytes -= u16(bytes);
  memory.copy(writeLength(list.at, number.length), number.start, number.length);
  list.at += bytes;
}

/** The lists of a table with more records lie too far apart to be in the cache. */
const MOST_CACHED_RECORDS: u32 = 16_384;

function warmLists(states: usize, count: u32, offset: u32): void {
  const places = borrowScratch(count << 2);
  for (let at: u32 = 0; at < count << 2; at += 4)
    store<usize>(places + at, changetype<OpenList>(load<usize>(states + at) + offset).at);
  warm(places, places + (count << 2), VECTOR_BYTES);
}

/**
 * Adds each number to the list at `offset` among its row's states. A new list's key is the row's, and then the byte
 * `sideNumber`. The table must have room for one in each row.
 */
export function listNumbers(
  table: Table,
  states: usize,
  count: u32,
  offset: u32,
  numbers: usize,
  keys: usize,
  sideNumber: u32,
): void {
  if (table.recordCount > MOST_CACHED_RECORDS) warmLists(states, count, offset);
  for (let row: u32 = 0; row < count; row++) {
    const list = changetype<OpenList>(load<usize>(states + (row << 2)) + offset);
    const number = load<u64>(numbers + (row << 3));
    const length = u32(number >> 32);
    // A missing value takes no bytes, and no branch.
    const bytes = length + u32(length != 0);
    const free: u32 = list.freeBytes;
    if (bytes > free || bytes > 16) {
      addNumber(table, list, spanAt(numbers, row), spanAt(keys, row), sideNumber);
      continue;
    }
    const at = list.at;
    const withLength = i8x16.replace_lane(v128.load(usize(number) - 1), 0, i8(length));
    v128.store(at, v128.bitselect(withLength, v128.load(at), v128.load(maskOfFirst(bytes))));
    list.at = at + bytes;
    list.freeBytes = u16(free - bytes);
  }
}

/** Up to so many numbers are sorted sooner than they are surveyed. */
export const FEW_NUMBERS: u32 = 48;
/** For each number in order: its first eight bytes as a word, and what `bytesAfterLength` gives. */
const SORTED: usize = memory.data(16 * FEW_NUMBERS, 16);

/** Where the number at a rank begins, counted from 1, among up to FEW_NUMBERS that lie side by side. */
export function selectAmongFew(at: usize, end: usize, rank: u32): usize {
  for (let sortedEnd = SORTED; at < end; sortedEnd += 16) {
    const number = bytesAfterLength(at);
    const length = u32(number >> 32);
    at = usize(number) + length;
    // No number is a prefix of another, so the bytes past a short one decide only among its equals.
    const front = loadBigEndian(usize(number));
    let place = sortedEnd;
    for (; place > SORTED; place -= 16) {
      const before = v128.load(place - 16);
      const otherFront = u64(i64x2.extract_lane(before, 0));
      if (otherFront < front) break;
      const other = i64x2.extract_lane(before, 1);
      if (otherFront == front) if (compareBytes(usize(other), u32(other >> 32), usize(number), length) <= 0) break;
      v128.store(place, before);
    }
    v128.store(place, i64x2.replace_lane(i64x2.splat(front), 1, number));
  }
  return load<usize>(SORTED + 16 * (rank - 1), 8);
}

/** What is known of the numbers that begin with a prefix. */
@unmanaged
export class Survey {
  /** The first `depth` bytes here are the prefix. The first number that has it is copied over them. */
  example: usize;
  /** 0 until there is one. */
  exampleLength: u32;
  depth: u32;
  /** How many bytes they all have in common. */
  commonBytes: u32;
  /** A double for each byte: how many have it after the prefix. */
  counts: usize;
  /** They are copied to here, up to `keptLimit`. It is 0 if they are not wanted, or once they don't fit. */
  keptEnd: usize;
  keptLimit: usize;
}

/** Where the numbers of a list end. Adds how many they are to the double at `total`. */
export function measureList(at: usize, end: usize, total: usize): usize {
  let count = 0;
  for (; at < end && load<u8>(at) != 0; count++) {
    const number = bytesAfterLength(at);
    at = usize(number) + usize(number >> 32);
  }
  store<f64>(total, load<f64>(total) + count);
  return at;
}

/** Adds numbers that lie side by side to a survey, as far as they begin before `end`. Returns where the next begins. */
export function surveyNumbers(survey: Survey, at: usize, end: usize): usize {
  const example = survey.example;
  const depth = survey.depth;
  const counts = survey.counts;
  const keptLimit = survey.keptLimit;
  let kept = survey.keptEnd;
  let common = survey.commonBytes;
  while (at < end) {
    const from = at;
    const number = bytesAfterLength(at);
    const start = usize(number);
    const length = u32(number >> 32);
    at = start + length;
    if (common == 0 && survey.exampleLength == 0) {
      if (length < depth || !sameBytes(start, example, depth)) continue;
      copy(example, start, length);
      survey.exampleLength = common = length;
    }
    // No number is a prefix of another, so the comparison ends within both.
    const same = commonPrefix(start, example, common);
    const fits = -u32(same >= depth);
    if (same < (common & fits)) common = same;
    const tally = counts + (u32(load<u8>(start + (depth & fits))) << 3);
    store<f64>(tally, load<f64>(tally) + f64(fits & 1));
    if (kept == 0) continue;
    if (at - from > keptLimit - kept) kept = 0;
    else {
      copy(kept, from, u32(at - from));
      kept += (at - from) & fits;
    }
  }
  survey.keptEnd = kept;
  survey.commonBytes = common;
  return at;
}

/**
 * Lengthens the prefix by the byte of the number at `rank`, counted from 1. Returns that number's rank among those
 * with the new prefix.
 */
export function narrowSurvey(survey: Survey, rank: f64): f64 {
  let tally = survey.counts;
  for (; load<f64>(tally) < rank; tally += 8) rank -= load<f64>(tally);
  store<u8>(survey.example + survey.depth++, (tally - survey.counts) >> 3);
  return rank;
}
