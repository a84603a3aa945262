// The keys of `group`: fields, each perhaps in buckets.
import { UsageError } from "../../core/errors.ts";
import { commaList } from "../../core/options.ts";
import { parseDuration } from "../../core/units.ts";

export type TimeBuckets = { kind: "time"; ms: number } | { kind: "months"; months: number };
/** `width` is a decimal number as it was written. With "log", each bucket begins at a power of two. */
export type NumberBuckets = { kind: "width"; width: string } | { kind: "log" };
export type Buckets = TimeBuckets | NumberBuckets;

export interface GroupKey {
  field: string;
  /** As it was written, with its buckets. */
  text: string;
  buckets?: Buckets;
}

const MONTHS_PER_YEAR = 12;

export function areNumberBuckets(buckets: Buckets | undefined): buckets is NumberBuckets {
  return buckets?.kind === "width" || buckets?.kind === "log";
}

function parseBuckets(text: string, option: string): Buckets {
  if (text === "log") return { kind: "log" };
  const amount = Number.parseFloat(text);
  if (amount === 0) throw new UsageError(`${option} needs buckets that are wider than ${text}`);
  if (/\d$/.test(text)) return { kind: "width", width: text };
  if (/(mo|y)$/.test(text)) return { kind: "months", months: text.endsWith("y") ? amount * MONTHS_PER_YEAR : amount };
  return { kind: "time", ms: parseDuration(option, text) };
}

export function parseKeys(list: string, option: string): GroupKey[] {
  return commaList(list, option).map((text) => {
    const [, field, buckets] = /^(.+):(\d+(?:mo|[smhdwy])|\d*\.?\d+|log)$/.exec(text) ?? [];
    return field ? { field, text, buckets: parseBuckets(buckets, option) } : { field: text, text };
  });
}
