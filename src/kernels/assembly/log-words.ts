// The words that mean something at the head of a log line: levels, and the letters of zones. They are looked up in any case.
import { lanesBefore } from "./byte-class";
import { lesser, LETTER_A, LETTER_COUNT, LOWER_CASE_BIT, maskOfFirst, setSpan, spanAt } from "./bytes";

// The kinds of word. An empty slot has kind 0.
export const LEVEL_WORD: u32 = 1;
/** An ordinary word too, so it is a level only as in `LOG:` or `[Note]`. */
export const RARE_LEVEL_WORD: u32 = 2;
/** One character that stands for a level. */
export const LEVEL_SIGN: u32 = 3;
export const CLOCK_WORD: u32 = 4;

/** A slot of the table, which is open-addressed. */
@unmanaged
export class LogWord {
  /** Sixteen bytes: the word in upper case, and then zeros. */
  front: u64;
  back: u64;
  /** The level's name, as a span. */
  name: usize;
  nameLength: u32;
  kind: u32;
}

const SLOT_BITS: u32 = 9;
const SLOT_BYTES: u32 = 32;
export const WORD_TABLE_BYTES: u32 = SLOT_BYTES << SLOT_BITS;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/** How many letters stand at `at`, up to 16. No word of the table is that long. */
// @inline
export function lettersAt(at: usize, end: usize): u32 {
  const places = i8x16.sub(v128.or(v128.load(at), i8x16.splat(LOWER_CASE_BIT)), i8x16.splat(LETTER_A));
  return lesser(lanesBefore(i8x16.ge_u(places, i8x16.splat(LETTER_COUNT))), u32(end - at));
}

// @inline
function wordAt(at: usize, length: u32): v128 {
  return v128.and(v128.load(at), v128.load(maskOfFirst(length)));
}

// @inline
export function isUpperCase(at: usize, length: u32): bool {
  return !v128.any_true(v128.and(wordAt(at, length), i8x16.splat(LOWER_CASE_BIT)));
}

// @inline
function keyOf(at: usize, length: u32): v128 {
  return v128.andnot(wordAt(at, length), i8x16.splat(LOWER_CASE_BIT));
}

/** The slot of a word of up to 16 bytes, or else an empty one. */
// @inline
export function findWord(table: usize, at: usize, length: u32): LogWord {
  const key = keyOf(at, length);
  let offset = u32((u64(i64x2.extract_lane(key, 0)) * GOLDEN_RATIO) >> (64 - SLOT_BITS)) * SLOT_BYTES;
  while (v128.any_true(v128.xor(v128.load(table + offset), key)) && changetype<LogWord>(table + offset).kind != 0)
    offset = (offset + SLOT_BYTES) & (WORD_TABLE_BYTES - 1);
  return changetype<LogWord>(table + offset);
}

/** The table has WORD_TABLE_BYTES, and is cleared at first. */
export function addWord(table: usize, at: usize, length: u32, kind: u32, name: usize, nameLength: u32): void {
  const word = findWord(table, at, length);
  v128.store(changetype<usize>(word), keyOf(at, length));
  word.kind = kind;
  word.name = name;
  word.nameLength = nameLength;
}

/** Puts the cells that are levels in upper case. */
export function spellLevels(table: usize, column: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    if (lettersAt(cell.start, cell.start + cell.length) != cell.length) continue;
    const word = findWord(table, cell.start, cell.length);
    if (word.kind != 0 && word.kind != CLOCK_WORD) setSpan(column, row, word.name, word.name + word.nameLength);
  }
}
