// Where buckets begin. A bucket is named by its lower bound.
import { type Decimal, formatDecimal, parseDecimal } from "../../encoding/decimal.ts";
import type { TimeZone } from "../../formats/time-zone.ts";
import type { Buckets, NumberBuckets, TimeBuckets } from "./keys.ts";

const QUARTER_HOUR_MS = 900_000;
const DAY_MS = 86_400_000;
const SHORTEST_MONTH_MS = 28 * DAY_MS;
const MEAN_MONTH_MS = (365.25 * DAY_MS) / 12;

export function timeBound(buckets: TimeBuckets, zone: TimeZone, time: number): number {
  return buckets.kind === "time" ? zone.bucketStart(time, buckets.ms) : zone.monthStart(time, buckets.months);
}

export function timeText(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

/** Rounded down. */
function quotient(value: Decimal, width: Decimal): bigint {
  const [top, bottom] = [value.digits * 10n ** BigInt(width.places), width.digits * 10n ** BigInt(value.places)];
  return top / bottom - BigInt(top % bottom < 0n);
}

/** Exact for a number of any length. */
export function numberBound(buckets: NumberBuckets, number: string): string {
  if (buckets.kind === "log") {
    const whole = quotient(parseDecimal(number), { digits: 1n, places: 0 });
    return whole < 1n ? "0" : String(1n << BigInt(whole.toString(2).length - 1));
  }
  const width = parseDecimal(buckets.width);
  return formatDecimal({ digits: quotient(parseDecimal(number), width) * width.digits, places: width.places }, true);
}

/** The name of the bucket after the one of this name. */
export function nextBucket(buckets: Buckets, zone: TimeZone, name: string): string {
  if (buckets.kind === "log") return name === "0" ? "1" : String(2n * BigInt(name));
  if (buckets.kind === "width") {
    const width = parseDecimal(buckets.width);
    return formatDecimal({ ...width, digits: (quotient(parseDecimal(name), width) + 1n) * width.digits }, true);
  }
  // Where clocks change, a bucket can be up to two hours shorter or longer, so the next one is found by probing.
  const start = Date.parse(name);
  const usualMs = buckets.kind === "time" ? buckets.ms : buckets.months * SHORTEST_MONTH_MS;
  const stepMs = Math.min(usualMs, QUARTER_HOUR_MS);
  let probe = start + (zone.isUtc ? usualMs : Math.max(stepMs, usualMs - DAY_MS / 12));
  while (timeBound(buckets, zone, probe) <= start) probe += stepMs;
  return timeText(timeBound(buckets, zone, probe));
}

/** About how many buckets lie between two of these names. */
export function bucketsBetween(buckets: Buckets, first: string, last: string): number {
  if (buckets.kind === "log") return BigInt(last).toString(2).length;
  if (buckets.kind === "width")
    return first === last ? 0 : (Number(last) - Number(first)) / Number(buckets.width) || Infinity;
  return (
    (Date.parse(last) - Date.parse(first)) / (buckets.kind === "time" ? buckets.ms : buckets.months * MEAN_MONTH_MS)
  );
}
