// The names of an object's members. A job's objects mostly repeat them, so they are encoded and parsed only once.
import type { Cursor } from "./cursor.ts";

type Read = (from: Cursor) => unknown;

const NO_WORDS: Int32Array = new Int32Array();
const MAX_KNOWN_SHAPES = 1000;
const MAX_KNOWN_BYTES = 1000;
/** Compiling a shape pays only if it keeps coming. */
const USES_BEFORE_COMPILING = 200;

/** Source code for an object with these members. Its objects share a hidden class, so they are quick to make and use. */
export function objectLiteral(names: readonly string[], valueOf: (index: number) => string): string {
  const nameOf = (name: string) => (name === "__proto__" ? '["__proto__"]' : JSON.stringify(name));
  return `{ ${names.map((name, index) => `${nameOf(name)}: ${valueOf(index)}`).join()} }`;
}

/** Makes an object of each row, from a column of values for each member. */
export type BuildObjects = (columns: ArrayLike<unknown>[], count: number) => unknown[];

export function objectsBuilder(names: readonly string[]): BuildObjects {
  const object = objectLiteral(names, (index) => `columns[${index}][row]`);
  const body = `const objects = []; for (let row = 0; row < count; row++) objects.push(${object}); return objects;`;
  return new Function("columns", "count", body) as BuildObjects;
}

export function textOf(names: readonly string[]): string {
  return JSON.stringify(names).slice(1, -1);
}

export class Shape {
  readonly names: readonly string[];
  /** The names as JSON, without the brackets. */
  readonly text: string;
  /** For `dictionary.ts`: how often it has been written out, the list that it is in, and the two parts of its number. */
  writes = 0;
  listedIn: object | undefined;
  low = 0;
  high = 0;
  /** The names, encoded, once it has been read or written. */
  #words = NO_WORDS;
  #length = -1;
  #uses = 0;
  #build: ((from: Cursor, read: Read) => object) | undefined;

  constructor(names: readonly string[], text = textOf(names)) {
    this.names = names;
    this.text = text;
  }

  fits(object: object): boolean {
    let index = 0;
    for (const name in object) {
      // V8 drops this spelling of the test from such a loop, and does not drop `Object.hasOwn`.
      if (name !== this.names[index++] || !Object.prototype.hasOwnProperty.call(object, name)) return false;
    }
    return index === this.names.length;
  }

  /** Notes the encoding, which ends at the cursor, if the shape has come before. */
  remember({ bytes, at }: Cursor, start: number): void {
    if (this.#length >= 0 || this.#uses++ === 0 || at - start > MAX_KNOWN_BYTES) return;
    this.#length = at - start;
    this.#words = new Int32Array(Math.ceil(this.#length / 4));
    new Uint8Array(this.#words.buffer).set(bytes.subarray(start, at));
  }

  /** Writes the encoding, if it is known. */
  copyTo(out: Cursor): boolean {
    if (this.#length < 0) return false;
    const words = this.#words;
    out.reserve(this.#length);
    for (let index = 0; index < words.length; index++) out.view.setInt32(out.at + 4 * index, words[index], true);
    out.at += this.#length;
    return true;
  }

  /** Passes the encoding, if that is what comes next. */
  skipIn(from: Cursor): boolean {
    const { view, at } = from;
    const words = this.#words;
    const last = words.length - 1;
    if (last < 0 || at + 4 * words.length > from.bytes.length) return false;
    for (let index = 0; index < last; index++) if (view.getInt32(at + 4 * index, true) !== words[index]) return false;
    if ((view.getInt32(at + 4 * last, true) ^ words[last]) << (8 * (-this.#length & 3)) !== 0) return false;
    from.at = at + this.#length;
    return true;
  }

  /** Makes the object of the values that come next. */
  build(from: Cursor, read: Read): object {
    if (this.#build) return this.#build(from, read);
    if (this.#uses++ > USES_BEFORE_COMPILING)
      this.#build = new Function("from", "read", `return ${objectLiteral(this.names, () => "read(from)")}`) as never;
    return Object.fromEntries(this.names.map((name) => [name, read(from)]));
  }
}

const known = new Map<string, Shape>();

export function shapeOf(text: string, names?: readonly string[]): Shape {
  let shape = known.get(text);
  if (shape) return shape;
  shape = new Shape(names ?? JSON.parse(`[${text}]`), text);
  if (known.size === MAX_KNOWN_SHAPES) known.clear();
  if (text.length < MAX_KNOWN_BYTES) known.set(text, shape);
  return shape;
}
