// Lets an object cross the shuffle with a number in place of its members' names. A map task lists the shapes that it
// has numbered, and every reduce task is given all lists. The number is a hash of the names, so tasks need not agree on
// anything beforehand.
import type { Cursor } from "./cursor.ts";
import { type Shape, shapeOf } from "./shapes.ts";

const NUMBER_BYTES = 6;
/** Shapes that seldom come, as where data is used for names, are written out each time. */
const USES_BEFORE_LISTING = 32;
const MAX_LISTED_LENGTH = 128 * 1024;
const MULTIPLIERS = [0x9e3779b1, 0x85ebca6b];

const numbered = new Map<number, Shape>();
/** By the first byte of its number: the shape that was read last. */
const recent: (Shape | undefined)[] = Array.from({ length: 256 });

function hashOf(text: string, multiplier: number): number {
  let hash = text.length;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), multiplier);
    hash ^= hash >>> 15;
  }
  return hash;
}

function numberOf(low: number, high: number): number {
  return (low >>> 0) + 2 ** 32 * high;
}

/** Makes the shape known by its number in this thread. */
function enter(shape: Shape): void {
  shape.low = hashOf(shape.text, MULTIPLIERS[0]);
  shape.high = hashOf(shape.text, MULTIPLIERS[1]) >>> 16;
  const number = numberOf(shape.low, shape.high);
  const other = numbered.get(number) ?? shape;
  if (other.text !== shape.text) throw new Error(`the members ${other.text} and ${shape.text} have the same hash`);
  numbered.set(number, other);
}

export function learnShapes(texts: Iterable<string>): void {
  for (const text of texts) enter(shapeOf(text));
}

export function readNumbered(from: Cursor): Shape {
  const low = from.view.getInt32(from.at, true);
  const high = from.view.getUint16(from.at + 4, true);
  from.at += NUMBER_BYTES;
  let shape = recent[low & 0xff];
  if (shape?.low !== low || shape.high !== high) shape = recent[low & 0xff] = numbered.get(numberOf(low, high));
  if (!shape) throw new Error("a map task that ran again gave its objects other members than at first");
  return shape;
}

/** Follows a `reserve`. */
export function writeNumbered(out: Cursor, { low, high }: Shape): void {
  out.view.setInt32(out.at, low, true);
  out.view.setUint16(out.at + 4, high, true);
  out.at += NUMBER_BYTES;
}

/** The shapes that one map task has numbered. */
export class ShapeList {
  readonly #texts: Set<string>;
  #length = 0;

  /** The names of each shape are added to `texts`. */
  constructor(texts: Set<string>) {
    this.#texts = texts;
  }

  /** Whether the shape may be written as its number. Each call counts as a use. */
  takes(shape: Shape): boolean {
    if (shape.listedIn === this) return true;
    const { text } = shape;
    if (++shape.writes < USES_BEFORE_LISTING || text.length < NUMBER_BYTES) return false;
    if (!this.#texts.has(text)) {
      if (this.#length + text.length > MAX_LISTED_LENGTH) return false;
      this.#length += text.length;
      this.#texts.add(text);
    }
    enter(shape);
    shape.listedIn = this;
    return true;
  }
}
