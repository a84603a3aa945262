import bytes from "bytes";
import ms, { type StringValue } from "ms";
import { UsageError } from "./errors.ts";

export const KIB = 2 ** 10;
export const MIB = 2 ** 20;
export const GIB = 2 ** 30;

/** Reads `4096`, `64K`, `1.5G`, `256MB` or `256MiB`. Every unit is a power of 1024. */
export function parseSize(option: string, value: string | number): number {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?|b)?$/i.exec(String(value));
  const size = match && bytes.parse(`${match[1]}${match[2] ?? ""}b`);
  if (!size) throw new UsageError(`${option} needs a size such as 512K, 64M or 2G, not "${value}"`);
  return size;
}

export function formatSize(size: number): string {
  return bytes.format(size, { decimalPlaces: 1, unitSeparator: " " })!.replace(/([KMGTP])B/i, "$1iB");
}

/** Reads `500ms`, `30s`, `10m`, `1h` or `1d`, and gives milliseconds. A number is milliseconds already. */
export function parseDuration(option: string, value: string | number): number {
  const duration = typeof value === "number" ? value : /\d ?[a-z]+$/.test(value) ? ms(value as StringValue) : NaN;
  if (!(duration > 0)) throw new UsageError(`${option} needs a time such as 30s, 10m or 1h, not "${value}"`);
  return duration;
}

export function parseCount(option: string, value: string | number, least: number, most = Infinity): number {
  const count = /^\d+$/.test(String(value)) ? Number(value) : NaN;
  if (count >= least && count <= most) return count;
  const range = most === Infinity ? `from ${least} up` : `from ${least} to ${most}`;
  throw new UsageError(`${option} needs a whole number ${range}, not "${value}"`);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
