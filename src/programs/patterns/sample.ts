// Templates are learned from a sample of the shapes. Its size is fixed, so that the memory cap holds and has no say in
// the result. Most logs have fewer shapes than that. The choice depends only on the sorted shapes and their counts.
//
//   candidate   its priority f64, its count f64, the length of its shape u32, the shape
import { sum } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import { type Address, MAX_SHAPED_BYTES } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate, DOUBLE_BYTES, WORD_BYTES } from "../../kernels/memory.ts";
import { MIX } from "./alike.ts";
import type { CountedShape } from "./clusters.ts";

/** A wildcard is three times as long as the shortest value. */
export const MOST_SHAPE_BYTES = 3 * MAX_SHAPED_BYTES;
const SAMPLE_BYTES = 3 * MIB;
/** When the candidates take so much, they are trimmed to the sample's size. */
const CANDIDATES_BYTES = 2 * SAMPLE_BYTES;

const COUNT_OFFSET = DOUBLE_BYTES;
const LENGTH_OFFSET = COUNT_OFFSET + DOUBLE_BYTES;
const SHAPE_OFFSET = LENGTH_OFFSET + WORD_BYTES;
const priorityOf = (candidate: Address) => view.getFloat64(candidate, true);
const countOf = (candidate: Address) => view.getFloat64(candidate + COUNT_OFFSET, true);
const setCount = (candidate: Address, count: number) => view.setFloat64(candidate + COUNT_OFFSET, count, true);
const sizeOf = (candidate: Address) => SHAPE_OFFSET + view.getUint32(candidate + LENGTH_OFFSET, true);

/** Its multiples spread evenly between whole numbers, and so stand in for random ones. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const FAMILY_BITS = 16;
/** 1 for a space, and for each mark that is seldom part of a name. */
const IS_PUNCTUATION = new Uint8Array(256);
for (const byte of Buffer.from(' =,;:()[]{}"|*')) IS_PUNCTUATION[byte] = 1;

/** Shapes are of one family if they have the same punctuation, or the same hash of it. */
function familyOf(shape: Address, length: number): number {
  let hash = 0;
  for (let at = shape; at < shape + length; at++)
    if (IS_PUNCTUATION[bytes[at]]) hash = Math.imul(hash + bytes[at], MIX);
  return hash >>> (32 - FAMILY_BITS);
}

export type TakeShape = (shape: Address, length: number, count: number) => void;

export class Sample {
  readonly #release: TakeShape;
  readonly #start = allocate(CANDIDATES_BYTES + SHAPE_OFFSET + MOST_SHAPE_BYTES);
  #end = this.#start;
  /** The highest priority that was turned away. */
  #bar = 0;
  #offered = 0;
  readonly #familySizes = new Uint32Array(2 ** FAMILY_BITS);

  /** `release` gets the shapes back: when they are turned away or dropped, or else on `close`. */
  constructor(release: TakeShape) {
    this.#release = release;
  }

  /**
   * A shape's chance grows with its count. It falls with its place in its family, so that a flood of one kind of message
   * leaves room for the rare kinds.
   */
  offer(shape: Address, length: number, count: number): void {
    const placeInFamily = ++this.#familySizes[familyOf(shape, length)];
    const priority = count / placeInFamily / ((++this.#offered * GOLDEN_RATIO) % 1);
    if (priority <= this.#bar) return this.#release(shape, length, count);
    view.setFloat64(this.#end, priority, true);
    setCount(this.#end, count);
    view.setUint32(this.#end + LENGTH_OFFSET, length, true);
    kernel.copyBytes(this.#end + SHAPE_OFFSET, shape, length);
    this.#end += SHAPE_OFFSET + length;
    if (this.#end - this.#start > CANDIDATES_BYTES) this.#trim();
  }

  /** Returns the candidates that the sample has room for, the highest priority first, and releases the others. */
  #best(): Address[] {
    const candidates = this.#candidates().sort((a, b) => priorityOf(b) - priorityOf(a));
    for (let size = this.#end - this.#start; size > SAMPLE_BYTES; size -= sizeOf(candidates.pop()!)) {
      this.#bar = priorityOf(candidates.at(-1)!);
      this.#releaseCandidate(candidates.at(-1)!);
    }
    return candidates;
  }

  #candidates(): Address[] {
    const candidates: Address[] = [];
    for (let at = this.#start; at < this.#end; at += sizeOf(at)) candidates.push(at);
    return candidates;
  }

  /** Its count is zero from then on. */
  #releaseCandidate(at: Address): void {
    if (countOf(at) > 0) this.#release(at + SHAPE_OFFSET, sizeOf(at) - SHAPE_OFFSET, countOf(at));
    setCount(at, 0);
  }

  #trim(): void {
    const kept = Uint32Array.from(this.#best()).sort();
    this.#end = this.#start;
    for (const candidate of kept) {
      const size = sizeOf(candidate);
      bytes.copyWithin(this.#end, candidate, candidate + size);
      this.#end += size;
    }
  }

  *shapes(): Generator<CountedShape> {
    for (const at of this.#best()) {
      const shape = bytes.toString("utf8", at + SHAPE_OFFSET, at + sizeOf(at));
      yield { id: at, shape, count: countOf(at) };
    }
  }

  /** Releases all that it holds. Of each group of ids, one shape stands for all, with the sum of their counts. */
  close(groups: number[][]): void {
    for (const group of groups) {
      const total = sum(group, countOf);
      for (const at of group) setCount(at, 0);
      setCount(group[0], total);
    }
    for (const at of this.#candidates()) this.#releaseCandidate(at);
  }
}
