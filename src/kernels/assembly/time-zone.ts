// The zone at the end of a stamp. An offset is applied here; a name is handed to TypeScript, which knows the zones.
import { CLOSE_SQUARE, COLON, isDigit, isLetter, MINUS, OPEN_SQUARE, PLUS, SLASH, UNDERSCORE } from "./bytes";
import { FIXED_OFFSET, LOCAL_ZONE, parts } from "./time-parts";
import { at, digitsAhead, end, lettersAhead, moveTo, peek } from "./time-text";
import { take, takeBlanks, takeNumber, takeWord } from "./time-text";

const OPENING_PARENTHESIS: u8 = 40;
const CLOSING_PARENTHESIS: u8 = 41;

// @inline
export function isSign(byte: u32): bool {
  return byte == PLUS || byte == MINUS;
}

/** `+01`, `+0100`, `+01:00` or `+01:00:00`, with the sign next. The hour has at least `hourDigits` digits. */
// @inline
export function takeOffset(hourDigits: u32): bool {
  const sign = peek() == MINUS ? -1 : 1;
  moveTo(at + 1);
  const hours = takeNumber(hourDigits, 2);
  const minutes = take(COLON) || isDigit(peek()) ? takeNumber(2, 2) : 0;
  const seconds = take(COLON) ? takeNumber(2, 2) : 0;
  parts.offsetSeconds = sign * ((hours * 60 + minutes) * 60 + seconds);
  parts.zone = FIXED_OFFSET;
  return u32(hours) < 24 && u32(minutes) < 60 && u32(seconds) < 60;
}

/** Letters such as `CET`, or a name such as `America/Port-au-Prince`. An offset that came before it prevails. */
function takeZoneName(): bool {
  const start = at;
  moveTo(at + lettersAhead());
  if (at == start) return false;
  if (peek() == SLASH) {
    for (let byte = peek(); isLetter(byte) || isDigit(byte) || isSign(byte) || byte == SLASH || byte == UNDERSCORE;) {
      moveTo(at + 1);
      byte = peek();
    }
  }
  if (parts.zone == FIXED_OFFSET) return true;
  parts.zone = start;
  parts.zoneLength = u32(at - start);
  return true;
}

/** An offset, `Z`, `UTC`, `GMT+1`, or a name. */
export function takeZone(): bool {
  if (isSign(peek())) return takeOffset(2);
  const letters = lettersAhead();
  const isUtc = letters == 1 ? takeWord("z") : letters == 3 && (takeWord("utc") || takeWord("gmt"));
  if (!isUtc) return takeZoneName();
  // A lone hour is short, as in `GMT+1` and `GMT+5:30`.
  if (isSign(peek())) return takeOffset(1);
  parts.offsetSeconds = 0;
  parts.zone = FIXED_OFFSET;
  return true;
}

/** Passes the rest of the text, if it ends in this byte. */
function takeRestUpTo(last: u8): bool {
  moveTo(end - 1);
  return take(last);
}

/** Go adds the reading of its monotonic clock, as in ` m=+0.1`. */
function takeMonotonicClock(): bool {
  if (!takeWord("m=") || !isSign(peek())) return false;
  moveTo(at + 1);
  moveTo(at + digitsAhead());
  if (takeWord(".")) moveTo(at + digitsAhead());
  return true;
}

/** `+0100 CET`, or `+0545 +0545` where the zone has no letters. */
function takeZoneAgain(): bool {
  const offset = parts.offsetSeconds;
  return isSign(peek()) ? takeOffset(2) && parts.offsetSeconds == offset : lettersAhead() > 2 && takeZoneName();
}

/** All that may follow the clock: a zone, and what Java, Go and JavaScript add to it. Returns whether that was all. */
export function takeZoneToEnd(): bool {
  takeBlanks();
  if (at < end && peek() != OPEN_SQUARE && parts.zone == LOCAL_ZONE && !takeZone()) return false;
  const isApart = takeBlanks();
  if (at == end) return true;
  if (take(OPEN_SQUARE)) {
    if (parts.zone == FIXED_OFFSET) return takeRestUpTo(CLOSE_SQUARE);
    return parts.zone == LOCAL_ZONE && takeZoneName() && take(CLOSE_SQUARE) && at == end;
  }
  if (!isApart || parts.zone != FIXED_OFFSET) return false;
  if (take(OPENING_PARENTHESIS)) return takeRestUpTo(CLOSING_PARENTHESIS);
  if (!takeZoneAgain()) return false;
  return (!takeBlanks() || takeMonotonicClock()) && at == end;
}
