// How cells are shown to a person, in a table or a chart. Every other format is exact.
import cliTruncate from "cli-truncate";
import stringWidth from "string-width";
import type { TimeZone } from "../formats/time-zone.ts";
import { NUMBER } from "./shape.ts";

const MINUTE_MS = 60_000;
/** A fraction with more digits is long. Microseconds and coordinates have as many. */
const MOST_EXACT_PLACES = 6;
const SHOWN_PLACES = 2;
const SHOWN_DIGITS = 4;
const LONG_FRACTION = new RegExp(`^-?\\d+\\.\\d{${MOST_EXACT_PLACES + 1}}`);

let rounding: Intl.NumberFormat | undefined;

/** Rounds a number's text to two places, or to four digits if that is finer. An exact number is rounded only if it is long. */
export function rounded(cell: string, isDouble = false): string {
  if (!NUMBER.test(cell) || !(isDouble ? cell.includes(".") : LONG_FRACTION.test(cell))) return cell;
  rounding ??= new Intl.NumberFormat("en-US", {
    useGrouping: false,
    maximumFractionDigits: SHOWN_PLACES,
    maximumSignificantDigits: SHOWN_DIGITS,
    roundingPriority: "morePrecision",
  });
  // Intl takes a text with all its digits, as long as it is within the range of doubles.
  const [digits, ...exponent] = cell.split("e");
  return Number.isFinite(Number(digits)) ? [rounding.format(digits as `${number}`), ...exponent].join("e") : cell;
}

/** Such as `+01:00`. */
export function offsetText(offsetMs: number): string {
  const clock = new Date(Math.abs(offsetMs)).toISOString().slice("1970-01-01T".length, -".000Z".length);
  return (offsetMs < 0 ? "-" : "+") + (offsetMs % MINUTE_MS === 0 ? clock.slice(0, -":00".length) : clock);
}

/** A bucket's name on the zone's clock. It keeps its offset, since an hour occurs twice in autumn. */
export function inZone(bucket: string, zone: TimeZone): string {
  const time = Date.parse(bucket);
  if (zone.isUtc || Number.isNaN(time)) return bucket;
  const offsetMs = zone.offsetAt(time);
  return new Date(time + offsetMs).toISOString().replace(/(\.000)?Z$/, offsetText(offsetMs));
}

/** No terminal is so wide. Measuring takes quadratic time, so a longer cell is not measured. */
const MEASURED_LENGTH = 1000;

export function widthOf(cell: string): number {
  if (cell.length > MEASURED_LENGTH) return Infinity;
  return /^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell);
}

/** Takes out the middle, since paths and addresses often differ only at their ends. */
export function shortened(cell: string, width: number): string {
  if (widthOf(cell) <= width) return cell;
  const ends = cell.length > 2 * MEASURED_LENGTH ? cell.slice(0, MEASURED_LENGTH) + cell.slice(-MEASURED_LENGTH) : cell;
  return cliTruncate(ends, width, { position: "middle" });
}
