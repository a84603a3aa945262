// Lines that follow a template of values and fixed text, as access logs and key-value lines do.
import { BACKSLASH, byteHits, findByte, findEither, isDigit, MINUS, sameBytes, setSpan, SPACE, spanAt } from "./bytes";
import { BAD, DROP, judge, RECORDS } from "./rows";

/** The value is in quotes, so a backslash hides the byte after it. */
const QUOTED: u32 = 1;
/** The value is digits, or a dash. */
const DIGITS: u32 = 2;
/** A dash is a missing value. */
const DASH_IS_MISSING: u32 = 4;
/** The line may end within this value. */
const MAY_END: u32 = 8;
/** The value is empty: the step stands for the text that opens the line. */
const OPENING: u32 = 16;

const QUESTION_MARK: u8 = 63;

/** A value and the fixed text that ends it. With no such text, the value is the rest of the line. */
@unmanaged
class Step {
  column: usize;
  flags: u32;
  text: usize;
  textLength: u32;
}

// @inline
function findText(at: usize, end: usize, step: Step): usize {
  const text = step.text;
  const length = step.textLength;
  if (length == 0) return end;
  const first = load<u8>(text);
  const escape: u32 = step.flags & QUOTED ? BACKSLASH : first;
  while (at < end) {
    // Most values are short, and a word answers sooner than a vector.
    const word = load<u64>(at);
    const hits = byteHits(word, first) | byteHits(word, escape);
    at = hits != 0 ? at + (usize(ctz(hits)) >> 3) : findEither(at + 8, end, first, escape);
    if (at + length > end) break;
    if (sameBytes(at, text, length)) return at;
    at += load<u8>(at) == first ? 1 : 2;
  }
  return end;
}

// @inline
function allDigits(at: usize, end: usize): bool {
  const length = u32(end - at);
  if (length - 1 < 8) {
    const digits = load<u64>(at) ^ 0x3030303030303030;
    return (((digits + 0x7676767676767676) | digits) & 0x8080808080808080) << (64 - 8 * length) == 0;
  }
  while (at < end && isDigit(load<u8>(at))) at++;
  return at == end && length != 0;
}

export function scanTemplate(count: u32, steps: usize, stepCount: u32, dropsBlank: bool): void {
  const stepsEnd = steps + stepCount * offsetof<Step>();
  for (let row: u32 = 0; row < count; row++) {
    let at = spanAt(RECORDS, row).start;
    const end = at + spanAt(RECORDS, row).length;
    if (at == end && dropsBlank) {
      judge(row, DROP);
      continue;
    }
    for (let address = steps; address < stepsEnd; address += offsetof<Step>()) {
      const step = changetype<Step>(address);
      const flags = step.flags;
      const stop = findText(at, end, step);
      setSpan(step.column, row, at, stop);
      if (flags & (DIGITS | DASH_IS_MISSING | OPENING)) {
        const dash = stop == at + 1 && load<u8>(at) == MINUS;
        if (dash && flags & DASH_IS_MISSING) setSpan(step.column, row, at, at);
        if (flags & OPENING ? stop != at : flags & DIGITS && !dash && !allDigits(at, stop)) judge(row, BAD);
      }
      if (stop == end) {
        if (!(flags & MAY_END)) judge(row, BAD);
        break;
      }
      at = stop + step.textLength;
    }
  }
}

/** Cuts requests of exactly three words. Any other leaves the three fields empty. */
export function splitRequests(count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(requests, row).start;
    const end = start + spanAt(requests, row).length;
    const first = findByte(start, end, SPACE);
    const second = findByte(first + 1, end, SPACE);
    const whole = first > start && second > first + 1 && second + 1 < end && findByte(second + 1, end, SPACE) == end;
    setSpan(methods, row, start, whole ? first : start);
    setSpan(urls, row, first + 1, whole ? second : first + 1);
    setSpan(protocols, row, second + 1, whole ? end : second + 1);
  }
}

export function splitUrls(count: u32, urls: usize, paths: usize, queries: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(urls, row).start;
    const end = start + spanAt(urls, row).length;
    const mark = findByte(start, end, QUESTION_MARK);
    setSpan(paths, row, start, mark);
    setSpan(queries, row, min(end, mark + 1), end);
  }
}
