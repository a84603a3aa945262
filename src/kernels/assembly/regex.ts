// Matches a regular expression against a column. Cells that are not ASCII, or need too many tries, are left to V8.
//
// An expression that begins with `^` goes a step at a time through many rows, as a template does, for as long as its
// steps need no backtracking. All else goes a row at a time through `regex-steps.ts`.
import { areInRanges, ByteClass, bytesBeforeStop, inversionOf, membersAt, NIBBLE_BITS } from "./byte-class";
import { lesser, maskOfFirst, spanAt, VECTOR_BYTES, WINDOW_BYTES } from "./bytes";
import { beginText, hasGivenUp, matchFrom, RegexStep, search } from "./regex-steps";
import { REGEX_ACCEPT, REGEX_CLOSE, REGEX_END, REGEX_OPEN, REGEX_RUN, REGEX_START, REGEX_TEXT } from "./regex-steps";
import { Rest, REST_BYTES, RESTS, setRest, STRIDE } from "./template-step";

@unmanaged
export class Regex {
  /** The first RegexStep and its RegexGuard. */
  first: usize;
  guard: usize;
  /** As `search` takes it. */
  lead: usize;
}

/** An answer besides 0 and 1. */
export const UNDECIDED: u8 = 2;

/** A run of a class that lacks only two bytes has a loop of its own, like each kind of step. */
const RUN_TO_STOP: u32 = 100;

// @inline
function isAscii(at: usize, end: usize): bool {
  let seen = i8x16.splat(0);
  for (; at + VECTOR_BYTES < end; at += VECTOR_BYTES) seen = v128.or(seen, v128.load(at));
  seen = v128.or(seen, v128.and(v128.load(at), v128.load(maskOfFirst(u32(end - at)))));
  return !v128.any_true(i8x16.shr_s(seen, 7));
}

/** Moves each rest past a text or a run, or checks it for an anchor. Those that fail leave the list, whose end it returns. */
// @inline
function narrow(kind: u32, step: RegexStep, restsEnd: usize): usize {
  const data = step.data;
  const members = changetype<ByteClass>(data);
  const first = kind == REGEX_RUN ? v128.load(members.table) : i8x16.splat(i8(members.firstStop));
  const second = kind == REGEX_RUN ? inversionOf(members) : i8x16.splat(i8(members.secondStop));
  const nibbleBits = v128.load(NIBBLE_BITS);
  const least = step.least;
  const most = step.most;
  let keptEnd = RESTS;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = load<u64>(entry);
    const at = usize(rest);
    const end = usize(rest >> 32);
    let stop = at;
    if (kind == REGEX_TEXT) {
      stop += least;
      if (stop > end || !areInRanges(at, stop, data)) continue;
    } else if (kind == REGEX_END) {
      if (at != end) continue;
    } else {
      const limit = at + lesser(u32(end - at), most);
      let passed: u32;
      do {
        passed =
          kind == REGEX_RUN
            ? membersAt(stop, first, second, nibbleBits)
            : bytesBeforeStop(stop, WINDOW_BYTES, first, second);
        stop += passed;
      } while (passed == (kind == REGEX_RUN ? VECTOR_BYTES : WINDOW_BYTES) && stop < limit);
      stop = lesser(u32(stop), u32(limit));
      if (stop - at < least) continue;
    }
    setRest(keptEnd, stop, end, changetype<Rest>(entry).row);
    keptEnd += REST_BYTES;
  }
  return keptEnd;
}

function takeForAll(step: RegexStep, restsEnd: usize): usize {
  const kind = step.kind;
  if (kind == REGEX_TEXT) return narrow(REGEX_TEXT, step, restsEnd);
  if (kind == REGEX_END) return narrow(REGEX_END, step, restsEnd);
  if (kind == REGEX_RUN)
    return changetype<ByteClass>(step.data).hasTwoStops
      ? narrow(RUN_TO_STOP, step, restsEnd)
      : narrow(REGEX_RUN, step, restsEnd);
  const column = step.data;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = changetype<Rest>(entry);
    const cell = spanAt(column, rest.row);
    if (kind == REGEX_OPEN) cell.start = rest.at;
    else cell.length = u32(rest.at - cell.start);
  }
  return restsEnd;
}

/** Answers for the rows in RESTS. Returns whether any is undecided. */
function matchRests(regex: Regex, column: usize, restsEnd: usize, answers: usize): bool {
  let step = changetype<RegexStep>(regex.first);
  while (step.kind == REGEX_OPEN || step.kind == REGEX_CLOSE) step = changetype<RegexStep>(step.next);
  const isAnchored = step.kind == REGEX_START;
  if (isAnchored) {
    const anchor = step;
    for (
      step = changetype<RegexStep>(regex.first);
      step == anchor || step.kind < REGEX_START;
      step = changetype<RegexStep>(step.next)
    )
      if (step != anchor) restsEnd = takeForAll(step, restsEnd);
    if (step.kind == REGEX_ACCEPT) {
      for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES)
        store<u8>(answers + changetype<Rest>(entry).row, 1);
      return false;
    }
  }
  let isAnyUndecided = false;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = changetype<Rest>(entry);
    beginText(isAnchored ? spanAt(column, rest.row).start : rest.at, rest.end, rest.row);
    const matches = isAnchored
      ? matchFrom(changetype<usize>(step), rest.at)
      : search(regex.first, regex.guard, regex.lead);
    store<u8>(answers + rest.row, hasGivenUp() ? UNDECIDED : u8(matches));
    if (hasGivenUp()) isAnyUndecided = true;
  }
  return isAnyUndecided;
}

/**
 * Tries the cells whose byte in `answers` is 1, and makes that 0, 1 or UNDECIDED. Fills the columns of the groups for
 * those that match. Returns whether any is undecided.
 */
export function matchCells(regex: Regex, column: usize, count: u32, answers: usize, areAscii: bool): bool {
  let isAnyUndecided = false;
  for (let row: u32 = 0; row < count;) {
    let restsEnd = RESTS;
    for (; row < count && restsEnd < RESTS + STRIDE * REST_BYTES; row++) {
      if (load<u8>(answers + row) == 0) continue;
      const cell = spanAt(column, row);
      const isPlain = areAscii || isAscii(cell.start, cell.start + cell.length);
      store<u8>(answers + row, isPlain ? 0 : UNDECIDED);
      if (isPlain) {
        setRest(restsEnd, cell.start, cell.start + cell.length, row);
        restsEnd += REST_BYTES;
      } else isAnyUndecided = true;
    }
    if (matchRests(regex, column, restsEnd, answers)) isAnyUndecided = true;
  }
  return isAnyUndecided;
}
