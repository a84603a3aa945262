// Reads the first steps of a `--time-format` at once, where their numbers have all their digits, as in `01/03/2024 09:05`.
//
// A picture has a range of bytes for each place of the text, and a shuffle that gathers the digits in pairs:
//
//   century, year, month, day, hour, minute, second
import { outOfRange } from "./byte-class";
import { VECTOR_BYTES, ZERO } from "./bytes";
import { joinPairs } from "./short-number";
import { parts, TimeParts } from "./time-parts";
import { at, end, moveTo } from "./time-text";

const MOST_PLACES: u32 = 2 * VECTOR_BYTES;
const LOWEST: usize = memory.data(MOST_PLACES, 16);
/** The highest byte less the lowest. */
const SPREADS: usize = memory.data(MOST_PLACES, 16);
/** For each lane, the place of its digit. */
const SHUFFLE: usize = memory.data(VECTOR_BYTES, 16);
const NO_PLACE: u8 = 0x80;
/** Where each of the first fields of TimeParts has its first digit, or NO_PLACE. */
const FIRST_LANES = memory.data<u8>([0, 4, 6, NO_PLACE, NO_PLACE, 8, 10, 12]);

let pictureLength: u32 = 0;

export function clearPicture(): void {
  pictureLength = 0;
  memory.fill(SPREADS, u8.MAX_VALUE, MOST_PLACES);
  memory.fill(SHUFFLE, NO_PLACE, VECTOR_BYTES);
}

function addPlace(lowest: u32, spread: u32): void {
  store<u8>(LOWEST + pictureLength, lowest);
  store<u8>(SPREADS + pictureLength++, spread);
}

/** Returns whether there was room. */
export function addByte(byte: u32): bool {
  if (pictureLength == MOST_PLACES) return false;
  addPlace(byte, 0);
  return true;
}

/** `field` is an offset in TimeParts. Returns whether a picture can have that, and there was room. */
export function addNumber(field: u32, digits: u32): bool {
  const lane = load<u8>(FIRST_LANES + field / sizeof<i32>());
  if (lane == NO_PLACE || pictureLength + digits > MOST_PLACES) return false;
  for (let digit: u32 = 0; digit < digits; digit++) {
    store<u8>(SHUFFLE + lane + digit, pictureLength);
    addPlace(ZERO, 9);
  }
  return true;
}

// @inline
function isInPicture(field: u32): bool {
  return load<u8>(SHUFFLE + load<u8>(FIRST_LANES + field / sizeof<i32>())) != NO_PLACE;
}

/** Sets the parts that the picture has, if the text goes on as it does. They must have been cleared. */
// @inline
export function takePicture(): bool {
  const front = v128.load(at);
  const back = v128.load(at, VECTOR_BYTES);
  const frontFaults = outOfRange(front, v128.load(LOWEST), v128.load(SPREADS));
  const backFaults = outOfRange(back, v128.load(LOWEST, VECTOR_BYTES), v128.load(SPREADS, VECTOR_BYTES));
  if (at + pictureLength > end || v128.any_true(v128.or(frontFaults, backFaults))) return false;
  const places = v128.load(SHUFFLE);
  const text = v128.or(
    i8x16.swizzle(front, places),
    i8x16.swizzle(back, i8x16.sub(places, i8x16.splat(i8(VECTOR_BYTES)))),
  );
  const pairs = joinPairs(i8x16.sub_sat_u(text, i8x16.splat(ZERO)));
  if (isInPicture(offsetof<TimeParts>("year")))
    parts.year = 100 * i16x8.extract_lane_u(pairs, 0) + i16x8.extract_lane_u(pairs, 1);
  if (isInPicture(offsetof<TimeParts>("month"))) parts.month = i16x8.extract_lane_u(pairs, 2);
  if (isInPicture(offsetof<TimeParts>("day"))) parts.day = i16x8.extract_lane_u(pairs, 3);
  parts.hour = i16x8.extract_lane_u(pairs, 4);
  parts.minute = i16x8.extract_lane_u(pairs, 5);
  parts.second = i16x8.extract_lane_u(pairs, 6);
  moveTo(at + pictureLength);
  return true;
}
