// A job's values as bytes: a tag, then what the tag needs. `undefined` alone takes no bytes at all.
import { MAX_NESTING } from "../kernels/exports.ts";
import { type Cursor, readText } from "./cursor.ts";
import { readNumbered, type ShapeList, writeNumbered } from "./dictionary.ts";
import { isPlain, refuseOpaque } from "./json.ts";
import { type Shape, shapeOf, textOf } from "./shapes.ts";

// No value begins with 0 or 1: aggregation marks its own records with those.
const UNDEFINED = 2;
const NULL = 3;
const FALSE = 4;
const TRUE = 5;
const INT32 = 6;
const DOUBLE = 7;
const DATE = 8;
const TEXT = 9;
const BIGINT = 10;
const BYTES = 11;
const ARRAY = 12;
/** The names as one JSON text, then the values. */
const OBJECT = 13;
const SET = 14;
const MAP = 15;
/** The number of the shape, then the values. */
const NUMBERED_OBJECT = 16;
/** The place of its class in TYPED_ARRAYS, then its memory. */
const TYPED_ARRAY = 17;
/** An array of nothing but such numbers, without a tag for each. */
const INT32_ARRAY = 18;
const DOUBLE_ARRAY = 19;
/** Tags from here on are a text of `tag - SHORT_TEXT` bytes. */
const SHORT_TEXT = 64;
const SHORT_TEXT_UNITS = 63;

const TYPED_ARRAYS = [
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8ClampedArray,
  BigInt64Array,
  BigUint64Array,
];

function writeLength(out: Cursor, tag: number, length: number): void {
  out.writeByte(tag);
  out.view.setInt32(out.at, length, true);
  out.at += 4;
}

function writeText(out: Cursor, text: string, tag = TEXT): void {
  const start = out.at;
  const isShort = tag === TEXT && text.length <= SHORT_TEXT_UNITS;
  out.at += isShort ? 1 : 5;
  out.writeText(text);
  out.bytes[start] = isShort ? SHORT_TEXT + out.at - start - 1 : tag;
  if (!isShort) out.view.setInt32(start + 1, out.at - start - 5, true);
}

function writeDouble(out: Cursor, tag: number, value: number): void {
  out.writeByte(tag);
  out.view.setFloat64(out.at, value, true);
  out.at += 8;
}

const RECENT_SHAPES = 4;
/** For each depth, the shapes of the last objects that were written there. */
const writtenShapes: Shape[][] = [];
/** That of the value which is being written. */
let shapeList: ShapeList | undefined;

function shapeFor(object: object, depth: number): Shape {
  const recent = (writtenShapes[depth] ??= []);
  for (let index = 0; index < recent.length; index++) if (recent[index].fits(object)) return recent[index];
  const names = Object.keys(object);
  if (recent.unshift(shapeOf(textOf(names), names)) > RECENT_SHAPES) recent.pop();
  return recent[0];
}

function writeObject(out: Cursor, object: Record<string, unknown>, depth: number): void {
  const shape = shapeFor(object, depth);
  const isNumbered = shapeList?.takes(shape);
  out.writeByte(isNumbered ? NUMBERED_OBJECT : OBJECT);
  if (isNumbered) writeNumbered(out, shape);
  else if (!shape.copyTo(out)) {
    const start = out.at;
    writeText(out, shape.text);
    shape.remember(out, start);
  }
  const { names } = shape;
  let index = 0;
  // A member is fetched sooner inside such a loop than by its name. Own members come first.
  for (const name in object) if (index++ < names.length) writeAny(out, object[name], depth + 1);
  if (index < names.length) throw new TypeError("a value lost a member while it was being emitted");
}

function writeItems(out: Cursor, tag: number, items: readonly unknown[], depth: number): void {
  writeLength(out, tag, items.length);
  for (const item of items) writeAny(out, item, depth + 1);
}

function isInt32(value: number): boolean {
  return (value | 0) === value && (value !== 0 || 1 / value > 0);
}

function writeArray(out: Cursor, items: readonly unknown[], depth: number): void {
  const { length } = items;
  let areInt32 = true;
  for (let index = 0; index < length; index++) {
    const item = items[index];
    if (typeof item !== "number") return writeItems(out, ARRAY, items, depth);
    areInt32 &&= isInt32(item);
  }
  const itemBytes = areInt32 ? 4 : 8;
  writeLength(out, areInt32 ? INT32_ARRAY : DOUBLE_ARRAY, length);
  out.reserve(itemBytes * length);
  const { view, at } = out;
  if (areInt32)
    for (let index = 0; index < length; index++) view.setInt32(at + 4 * index, items[index] as number, true);
  else for (let index = 0; index < length; index++) view.setFloat64(at + 8 * index, items[index] as number, true);
  out.at += itemBytes * length;
}

function writeAny(out: Cursor, value: unknown, depth: number): void {
  out.reserve(0);
  if (typeof value === "string") writeText(out, value);
  else if (typeof value === "number") {
    if (isInt32(value)) writeLength(out, INT32, value);
    else writeDouble(out, DOUBLE, value);
  } else if (typeof value === "boolean") out.writeByte(value ? TRUE : FALSE);
  else if (typeof value === "bigint") writeText(out, value.toString(), BIGINT);
  else if (value === undefined || value === null) out.writeByte(value === null ? NULL : UNDEFINED);
  else if (typeof value !== "object") throw new TypeError(`a ${typeof value} can't be a value`);
  else if (depth >= MAX_NESTING) throw new TypeError(`a value contains itself, or nests over ${MAX_NESTING} deep`);
  else if (Array.isArray(value)) writeArray(out, value, depth);
  else if (isPlain(value)) writeObject(out, value as Record<string, unknown>, depth);
  else writeInstance(out, value, depth);
}

function writeTypedArray(out: Cursor, array: ArrayBufferView): void {
  writeLength(out, TYPED_ARRAY, array.byteLength);
  out.writeByte(TYPED_ARRAYS.findIndex((Class) => array instanceof Class));
  out.writeBytes(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
}

function writeInstance(out: Cursor, value: object, depth: number): void {
  if (value instanceof Date) writeDouble(out, DATE, value.getTime());
  else if (value instanceof Uint8Array) {
    writeLength(out, BYTES, value.length);
    out.writeBytes(value);
  } else if (TYPED_ARRAYS.some((Class) => value instanceof Class)) writeTypedArray(out, value as ArrayBufferView);
  else if (value instanceof Set) writeItems(out, SET, [...value], depth);
  else if (value instanceof Map) writeItems(out, MAP, [...value], depth);
  else if ("toJSON" in value && typeof value.toJSON === "function") writeAny(out, value.toJSON(), depth + 1);
  else {
    refuseOpaque(value);
    writeObject(out, value as Record<string, unknown>, depth);
  }
}

/** With `shapes`, the value can be read only by a thread that has learnt that list. */
export function writeValue(out: Cursor, value: unknown, shapes?: ShapeList): void {
  shapeList = shapes;
  if (value !== undefined) writeAny(out, value, 0);
}

/** By the tag of its names, which mostly tells their length: the shape that was read last. */
const readShapes: (Shape | undefined)[] = Array.from({ length: 256 });

function readObject(from: Cursor): object {
  const start = from.at;
  let shape = readShapes[from.bytes[start]];
  if (!shape?.skipIn(from)) {
    shape = readShapes[from.bytes[start]] = shapeOf(readAny(from) as string);
    shape.remember(from, start);
  }
  return shape.build(from, readAny);
}

function readInt32s(from: Cursor, length: number): number[] {
  const items: number[] = [];
  for (let index = 0; index < length; index++) items.push(from.view.getInt32(from.at + 4 * index, true));
  from.at += 4 * length;
  return items;
}

function readDoubles(from: Cursor, length: number): number[] {
  const items: number[] = [];
  for (let index = 0; index < length; index++) items.push(from.view.getFloat64(from.at + 8 * index, true));
  from.at += 8 * length;
  return items;
}

function readTypedArray(from: Cursor, byteLength: number): ArrayBufferView {
  const Class = TYPED_ARRAYS[from.bytes[from.at++]];
  return new Class(new Uint8Array(from.bytes.subarray(from.at, (from.at += byteLength))).buffer);
}

function readAny(from: Cursor): unknown {
  const { bytes, view } = from;
  const tag = bytes[from.at++];
  if (tag >= SHORT_TEXT) return readText(bytes, from.at, (from.at += tag - SHORT_TEXT));
  if (tag === NUMBERED_OBJECT) return readNumbered(from).build(from, readAny);
  if (tag === OBJECT) return readObject(from);
  if (tag <= TRUE) return tag === UNDEFINED ? undefined : tag === NULL ? null : tag === TRUE;
  if (tag === DOUBLE || tag === DATE) {
    const value = view.getFloat64(from.at, true);
    from.at += 8;
    return tag === DATE ? new Date(value) : value;
  }
  const length = view.getInt32(from.at, true);
  from.at += 4;
  if (tag === INT32) return length;
  if (tag === INT32_ARRAY) return readInt32s(from, length);
  if (tag === DOUBLE_ARRAY) return readDoubles(from, length);
  if (tag === TYPED_ARRAY) return readTypedArray(from, length);
  if (tag >= ARRAY) {
    const items: unknown[] = [];
    while (items.length < length) items.push(readAny(from));
    return tag === ARRAY ? items : tag === SET ? new Set(items) : new Map(items as [unknown, unknown][]);
  }
  const start = from.at;
  from.at += length;
  if (tag === BYTES) return Buffer.from(bytes.subarray(start, from.at));
  const text = bytes.toString("utf8", start, from.at);
  return tag === BIGINT ? BigInt(text) : text;
}

export function readValue(from: Cursor, start: number, length: number): unknown {
  from.at = start;
  return length === 0 ? undefined : readAny(from);
}
