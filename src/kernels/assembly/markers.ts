// The words that stand for a missing number or time: - \N NA N/A null None NaN, in any case.
import { BACKSLASH, isBlank, isDigit, LOWER_CASE_BIT, MINUS, NULL, SLASH, spanAt } from "./bytes";

const LONGEST_MARKER: u32 = 4;

// The markers in lower case, with the first byte lowest.
const BACKSLASH_N: u32 = 0x6e5c;
const NA: u32 = 0x616e;
const N_SLASH_A: u32 = 0x612f6e;
const NAN: u32 = 0x6e616e;
const NONE: u32 = 0x656e6f6e;

const NO_MARKER = 0;
/** These can mean nothing else, so nobody is told of them. */
const SYMBOL = 1;
const WORD = 2;

// @inline
function markerIn(at: usize, end: usize): i32 {
  if (isDigit(load<u8>(at))) return NO_MARKER;
  while (at < end && isBlank(load<u8>(at))) at++;
  while (at < end && isBlank(load<u8>(end - 1))) end--;
  const length = u32(end - at);
  if (length == 1) return load<u8>(at) == MINUS ? SYMBOL : NO_MARKER;
  if (length == 0 || length > LONGEST_MARKER) return NO_MARKER;
  let text: u32 = 0;
  while (end > at) {
    const byte = load<u8>(--end);
    if (byte < SLASH) return NO_MARKER;
    text = (text << 8) | (byte == BACKSLASH ? byte : byte | LOWER_CASE_BIT);
  }
  if (text == BACKSLASH_N) return SYMBOL;
  return text == NA || text == N_SLASH_A || text == NAN || text == NULL || text == NONE ? WORD : NO_MARKER;
}

/**
 * Copies a column, with an empty cell for each marker. Returns how many of them are words that were not counted
 * before. `counted` is a column that holds, for each row, the number of the last batch in which it was counted.
 */
export function blankMarkers(column: usize, count: u32, blanked: usize, counted: usize, batch: u32): u32 {
  let words: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    const marker = markerIn(cell.start, cell.start + cell.length);
    spanAt(blanked, row).start = cell.start;
    spanAt(blanked, row).length = marker == NO_MARKER ? cell.length : 0;
    if (marker != WORD) continue;
    words += u32(spanAt(counted, row).length != batch);
    spanAt(counted, row).length = batch;
  }
  return words;
}
