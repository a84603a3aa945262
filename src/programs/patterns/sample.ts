// Templates are learned from a sample of the shapes, of a fixed size, so that the memory cap holds and has no say in the
// result. Most logs have fewer shapes than that. The choice depends only on the sorted shapes and their counts.
import { KIB } from "../../core/units.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import { type Address, MAX_SHAPED_BYTES } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { CountedShape } from "./learn.ts";

const SAMPLE_BYTES = 512 * KIB;
/** A wildcard is three times as long as the shortest value. */
const MOST_SHAPE_BYTES = 3 * MAX_SHAPED_BYTES;
/** What a shape costs in the sample besides its text. */
const OVERHEAD_BYTES = 16;
/** Shapes that begin with the same so many bytes are a family. */
const FAMILY_BYTES = 16;
/** Its multiples spread evenly between whole numbers. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

interface Candidate extends CountedShape {
  priority: number;
  size: number;
}

/**
 * A shape's chance grows with its count. It falls with its place in its family, so that a flood of one kind of message
 * leaves room for the rare kinds.
 */
class Sample {
  #candidates: Candidate[] = [];
  #size = 0;
  /** The highest priority that was turned away. */
  #bar = 0;
  #offered = 0;

  offer(shape: Address, length: number, count: number, placeInFamily: number): void {
    const priority = count / placeInFamily / ((++this.#offered * GOLDEN_RATIO) % 1);
    if (priority <= this.#bar) return;
    const size = length + OVERHEAD_BYTES;
    this.#candidates.push({ shape: bytes.toString("utf8", shape, shape + length), count, priority, size });
    if ((this.#size += size) > 2 * SAMPLE_BYTES) this.trimmed();
  }

  trimmed(): CountedShape[] {
    const candidates = this.#candidates.sort((a, b) => b.priority - a.priority);
    while (this.#size > SAMPLE_BYTES) {
      const { priority, size } = candidates.pop()!;
      this.#bar = priority;
      this.#size -= size;
    }
    return candidates;
  }
}

/** Goes through pairs of a shape and a count. With `out`, it also writes a row for each shape, with its total. */
export function sampleShapes(pairs: Pairs, out: RowWriter | undefined): CountedShape[] {
  const sample = new Sample();
  // The open shape is copied, since its pairs may go on in the next batch.
  const shape = allocate(MOST_SHAPE_BYTES);
  let [length, total, placeInFamily] = [0, 0, 0];
  const close = () => {
    if (total === 0) return;
    sample.offer(shape, length, total, ++placeInFamily);
    out?.bytes(shape, length);
    out?.count(total);
    out?.endRow();
    total = 0;
  };
  for (let count; (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      if (!pairs.repeatsKey(row)) {
        close();
        const [start, next] = [cellStart(pairs.keys, row), cellLength(pairs.keys, row)];
        if (kernel.compare(shape, Math.min(length, FAMILY_BYTES), start, Math.min(next, FAMILY_BYTES)) !== 0)
          placeInFamily = 0;
        kernel.copyBytes(shape, start, (length = next));
      }
      total += view.getFloat64(cellStart(pairs.values, row), true);
    }
  }
  close();
  return sample.trimmed();
}
