// Most numbers are up to eight digits, perhaps with a minus, and a point and up to eight more. Those are read without a
// branch on their sign or length, as a vector of digit values: the whole part at the end of its first half, the places
// at the start of its second. An empty text gives zeros.
//
// A text's shape is its length, where its point is, and whether it has a minus. Each shape has a shuffle.
import { DOT, lesser, MINUS, ZERO } from "./bytes";

/** Texts of this length and more are never short. */
const LONG: u32 = 16;
/** A point is looked for in the seven bytes after the first. This is its place among them if there is none. */
const NO_POINT: u32 = 8;
const SHAPES_A_LENGTH: u32 = 2 * (NO_POINT + 1);
const SHAPES: u32 = (LONG + 1) * SHAPES_A_LENGTH;
const SHUFFLES: usize = memory.data(16 * SHAPES, 16);
const PLACE_COUNTS: usize = memory.data(SHAPES);
/** In a shuffle: a zero, and the last lane, which `shortDigits` makes no digit. */
const NO_BYTE: u8 = 0x80;
const NO_DIGIT: u8 = 15;
const MARKS = memory.data<u8>([MINUS, DOT, DOT, DOT, DOT, DOT, DOT, DOT, 0, 0, 0, 0, 0, 0, 0, 0], 16);
const LAST_LANE = memory.data<i8>([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1], 16);

for (let shape: u32 = 0; shape < SHAPES; shape++) {
  const length = shape / SHAPES_A_LENGTH;
  const found = (shape % SHAPES_A_LENGTH) >> 1;
  const point = found == NO_POINT ? length : min(length, found + 1);
  const minus = min(shape & 1, length);
  const places = length - min(length, point + 1);
  const fits = length == 0 || (length < LONG && point > minus && point - minus <= 8 && places <= 8);
  store<u8>(PLACE_COUNTS + shape, places);
  for (let lane: u32 = 0; lane < 16; lane++) {
    const from = point + lane - 8 + u32(lane >= 8);
    store<u8>(SHUFFLES + 16 * shape + lane, !fits ? NO_DIGIT : from >= minus && from < length ? from : NO_BYTE);
  }
}

/** `text` is the first sixteen bytes. */
// @inline
export function shapeOf(text: v128, length: u32): u32 {
  const marks = i64x2.extract_lane(i8x16.eq(text, v128.load(MARKS)), 0);
  return lesser(length, LONG) * SHAPES_A_LENGTH + (u32(ctz(u64(marks) >> 8)) >> 2) + (u32(marks) & 1);
}

/** 1 or 0. */
// @inline
export function hasMinus(shape: u32): u32 {
  return shape & 1;
}

// @inline
export function placesOf(shape: u32): u32 {
  return load<u8>(shape, PLACE_COUNTS);
}

/** The result counts only if it `isShort`. */
// @inline
export function shortDigits(text: v128, shape: u32): v128 {
  const values = v128.or(i8x16.sub(text, i8x16.splat(ZERO)), v128.load(LAST_LANE));
  return i8x16.swizzle(values, v128.load(shape << 4, SHUFFLES));
}

// @inline
export function isShort(digits: v128): bool {
  return !v128.any_true(i8x16.gt_u(digits, i8x16.splat(9)));
}

/** The factors that join neighbours: digits, pairs and fours. They are loaded sooner than V8 builds a constant. */
const JOINS = memory.data<u16>(
  [
    2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561, 100, 1, 100, 1, 100, 1, 100, 1, 10000, 1, 10000, 1, 10000, 1, 10000,
    1,
  ],
  16,
);

/** Each two digits as a number of 16 bits. */
// @inline
export function joinPairs(digits: v128): v128 {
  return i16x8.shr_u(i16x8.mul(digits, v128.load(JOINS)), 8);
}

// @inline
function joinFours(digits: v128): v128 {
  return i32x4.dot_i16x8_s(joinPairs(digits), v128.load(JOINS, 16));
}

/** For each of two numbers, a lane of 32 bits with its whole part, and one with its hundred-millionths. */
// @inline
export function joinEightsOfTwo(first: v128, second: v128): v128 {
  const fours = i16x8.shuffle(joinFours(first), joinFours(second), 0, 2, 4, 6, 8, 10, 12, 14);
  return i32x4.dot_i16x8_s(fours, v128.load(JOINS, 32));
}

/** The whole part in the low 32 bits, and the hundred-millionths in the high. */
// @inline
export function joinEights(digits: v128): u64 {
  return i64x2.extract_lane(joinEightsOfTwo(digits, digits), 0);
}
