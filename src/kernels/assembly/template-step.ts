// One step of a template, taken for many rows. Their searches don't depend on each other, so the processor overlaps them.
import { ByteClass, bytesBeforeStop, endOfRun, inversionOf, membersAt, NIBBLE_BITS, outOfRange } from "./byte-class";
import { maskOfFirst, MINUS, QUOTE, sameBytes, setSpan, VECTOR_BYTES, WINDOW_BYTES, WORD_BYTES } from "./bytes";
import { matchPattern, NO_MATCH } from "./pattern";
import { UNWANTED } from "./rows";

/** The most bytes in a picture: two vectors. */
export const PICTURE_BYTES: u32 = 32;
/** For `notBefore`, where any byte may follow. */
export const NO_BYTE: u32 = 256;

/** A value and the fixed text after it. In its plain form the value is a picture and then a run; either may be empty. */
@unmanaged
export class TemplateStep {
  column: usize;
  /** A range for each of the first bytes: PICTURE_BYTES of lowest values, then as many of highest less lowest. */
  picture: usize;
  pictureLength: u32;
  /** The ByteClass of the run. Where there is no run, it has no members. `least` and `most` bound the whole value. */
  members: usize;
  least: u32;
  most: u32;
  /** An empty text is never found, so its step fits only with `mayEnd`. */
  text: usize;
  textLength: u32;
  /** The plain form does not hold if this byte follows the text. */
  notBefore: u32;
  /** The line may end in place of the text. */
  mayEnd: u32;
  /** The line may also end after the text's first byte, which is a quote. The value has no picture then. */
  mayEndAtQuote: u32;
  /** A dash may stand for the value, which is then missing. */
  mayBeDash: u32;
  /** The PatternNode for the value and the text in all their forms, or 0. */
  general: usize;
}

/** What is left of a row. `at` and `end` are read as one word. */
@unmanaged
export class Rest {
  at: usize;
  end: usize;
  row: u32;
  /** After `findLongStops`: where the value ends. */
  stop: usize;
}

// @inline
export function setRest(entry: usize, at: usize, end: usize, row: u32): void {
  store<u64>(entry, u64(at) | (u64(end) << 32));
  changetype<Rest>(entry).row = row;
}

/** Rows go through the steps this many at a time, so that they stay in the nearest cache. */
export const STRIDE: u32 = 128;
export const REST_BYTES: u32 = offsetof<Rest>();
/** The rows of a stride that fit the template so far. */
export const RESTS: usize = memory.data(STRIDE * REST_BYTES, 16);
/** The addresses of the rests that don't have a step's plain form. Before that, of those whose run goes on. */
const UNUSUAL: usize = memory.data(STRIDE * 4, 16);

/** The kinds of step that have a loop of their own. All but the last have a short text, and no `notBefore`. */
const TEXT_ONLY: u32 = 0;
const PICTURE_ONLY: u32 = 1;
const RUN_BY_TABLE: u32 = 2;
const SHORT_RUN_TO_STOP: u32 = 3;
const LONG_RUN_TO_STOP: u32 = 4;
const REST_OF_LINE: u32 = 5;
const ANY_STEP: u32 = 6;

/** No word equals this once a mask of zeros is applied. */
const NEVER_MATCHES: u64 = 1;

// @inline
function hasText(step: TemplateStep, at: usize, end: usize): bool {
  const length = step.textLength;
  return (
    length != 0 && at + length <= end && sameBytes(at, step.text, length) && load<u8>(at + length) != step.notBefore
  );
}

/** Searches one window of a rest from `at` on. Lists it at `listEnd` if its run goes on, and returns the list's end. */
// @inline
function searchWindow(entry: usize, at: usize, end: usize, first: v128, second: v128, listEnd: usize): usize {
  const passed = bytesBeforeStop(at, WINDOW_BYTES, first, second);
  changetype<Rest>(entry).stop = at + passed;
  store<usize>(listEnd, entry);
  return listEnd + ((passed / WINDOW_BYTES) & u32(at + WINDOW_BYTES < end)) * 4;
}

/** Long values differ in how many windows they take. So all rows get one window at a time, without a branch on that. */
function findLongStops(members: ByteClass, restsEnd: usize): void {
  const first = i8x16.splat(i8(members.firstStop));
  const second = i8x16.splat(i8(members.secondStop));
  let listEnd = UNUSUAL;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = load<u64>(entry);
    listEnd = searchWindow(entry, usize(rest), usize(rest >> 32), first, second, listEnd);
  }
  while (listEnd > UNUSUAL) {
    const listedEnd = listEnd;
    listEnd = UNUSUAL;
    for (let listed = UNUSUAL; listed < listedEnd; listed += 4) {
      const rest = load<Rest>(listed);
      listEnd = searchWindow(changetype<usize>(rest), rest.stop, rest.end, first, second, listEnd);
    }
  }
}

/**
 * Cuts the values that have the plain form, lists the other rows in UNUSUAL, and returns that list's end. `kind` is a
 * constant, so each kind is compiled without the others' work. The loop has no call, which would cost it its registers.
 */
// @inline
function cutPlain(kind: u32, step: TemplateStep, restsEnd: usize): usize {
  const hasPicture = kind == PICTURE_ONLY || kind == ANY_STEP;
  const hasTable = kind == RUN_BY_TABLE || kind == ANY_STEP;
  const members = changetype<ByteClass>(step.members);
  const first = hasTable ? v128.load(members.table) : i8x16.splat(i8(members.firstStop));
  const second = hasTable ? inversionOf(members) : i8x16.splat(i8(members.secondStop));
  const nibbleBits = v128.load(NIBBLE_BITS);
  const frontLowest = v128.load(step.picture);
  const backLowest = v128.load(step.picture, VECTOR_BYTES);
  const frontSpread = v128.load(step.picture, PICTURE_BYTES);
  const backSpread = v128.load(step.picture, PICTURE_BYTES + VECTOR_BYTES);
  const pictureLength = hasPicture ? step.pictureLength : 0;
  const column = step.column == UNWANTED ? 0 : step.column;
  const least = step.least;
  const slack = step.most - least;
  const endMask: usize = step.mayEnd ? ~NO_MATCH : NO_MATCH;
  const length = step.textLength;
  // One masked comparison checks a text of up to a word.
  const mask = load<u64>(maskOfFirst(min(length, WORD_BYTES)));
  const text = length == 0 ? NEVER_MATCHES : load<u64>(step.text) & mask;
  let unusualEnd = UNUSUAL;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = load<u64>(entry);
    const at = usize(rest);
    const end = usize(rest >> 32);
    let stop = kind == LONG_RUN_TO_STOP ? changetype<Rest>(entry).stop : at + pictureLength;
    if (kind == REST_OF_LINE) stop = end;
    while (hasTable || kind == SHORT_RUN_TO_STOP) {
      const passed = hasTable
        ? membersAt(stop, first, second, nibbleBits)
        : bytesBeforeStop(stop, VECTOR_BYTES, first, second);
      stop += passed;
      if (passed != VECTOR_BYTES) break;
      if (stop >= end) break;
    }
    let next = stop + length;
    const isInRange =
      !hasPicture ||
      !v128.any_true(
        v128.or(
          outOfRange(v128.load(at), frontLowest, frontSpread),
          outOfRange(v128.load(at + 16), backLowest, backSpread),
        ),
      );
    if (!isInRange) next = NO_MATCH;
    else if (stop >= end) next = (stop = end) & endMask;
    else if ((load<u64>(stop) & mask) != text) next = NO_MATCH;
    else if (kind == ANY_STEP && !hasText(step, stop, end)) next = NO_MATCH;
    // Less 1, NO_MATCH wraps round to the largest number, so one comparison also finds a text that crosses the end.
    if (next - 1 < end) {
      if (u32(stop - at) - least <= slack) {
        if (column) setSpan(column, changetype<Rest>(entry).row, at, stop);
        changetype<Rest>(entry).at = next;
        continue;
      }
    }
    store<usize>(unusualEnd, entry);
    unusualEnd += 4;
  }
  return unusualEnd;
}

// @inline
function hasShortRun(entry: usize, members: ByteClass): bool {
  const rest = changetype<Rest>(entry);
  return endOfRun(rest.at, min(rest.end, rest.at + VECTOR_BYTES), members) - rest.at < VECTOR_BYTES;
}

/** A function for each kind. Were they branches of one, the compiler would merge their loops again. */
const CUTTERS: StaticArray<(step: TemplateStep, restsEnd: usize) => usize> = [
  (step, restsEnd) => cutPlain(TEXT_ONLY, step, restsEnd),
  (step, restsEnd) => cutPlain(PICTURE_ONLY, step, restsEnd),
  (step, restsEnd) => cutPlain(RUN_BY_TABLE, step, restsEnd),
  (step, restsEnd) => cutPlain(SHORT_RUN_TO_STOP, step, restsEnd),
  (step, restsEnd) => cutPlain(LONG_RUN_TO_STOP, step, restsEnd),
  (step, restsEnd) => cutPlain(REST_OF_LINE, step, restsEnd),
  (step, restsEnd) => cutPlain(ANY_STEP, step, restsEnd),
];

function kindOf(step: TemplateStep, restsEnd: usize): u32 {
  const members = changetype<ByteClass>(step.members);
  const hasRun = step.most > step.pictureLength;
  if (step.textLength > WORD_BYTES || step.notBefore != NO_BYTE || (hasRun && step.pictureLength != 0)) return ANY_STEP;
  if (step.pictureLength != 0) return PICTURE_ONLY;
  if (!hasRun) return TEXT_ONLY;
  if (members.isInverted && !v128.any_true(v128.load(members.table))) return REST_OF_LINE;
  if (!members.hasTwoStops) return RUN_BY_TABLE;
  // The first and the last row show whether the values are short.
  return hasShortRun(RESTS, members) && hasShortRun(restsEnd - REST_BYTES, members)
    ? SHORT_RUN_TO_STOP
    : LONG_RUN_TO_STOP;
}

/** Whether all that is left is a plain value and its closing quote. */
// @inline
function isLastQuoted(step: TemplateStep, at: usize, end: usize): bool {
  if (at >= end || load<u8>(end - 1) != QUOTE || u32(end - 1 - at) - step.least > step.most - step.least) return false;
  return endOfRun(at, end, changetype<ByteClass>(step.members)) == end - 1;
}

/** Moves each rest past the step's value and text. Returns whether any does not fit; its `at` is then NO_MATCH. */
export function takeStep(step: TemplateStep, restsEnd: usize): bool {
  const kind = kindOf(step, restsEnd);
  if (kind == LONG_RUN_TO_STOP) findLongStops(changetype<ByteClass>(step.members), restsEnd);
  const unusualEnd = unchecked(CUTTERS[kind])(step, restsEnd);
  let refusesAny = false;
  for (let listed = UNUSUAL; listed < unusualEnd; listed += 4) {
    const rest = changetype<Rest>(load<usize>(listed));
    const at = rest.at;
    if (step.mayBeDash && load<u8>(at) == MINUS && hasText(step, at + 1, rest.end)) {
      setSpan(step.column, rest.row, at, at);
      rest.at = at + 1 + step.textLength;
    } else if (step.mayEndAtQuote && isLastQuoted(step, at, rest.end)) {
      setSpan(step.column, rest.row, at, rest.end - 1);
      rest.at = rest.end;
    } else rest.at = step.general ? matchPattern(step.general, at, rest.end, rest.row) : NO_MATCH;
    if (rest.at == NO_MATCH) refusesAny = true;
  }
  return refusesAny;
}
