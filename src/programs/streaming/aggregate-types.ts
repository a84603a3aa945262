// The types of `-reducer aggregate`, each of which says what to do with a key's values.
import type { Address } from "../../kernels/exports.ts";
import { bytes } from "../../kernels/kernel.ts";
import { foldedLong } from "./long-values.ts";

const DIGIT_ZERO = 0x30;
const SAFE_DIGITS = 15;
const DOUBLE = /^[-+]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[dDfF]?)$/;

/** Takes one key's values. In the result, one character is one byte. */
export interface Aggregator {
  add(start: Address, end: Address): void;
  result(): string;
}

export class BadValue extends Error {}

function parseLong(text: string): bigint {
  if (!/^[-+]?\d+$/.test(text) || BigInt.asIntN(64, BigInt(text)) !== BigInt(text))
    throw new BadValue("a 64-bit integer");
  return BigInt(text);
}

/** A number if it is a few plain digits, as nearly all are. */
function readLong(start: Address, end: Address): number | bigint {
  const folded = foldedLong(start, end);
  if (folded !== undefined) return folded;
  let value = 0;
  let at = start;
  for (let digit; at < end && (digit = bytes[at] - DIGIT_ZERO) >= 0 && digit <= 9; at++) value = 10 * value + digit;
  return at === end && end > start && end - start <= SAFE_DIGITS
    ? value
    : parseLong(bytes.toString("latin1", start, end));
}

/** As Java's Double.toString. */
function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  const [digits, exponent] = (isPlain ? String(value) : value.toExponential()).split("e");
  return (digits.includes(".") ? digits : `${digits}.0`) + (isPlain ? "" : `E${Number(exponent)}`);
}

function longSum(): Aggregator {
  let small = 0;
  let large = 0n;
  return {
    add(start, end) {
      const value = readLong(start, end);
      if (typeof value === "number" && small + value <= Number.MAX_SAFE_INTEGER) small += value;
      else large += BigInt(value);
    },
    result: () => String(large === 0n ? small : BigInt.asIntN(64, large + BigInt(small))),
  };
}

function doubleSum(): Aggregator {
  let sum = 0;
  return {
    add(start, end) {
      const text = bytes.toString("latin1", start, end).trim();
      if (!DOUBLE.test(text)) throw new BadValue("a number");
      sum += Number.parseFloat(text);
    },
    result: () => formatDouble(sum),
  };
}

/** Strings compare by UTF-16 units, as in Java. */
function extreme(read: (start: Address, end: Address) => number | bigint | string, wanted: "min" | "max"): Aggregator {
  let best: ReturnType<typeof read> | undefined;
  return {
    add(start, end) {
      const value = read(start, end);
      if (best === undefined || (wanted === "min" ? value < best : value > best)) best = value;
    },
    result: () => Buffer.from(String(best)).toString("latin1"),
  };
}

function readText(start: Address, end: Address): string {
  return bytes.toString("utf8", start, end);
}

function uniqueCount(): Aggregator {
  const seen = new Set<string>();
  return { add: (start, end) => seen.add(bytes.toString("latin1", start, end)), result: () => String(seen.size) };
}

/** The result describes the counts of the items: how many, least, median, most, mean, standard deviation. */
function histogram(): Aggregator {
  const countOf = new Map<string, bigint>();
  return {
    add(start, end) {
      const text = bytes.toString("latin1", start, end);
      const tab = text.lastIndexOf("\t");
      const item = tab < 0 ? text : text.slice(0, tab);
      countOf.set(item, (countOf.get(item) ?? 0n) + (tab < 0 ? 1n : parseLong(text.slice(tab + 1))));
    },
    result() {
      const counts = BigInt64Array.from(countOf.values()).sort();
      const { length } = counts;
      const mean = Number(counts.reduce((sum, count) => sum + count)) / length;
      const deviation = Math.sqrt(counts.reduce((sum, count) => sum + (Number(count) - mean) ** 2, 0) / length);
      return [
        length,
        counts[0],
        counts[length >> 1],
        counts[length - 1],
        formatDouble(mean),
        formatDouble(deviation),
      ].join("\t");
    },
  };
}

export const TYPES: Record<string, () => Aggregator> = {
  LongValueSum: longSum,
  LongValueMax: () => extreme(readLong, "max"),
  LongValueMin: () => extreme(readLong, "min"),
  DoubleValueSum: doubleSum,
  StringValueMax: () => extreme(readText, "max"),
  StringValueMin: () => extreme(readText, "min"),
  UniqValueCount: uniqueCount,
  ValueHistogram: histogram,
};
const BY_LOWER_CASE = new Map(Object.entries(TYPES).map(([name, create]) => [name.toLowerCase(), create]));

/** The name's case does not matter. */
export function typeNamed(name: string): (() => Aggregator) | undefined {
  return BY_LOWER_CASE.get(name.toLowerCase());
}
