// The order of keys, exact sums and Hadoop's hash, written the slow and obvious way.
import { hadoopPart } from "./models.ts";

const RANKS = ["string", "null", "boolean", "number", "date", "bytes", "array"];

function kindOf(item: unknown): string {
  if (item === null) return "null";
  if (Array.isArray(item)) return "array";
  if (item instanceof Date) return "date";
  if (item instanceof Uint8Array) return "bytes";
  return typeof item === "bigint" ? "number" : typeof item;
}

const sign = (a: any, b: any) => (a < b ? -1 : a > b ? 1 : 0);

/** `order` gives the direction of each item of a tuple, or of any other key. */
export function compareKeys(a: any, b: any, order: readonly string[] = []): number {
  const turned = (result: number, index: number) => (order[index] === "desc" ? -result : result);
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = 0; index < Math.min(a.length, b.length); index++) {
      const result = compareKeys(a[index], b[index]);
      if (result !== 0) return turned(result, index);
    }
    return sign(a.length, b.length);
  }
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return turned(sign(RANKS.indexOf(kind), RANKS.indexOf(kindOf(b))), 0);
  if (kind === "string" || kind === "bytes") return turned(Buffer.compare(Buffer.from(a), Buffer.from(b)), 0);
  // NaN comes last, and a number comes before the bigint of the same value.
  return turned(sign(Number.isNaN(a), Number.isNaN(b)) || sign(a, b) || sign(typeof b, typeof a), 0);
}

const PLACES = 1074n;

function scaled(value: number | bigint): bigint {
  if (typeof value === "bigint") return value << PLACES;
  let doublings = 0n;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  return BigInt(value) << (PLACES - doublings);
}

/** Adds without rounding, writes the total out in decimal, and leaves the one rounding to `Number`. */
export function exactSum(values: (number | bigint)[]): number | bigint {
  const infinite = values.filter((value) => value === Infinity || value === -Infinity) as number[];
  if (infinite.length > 0) return infinite.reduce((a, b) => a + b);
  const total = values.reduce<bigint>((sum, value) => sum + scaled(value), 0n);
  if (values.some((value) => typeof value === "bigint") && total % (1n << PLACES) === 0n) return total >> PLACES;
  return Number(`${total * 5n ** PLACES}e-${PLACES}`);
}

/** The part to which Hadoop sends a Text or a LongWritable. Nothing for other keys. */
export function partOnHadoop(key: unknown, parts: number): number | undefined {
  if (typeof key === "string") return hadoopPart(Buffer.from(key), parts);
  if (typeof key !== "bigint" && !Number.isInteger(key)) return undefined;
  return Number(BigInt.asUintN(31, BigInt(key as number))) % parts;
}
