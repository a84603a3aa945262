// A job's keys as bytes that sort in the keys' order.
//
// A plain string key is its UTF-8 and nothing more, as on Hadoop. Any other key is TYPED, a byte that UTF-8 never
// has, and one item. An item is a tag and a body that shows where it ends; a descending item is inverted.
//
//   text, bytes   0 as 1 1, 1 as 1 2, then 0
//   number        the double, big-endian, arranged to sort; then 0, or for a bigint how far it is above that double
//   tuple         its items, then 0
import { MAX_NESTING, TYPED_KEY } from "../kernels/exports.ts";
import { Cursor, readText } from "./cursor.ts";
import { isList, toJson } from "./json.ts";

export const TYPED = TYPED_KEY;

const END = 0;
const ESCAPE = 1;
const TEXT = 0x10;
const NULL = 0x11;
const FALSE = 0x12;
const TRUE = 0x13;
const NUMBER = 0x14;
const DATE = 0x15;
const BYTES = 0x16;
const TUPLE = 0x17;
const OBJECT = 0x18;
const LAST_ASCENDING = 0x7f;

const double = new DataView(new ArrayBuffer(8));

function writeDouble(out: Cursor, tag: number, value: number): void {
  const { bytes, view, at } = out;
  bytes[at] = tag;
  // One spelling each for zero and NaN.
  if (Number.isNaN(value)) double.setBigUint64(0, 0x7ff8n << 48n);
  else double.setFloat64(0, value + 0);
  const flip = double.getInt32(0) >> 31;
  view.setInt32(at + 1, double.getInt32(0) ^ (flip | (1 << 31)));
  view.setInt32(at + 5, double.getInt32(4) ^ flip);
  bytes[at + 9] = 0;
  out.at = at + 10;
}

function writeBigint(out: Cursor, value: bigint): void {
  let below = Number(value);
  if (!Number.isFinite(below) || below === -Number.MAX_VALUE)
    throw new TypeError("a bigint key must be within ±10^308");
  if (BigInt(below) > value) {
    double.setFloat64(0, below);
    double.setBigInt64(0, double.getBigInt64(0) + (below > 0 ? -1n : 1n));
    below = double.getFloat64(0);
  }
  writeDouble(out, NUMBER, below);
  const rest = (value - BigInt(below)).toString(16);
  const restBytes = Buffer.from(rest.length % 2 ? `0${rest}` : rest, "hex");
  out.bytes[out.at - 1] = restBytes.length;
  out.writeBytes(restBytes);
}

function writeEscaped(out: Cursor, tag: number, content: string | Uint8Array): void {
  out.writeByte(tag);
  const start = out.at;
  if (typeof content === "string") out.writeText(content);
  else out.writeBytes(content);
  let at = start;
  while (at < out.at && out.bytes[at] > ESCAPE) at++;
  if (at < out.at) {
    const rest = Buffer.from(out.bytes.subarray(at, out.at));
    out.at = at;
    for (const byte of rest) {
      out.reserve(0);
      if (byte <= ESCAPE) out.writeByte(ESCAPE);
      out.writeByte(byte <= ESCAPE ? byte + 1 : byte);
    }
  }
  out.writeByte(END);
}

function invert(bytes: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; at++) bytes[at] ^= 0xff;
}

/** With `objects`, an object is taken as its JSON, which is enough to tell values apart but not to read them back. */
export function writeItem(out: Cursor, item: unknown, objects = false, depth = 0): void {
  out.reserve(0);
  if (typeof item === "string") writeEscaped(out, TEXT, item);
  else if (typeof item === "number") writeDouble(out, NUMBER, item);
  else if (typeof item === "bigint") writeBigint(out, item);
  else if (typeof item === "boolean") out.writeByte(item ? TRUE : FALSE);
  else if (item === null) out.writeByte(NULL);
  else if (item instanceof Uint8Array) writeEscaped(out, BYTES, item);
  else if (item instanceof Date) writeDouble(out, DATE, item.getTime());
  else if ((objects ? isList(item) : Array.isArray(item)) && depth < MAX_NESTING) {
    out.writeByte(TUPLE);
    for (const inner of item as Iterable<unknown>) writeItem(out, inner, objects, depth + 1);
    out.reserve(0);
    out.writeByte(END);
  } else if (objects) writeEscaped(out, OBJECT, toJson(item, true));
  else {
    const kind =
      item === undefined ? "undefined" : Array.isArray(item) ? "an array that contains itself" : `this ${typeof item}`;
    throw new TypeError(
      `${kind} can't be a key; use a string, number, bigint, boolean, null, date, bytes, or an array of these`,
    );
  }
}

/** Writes a key in its TYPED form. `descending` has a flag for each item of a tuple, or one for any other key. */
export function writeTypedKey(out: Cursor, key: unknown, descending: readonly boolean[]): void {
  out.reserve(0);
  out.writeByte(TYPED);
  if (typeof key === "number" && descending.length === 0) return writeDouble(out, NUMBER, key);
  const isTuple = Array.isArray(key);
  if (isTuple) out.writeByte(TUPLE);
  for (let index = 0; index < (isTuple ? key.length : 1); index++) {
    const start = out.at;
    writeItem(out, isTuple ? key[index] : key);
    if (index < descending.length && descending[index]) invert(out.bytes, start, out.at);
  }
  if (isTuple) out.writeByte(END);
}

/** Where the item at `at` ends: past `end` if it is cut off there. */
function skipItem(bytes: Uint8Array, at: number, end: number): number {
  const flip = bytes[at] > LAST_ASCENDING ? 0xff : 0;
  const tag = bytes[at++] ^ flip;
  if (tag === NUMBER || tag === DATE) return at + 9 + (at + 8 < end ? bytes[at + 8] ^ flip : 0);
  if (tag >= NULL && tag <= TRUE) return at;
  while (at < end && bytes[at] !== flip) at = tag === TUPLE ? skipItem(bytes, at, end) : at + 1;
  return at + 1;
}

/** Where the part of a TYPED key that decides its group ends: after `groupBy` items of a tuple, or after all. */
export function groupEnd(bytes: Uint8Array, start: number, end: number, groupBy: number | undefined): number {
  let at = start + (groupBy ? 2 : 1);
  for (let left = groupBy ?? 1; left > 0 && at < end; left--) at = skipItem(bytes, at, end);
  return Math.min(at, end);
}

function readEscaped(from: Cursor, asText: boolean): string | Buffer {
  const { bytes, at: start } = from;
  let end = start;
  while (bytes[end] > ESCAPE) end++;
  if (asText && bytes[end] === END) {
    from.at = end + 1;
    return readText(bytes, start, end);
  }
  end = bytes.indexOf(END, end);
  const content = Buffer.allocUnsafe(end - start);
  let length = 0;
  for (let at = start; at < end; at++) content[length++] = bytes[at] === ESCAPE ? bytes[++at] - 1 : bytes[at];
  from.at = end + 1;
  return asText ? content.toString("utf8", 0, length) : content.subarray(0, length);
}

function readNumber(from: Cursor): number | bigint {
  const high = from.view.getInt32(from.at);
  const flip = ~high >> 31;
  double.setInt32(0, high ^ (flip | (1 << 31)));
  double.setInt32(4, from.view.getInt32(from.at + 4) ^ flip);
  const rest = from.at + 9;
  from.at = rest + from.bytes[rest - 1];
  const value = double.getFloat64(0);
  return from.at === rest ? value : BigInt(value) + BigInt(`0x${from.bytes.toString("hex", rest, from.at)}`);
}

export function readItem(from: Cursor): unknown {
  const start = from.at;
  const tag = from.bytes[start];
  if (tag > LAST_ASCENDING) {
    // Turning it round in place and back again is quicker than copying it.
    const end = skipItem(from.bytes, start, from.bytes.length);
    invert(from.bytes, start, end);
    const item = readItem(from);
    invert(from.bytes, start, end);
    return item;
  }
  from.at++;
  if (tag === NUMBER) return readNumber(from);
  if (tag === DATE) return new Date(readNumber(from) as number);
  if (tag >= NULL && tag <= TRUE) return tag === NULL ? null : tag === TRUE;
  if (tag !== TUPLE) return readEscaped(from, tag !== BYTES);
  const items: unknown[] = [];
  while (from.bytes[from.at] !== END) items.push(readItem(from));
  from.at++;
  return items;
}

/** Reads a key, or with `groupBy` its first items: the item itself for 1. */
export function readKey(from: Cursor, start: number, length: number, groupBy?: number): unknown {
  if (length === 0 || from.bytes[start] !== TYPED) return from.bytes.toString("utf8", start, start + length);
  from.at = start + (groupBy ? 2 : 1);
  if (!groupBy || groupBy === 1) return readItem(from);
  const items: unknown[] = [];
  while (items.length < groupBy) items.push(readItem(from));
  return items;
}

const SURROGATE = /[\ud800-\udfff]/;
const left = new Cursor();
const right = new Cursor();

/** The order of keys, for values that are compared in memory. */
export function compareItems(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number" && !Number.isNaN(a - b)) return a - b;
  if (typeof a === "string" && typeof b === "string") {
    // Only surrogates set the orders of UTF-16 and UTF-8 apart.
    if (!SURROGATE.test(a) && !SURROGATE.test(b)) return a < b ? -1 : a > b ? 1 : 0;
  } else if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = 0; index < a.length && index < b.length; index++) {
      const order = compareItems(a[index], b[index]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }
  left.at = right.at = 0;
  writeItem(left, a, true);
  writeItem(right, b, true);
  return left.bytes.compare(right.bytes, 0, right.at, 0, left.at);
}
