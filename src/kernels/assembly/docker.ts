// Docker's json-file lines in the form that Docker gives them. They are cut much sooner than by the JSON parser, since
// the end of the text is found from the line's end, and its many escapes are passed only once.
import { mask64 } from "./bits";
import { BACKSLASH, copy, ESCAPE, findEither, QUOTE, setSpan, SPACE, spanAt, WINDOW_BYTES } from "./bytes";
import { escapedByte } from "./escapes";
import { RECORDS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";
import { escapeBytes, escapedCodePoint, escapedUnit, writeUtf8 } from "./unicode-escapes";

// Pieces of `{"log":"…","stream":"stdout","time":"…"}` as numbers, the first byte lowest.
/** `{"log":"` */
const OPENING: u64 = 0x223a_2267_6f6c_227b;
/** `","strea` */
const STREAM_KEY: u64 = 0x6165_7274_7322_2c22;
/** `m":"stdo` and `ut","tim` */
export const STDOUT_FRONT: u64 = 0x6f64_7473_223a_226d;
const STDOUT_BACK: u64 = 0x6d69_7422_2c22_7475;
/** `m":"stde` and `rr","tim` */
const STDERR_FRONT: u64 = 0x6564_7473_223a_226d;
const STDERR_BACK: u64 = 0x6d69_7422_2c22_7272;
/** `e":"` and `"}` */
const TIME_KEY_END: u32 = 0x223a_2265;
const CLOSING: u16 = 0x7d22;

export const OPENING_BYTES: u32 = 8;
// Where things are, counted from the end of the text.
const STREAM_AT: u32 = 12;
const STREAM_END: u32 = 18;
const TIME_AT: u32 = 28;
/** The length of `","stream":"stdout","time":"2024-03-01T10:00:00Z"}`. */
const SHORTEST_ENDING: u32 = 50;

/** The bits of what `cutDockerLines` returns: some records are left to the JSON parser; some message has an escape byte. */
export const HAS_OTHERS: u32 = 1;
export const HAS_CODES: u32 = 2;
let findings: u32 = 0;

/** The quote that closes the line's `log`, or 0 if Docker did not write the line. */
// @inline
export function endOfDockerText(start: usize, end: usize): usize {
  const text = start + OPENING_BYTES;
  if (text + SHORTEST_ENDING > end || load<u64>(start) != OPENING) return 0;
  let at = end - SHORTEST_ENDING;
  for (; load<u64>(at) != STREAM_KEY; at--) if (at == text) return 0;
  return at;
}

// @inline
function hasUsualEnding(at: usize, end: usize): bool {
  const front = load<u64>(at, 8);
  const back = load<u64>(at, 16);
  const hasStream = (front == STDOUT_FRONT && back == STDOUT_BACK) || (front == STDERR_FRONT && back == STDERR_BACK);
  if (!hasStream || load<u32>(at, 24) != TIME_KEY_END || load<u16>(end - 2) != CLOSING) return false;
  return findEither(at + TIME_AT, end, QUOTE, BACKSLASH) == end - 2;
}

// @inline
function specialsAt(at: usize): v128 {
  const bytes = v128.load(at);
  const marks = v128.or(i8x16.eq(bytes, i8x16.splat(BACKSLASH)), i8x16.eq(bytes, i8x16.splat(QUOTE)));
  return v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(SPACE)));
}

/** Returns the end of what it wrote, or 0 if the text has a rare escape or is no JSON string. */
// @inline
function unescapeText(to: usize, from: usize, end: usize): usize {
  for (let window = from; window < end; window = max(from, window + WINDOW_BYTES)) {
    let hits = mask64(specialsAt(window), specialsAt(window + 16), specialsAt(window + 32), specialsAt(window + 48));
    while (hits != 0) {
      const place = ctz(hits);
      const at = window + usize(place);
      if (at >= end) break;
      if (load<u8>(at) != BACKSLASH || at + 1 == end) return 0;
      // The escaped byte may be special too.
      hits &= ~(u64(3) << place);
      to = copy(to, from, u32(at - from));
      from = at + 2;
      const letter = load<u8>(at, 1);
      const byte = letter == QUOTE ? QUOTE : escapedByte(letter, QUOTE);
      if (byte != 0) {
        store<u8>(to++, byte);
        continue;
      }
      if (escapedUnit(at, end) < 0) return 0;
      const codePoint = escapedCodePoint(at, end);
      if (codePoint == ESCAPE) findings |= HAS_CODES;
      to = writeUtf8(to, codePoint);
      window = (from = at + escapeBytes(codePoint)) - WINDOW_BYTES;
      break;
    }
  }
  return copy(to, from, u32(end - from));
}

/** `others` gets the records that are left to the JSON parser, and lacks the rest. */
export function cutDockerLines(count: u32, times: usize, streams: usize, messages: usize, others: usize): u32 {
  findings = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(RECORDS, row).start;
    const end = start + spanAt(RECORDS, row).length;
    const ending = endOfDockerText(start, end);
    const message = borrowScratch(u32(end - start));
    const stop = ending != 0 && hasUsualEnding(ending, end) ? unescapeText(message, start + OPENING_BYTES, ending) : 0;
    if (stop == 0) {
      setSpan(others, row, start, end);
      findings |= HAS_OTHERS;
      continue;
    }
    keepScratch(stop);
    setSpan(others, row, 0, 0);
    setSpan(messages, row, message, stop);
    setSpan(streams, row, ending + STREAM_AT, ending + STREAM_END);
    setSpan(times, row, ending + TIME_AT, end - 2);
  }
  return findings;
}
