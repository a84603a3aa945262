// In a busy log, a stamp differs from the one before only in the digits of its seconds. Such stamps are compared with
// that one as two vectors, and only those digits are read.
import { outOfRange } from "./byte-class";
import { maskOfFirst, ZERO } from "./bytes";
import { joinEights } from "./short-number";
import { parts, SECOND_MS } from "./time-parts";

const MOST_BYTES: u32 = 32;
const PICTURE: usize = memory.data(2 * MOST_BYTES, 16);
/** From the seconds on: their two digits and the first of the fraction as a whole part, and eight more as places. */
const DIGIT_PLACES = memory.data<u8>([255, 255, 255, 255, 255, 0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11], 16);
const TENTH_NANOSECONDS: u32 = 100_000_000;

/** The stamp that was read last, if others can be read by it. */
@unmanaged
class Model {
  /** Where the seconds begin, or 0 if there is no such stamp. */
  seconds: usize;
  /** Where they end, with their fraction. */
  clockEnd: usize;
}

export const model = changetype<Model>(memory.data(offsetof<Model>(), 8));

/** For each byte, the lowest that a stamp like the model may have there, and then how much higher it may be. */
function drawPicture(stamp: usize, length: u32): void {
  for (let done: u32 = 0; done < MOST_BYTES; done += 16) {
    v128.store(PICTURE + done, v128.load(stamp + done));
    v128.store(PICTURE + done, v128.not(v128.load(maskOfFirst(length) + done)), MOST_BYTES);
  }
  for (let at = model.seconds; at < model.clockEnd; at++) {
    if (at == model.seconds + 2) continue;
    store<u8>(PICTURE + (at - stamp), ZERO);
    store<u8>(PICTURE + (at - stamp), at == model.seconds ? 5 : 9, MOST_BYTES);
  }
}

/**
 * The model is the cell before `row`, and `parts` are its own. Gives the rows that follow their entries in the arrays
 * of a TimeReading, as long as they are like it. Returns the first that is not.
 */
export function readAlike(column: usize, row: u32, count: u32, times: usize, nanoseconds: usize, zones: usize): u32 {
  const stamp = load<u64>(column + ((row - 1) << 3));
  const length = u32(stamp >> 32);
  if (length > MOST_BYTES) return row;
  drawPicture(usize(stamp), length);
  const frontLowest = v128.load(PICTURE);
  const backLowest = v128.load(PICTURE, 16);
  const frontSpread = v128.load(PICTURE, MOST_BYTES);
  const backSpread = v128.load(PICTURE, MOST_BYTES + 16);
  const places = v128.load(DIGIT_PLACES);
  const shuffle = v128.or(places, i8x16.ge_u(places, i8x16.splat(i8(model.clockEnd - model.seconds))));
  const secondsAt = model.seconds - usize(stamp);
  const minute = load<f64>(times + ((row - 1) << 3)) - f64(parts.second) * SECOND_MS;
  const zone = load<u64>(zones + ((row - 1) << 3));
  for (; row < count; row++) {
    const cell = load<u64>(column + (row << 3));
    const text = usize(cell);
    if (u32(cell >> 32) != length) break;
    const front = outOfRange(v128.load(text), frontLowest, frontSpread);
    if (v128.any_true(v128.or(front, outOfRange(v128.load(text, 16), backLowest, backSpread)))) break;
    const eights = joinEights(i8x16.swizzle(i8x16.sub(v128.load(text + secondsAt), i8x16.splat(ZERO)), shuffle));
    const second = u32(eights) / 10;
    store<f64>(times + (row << 3), minute + f64(second) * SECOND_MS);
    store<u32>(nanoseconds + (row << 2), (u32(eights) - 10 * second) * TENTH_NANOSECONDS + u32(eights >> 32));
    store<u64>(zones + (row << 3), zone);
  }
  return row;
}
