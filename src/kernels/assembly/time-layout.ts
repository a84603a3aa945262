// Reads a time by the steps that TypeScript has made of a `--time-format`.
import { DOT, MINUS, SPACE } from "./bytes";
import { readNumber } from "./number";
import { epochIn, readSerialDay } from "./time-number";
import { clearParts, FIXED_OFFSET, parts, takeHalf, timeOfParts } from "./time-parts";
import { addByte, addNumber, clearPicture, takePicture } from "./time-picture";
import { forgetStamp } from "./time-stamp";
import { at, digitsAhead, end, moveTo, NONE, take, takeBlanks, takeFraction } from "./time-text";
import { takeMonthName, takeNumber, takeWeekday } from "./time-text";
import { takeZone } from "./time-zone";

/** The byte `operand`. */
export const STEP_BYTE: u32 = 0;
/** Any number of blanks. */
export const STEP_BLANKS: u32 = 1;
/** A number for the field of TimeParts at the offset `operand`. */
export const STEP_NUMBER: u32 = 2;
export const STEP_SHORT_YEAR: u32 = 3;
export const STEP_FRACTION: u32 = 4;
export const STEP_MONTH_NAME: u32 = 5;
export const STEP_WEEKDAY: u32 = 6;
export const STEP_HALF: u32 = 7;
export const STEP_ZONE: u32 = 8;
/** A count since 1970 of at most `most` digits. `operand` is 0 for seconds, and 3 for milliseconds. */
export const STEP_EPOCH: u32 = 9;
/** All of the text, as a spreadsheet's serial number. */
export const STEP_SERIAL_DAY: u32 = 10;

@unmanaged
export class TimeStep {
  kind: u32;
  operand: u32;
  /** How many digits a number has. */
  least: u32;
  most: u32;
}

/** As in POSIX, two digits are a year from 1969 to 2068. */
const FIRST_SHORT_YEAR = 1969;

/** What a STEP_EPOCH has read. */
let hasEpoch = false;
let isBefore1970 = false;
let epoch: f64 = 0;

function takeEpoch(step: TimeStep, isLast: bool): bool {
  const start = at;
  take(MINUS);
  moveTo(at + min(digitsAhead(), step.most));
  if (at - start < step.least) return false;
  if (isLast && take(DOT)) moveTo(at + digitsAhead());
  if (!readNumber(start, at, false)) return false;
  hasEpoch = true;
  isBefore1970 = load<u8>(start) == MINUS;
  epoch = epochIn(step.operand);
  return true;
}

// @inline
function takeStep(step: TimeStep, isLast: bool): bool {
  switch (step.kind) {
    case STEP_BYTE:
      return take(u8(step.operand));
    case STEP_BLANKS:
      takeBlanks();
      return true;
    case STEP_NUMBER: {
      const number = takeNumber(step.least, step.most);
      store<i32>(changetype<usize>(parts) + step.operand, number);
      return number != NONE;
    }
    case STEP_SHORT_YEAR: {
      const year = takeNumber(2, 2);
      parts.year = FIRST_SHORT_YEAR + ((year + 100 - (FIRST_SHORT_YEAR % 100)) % 100);
      return year != NONE;
    }
    case STEP_FRACTION:
      // A fraction would have to be taken away from a negative count, which only `%s` alone does.
      return !(hasEpoch && isBefore1970) && (parts.nanosecond = takeFraction()) != NONE;
    case STEP_MONTH_NAME:
      return (parts.month = takeMonthName()) != NONE;
    case STEP_WEEKDAY:
      return (parts.weekday = takeWeekday()) != NONE;
    case STEP_HALF:
      return takeHalf();
    case STEP_ZONE:
      return takeZone();
    default:
      return takeEpoch(step, isLast);
  }
}

// @inline
function stepAt(steps: usize, index: u32): TimeStep {
  return changetype<TimeStep>(steps + index * offsetof<TimeStep>());
}

function draw(step: TimeStep): bool {
  if (step.kind == STEP_NUMBER) return addNumber(step.operand, step.most);
  return step.kind == STEP_BLANKS ? addByte(SPACE) : step.kind == STEP_BYTE && addByte(step.operand);
}

/** How many steps the picture stands for. */
let picturedSteps: u32 = 0;

/** Comes before `readByLayout`, and draws the picture of the first steps. */
export function openLayout(steps: usize, count: u32): void {
  clearPicture();
  picturedSteps = 0;
  for (let index: u32 = 0; index < count; index++) {
    const step = stepAt(steps, index);
    if (!draw(step)) return;
    // More blanks may follow the picture's last space, so that step is then taken too.
    picturedSteps = index + u32(step.kind != STEP_BLANKS);
  }
}

/** The whole second, as from `timeOfParts`. If it is NaN and no fault is noted, the text has another shape. */
export function readByLayout(steps: usize, count: u32): f64 {
  forgetStamp();
  if (changetype<TimeStep>(steps).kind == STEP_SERIAL_DAY) return readSerialDay();
  clearParts();
  hasEpoch = false;
  for (let index = takePicture() ? picturedSteps : 0; index < count; index++)
    if (!takeStep(stepAt(steps, index), index == count - 1)) return NaN;
  if (at != end) return NaN;
  if (!hasEpoch) return timeOfParts();
  // A count since 1970 is the same in any zone that stands beside it.
  parts.zone = FIXED_OFFSET;
  return epoch;
}
