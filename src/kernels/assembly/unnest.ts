// Makes a row of each element of the arrays in a column.
import { bytesBeforeStop } from "./byte-class";
import { COMMA, copy, isLetter, QUOTE, setSpan, SPACE, spanAt, WINDOW_BYTES } from "./bytes";
import { endOfValue } from "./json-framing";
import { parseText, skipSpaceUpTo } from "./json-parser";
import { NO_PATH, storeValue } from "./json-paths";
import { CLOSE_ARRAY, CLOSE_OBJECT, forgetEscapes, OPEN_ARRAY, OPEN_OBJECT, skipString } from "./json-tokens";
import { BAD, BATCH_ROWS, DROP, judge, KEEP, recordEnd, RECORDS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

/** A batch whose arrays are being listed, and how far that has come. */
@unmanaged
export class Unnesting {
  /** The batch's columns of records and of arrays. */
  records: usize;
  arrays: usize;
  count: u32;
  row: u32;
  /** The bracket or comma before the row's next element, or 0 before its first. */
  at: usize;
}

/**
 * Drops the rows whose cell is no array with an element. With `areJson`, the records are valid JSON, so an array that
 * is one of their values needs no check. With `needsValue`, a row whose array is any other text is bad.
 */
export function judgeArrays(arrays: usize, count: u32, areJson: bool, needsValue: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(arrays, row).start;
    const end = cell + spanAt(arrays, row).length;
    const start = skipSpaceUpTo(cell, end);
    const isValue = areJson && cell > spanAt(RECORDS, row).start && end < recordEnd(row) && load<u8>(cell - 1) != QUOTE;
    const hasElement =
      start < end && load<u8>(start) == OPEN_ARRAY && load<u8>(skipSpaceUpTo(start + 1, end)) != CLOSE_ARRAY;
    if (!hasElement || (!isValue && parseText(start, end, row, NO_PATH, false) != KEEP)) judge(row, DROP);
    else if (needsValue && !isValue) judge(row, BAD);
    else setSpan(arrays, row, start, end);
  }
}

/**
 * The end of an element that is an object with none inside, or 0 if that is not plain to see. The array is valid, so
 * strings need not be followed: no letter comes after a string's closing quote, and `{"a` is therefore outside any.
 */
// @inline
function endOfFlatObject(start: usize, arrayEnd: usize): usize {
  if (load<u8>(start) != OPEN_OBJECT) return 0;
  const brace = i8x16.splat(OPEN_OBJECT);
  let next = start + 1;
  let passed: u32;
  do next += passed = bytesBeforeStop(next, WINDOW_BYTES, brace, brace);
  while (passed == WINDOW_BYTES && next < arrayEnd);
  let stop = arrayEnd - 1;
  if (next < arrayEnd) {
    stop = next - 1 - u32(load<u8>(next - 1) == SPACE);
    if (load<u8>(stop) != COMMA || load<u8>(next, 1) != QUOTE || !isLetter(load<u8>(next, 2))) return 0;
  }
  return load<u8>(stop - 1) == CLOSE_OBJECT ? stop : 0;
}

/**
 * Lists the next elements as they were written, and the row of each. It stops once the records that they make, each
 * with the rest of its row, come to `mostBytes`. Returns how many it has listed.
 */
export function listElements(batch: Unnesting, elements: usize, rowList: usize, mostBytes: u32): u32 {
  let listed: u32 = 0;
  let row = batch.row;
  let at = batch.at;
  for (let total: u32 = 0; row < batch.count && listed < BATCH_ROWS && total < mostBytes; listed++) {
    const array = spanAt(batch.arrays, row);
    const end = array.start + array.length;
    const start = skipSpaceUpTo((at == 0 ? array.start : at) + 1, end);
    let stop = endOfFlatObject(start, end);
    if (stop == 0) stop = endOfValue(start, end, true);
    setSpan(elements, listed, start, stop);
    store<u32>(rowList + (listed << 2), row);
    total += u32(stop - start) + max(spanAt(batch.records, row).length, array.length) - array.length;
    at = skipSpaceUpTo(stop, end);
    if (load<u8>(at) == CLOSE_ARRAY) {
      row++;
      at = 0;
    }
  }
  batch.row = row;
  batch.at = at;
  return listed;
}

/** Stores the value of each element, as for a field of a JSON record. */
export function storeElements(column: usize, elements: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const element = spanAt(elements, row);
    if (load<u8>(element.start) == QUOTE) {
      forgetEscapes();
      skipString(element.start + 1);
    }
    storeValue(column, row, element.start, element.start + element.length);
  }
}

/** Makes each record a copy of itself that has the element in the place of the array. */
export function spliceElements(arrays: usize, elements: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const record = spanAt(RECORDS, row);
    const array = spanAt(arrays, row);
    const element = spanAt(elements, row);
    const rest = array.start + array.length;
    const text = borrowScratch(record.length - array.length + element.length);
    let to = copy(text, record.start, u32(array.start - record.start));
    to = copy(to, element.start, element.length);
    to = copy(to, rest, u32(recordEnd(row) - rest));
    keepScratch(to);
    setSpan(RECORDS, row, text, to);
  }
}

/**
 * Numbers the rows that each record has given, from 0 on, in the lengths of `places`. `last` is the place of the row
 * before these, as a span, and is brought up to date.
 */
export function numberElements(places: usize, count: u32, last: usize): void {
  let record = spanAt(last, 0).start;
  let number = spanAt(last, 0).length;
  for (let row: u32 = 0; row < count; row++) {
    const place = spanAt(places, row);
    place.length = number = (number + 1) * u32(place.start == record);
    record = place.start;
  }
  setSpan(last, 0, record, record + number);
}
