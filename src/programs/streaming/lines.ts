// Batches of pairs to lines and back, all in kernel memory.
import { ShortOfRoom } from "../../core/limits.ts";
import { formatSize, KIB } from "../../core/units.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { cellBytes, constantColumn, joiner } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import {
  allocate,
  allocateBytes,
  allocateColumn,
  BATCH_ROWS,
  clearScratch,
  RECORD_ROOM,
} from "../../kernels/memory.ts";
import { outcome } from "../../kernels/structs.ts";
import { CHUNK_BYTES } from "./pipes.ts";
import type { Command, Cutting, Joining } from "./spec.ts";

/** The size of Hadoop's buffer for a child's stdin. It decides how much a child may leave unread. */
export const FEED_BYTES = 128 * KIB;
const LF = 0x0a;
const CR = 0x0d;

/** Two columns that batch after batch passes through. */
export interface PairColumns {
  keys: Column;
  values: Column;
}

export function allocatePairs(): PairColumns {
  return { keys: allocateColumn(), values: allocateColumn() };
}

/** Takes the batch that is in the columns that it was made for. It may use and clear scratch memory. */
export type PairSink = (count: number) => void;

export function pairCutter(
  { separator, keyFields }: Cutting,
  lines: Column,
  { keys, values }: PairColumns,
): (count: number) => void {
  const [start, length] = allocateBytes(separator);
  return (count) => kernel.cutPairs(lines, count, start, length, keyFields, keys, values);
}

/** Writes pairs to the task's part. */
export function partSink(context: TaskContext, joining: Joining, { keys, values }: PairColumns): PairSink {
  const columns =
    joining === "key" ? [keys] : joining === "value" ? [values] : [keys, constantColumn(joining.separator), values];
  const join = joiner(columns.map((column) => ({ column })));
  const out = context.output();
  return (count) => {
    clearScratch();
    out.lines(join(count), count);
  };
}

/** Packs pairs as lines into pieces for a child's stdin. A piece is valid until the next is asked for. */
export class LinePacker {
  readonly #buffer = allocate(FEED_BYTES);
  #top = this.#buffer;
  readonly #left: Column;
  readonly #separator: [Address, number];
  readonly #right: Column;

  constructor(joining: Joining, { keys, values }: PairColumns) {
    const hasBoth = typeof joining === "object";
    this.#left = joining === "value" ? values : keys;
    this.#separator = allocateBytes(hasBoth ? joining.separator : "");
    this.#right = hasBoth ? values : constantColumn("");
  }

  /** Yields the pieces that the batch fills. Its cells must not lie in scratch memory. */
  *pack(count: number): Generator<Buffer> {
    const [separator, length] = this.#separator;
    const limit = this.#buffer + FEED_BYTES;
    for (let row = 0; ;) {
      row = kernel.packJoined(this.#top, limit, this.#left, separator, length, this.#right, row, count);
      this.#top = outcome.packedEnd;
      if (row === count) return;
      if (this.#top > this.#buffer) yield this.rest();
      else {
        yield* [
          cellBytes(this.#left, row),
          bytes.subarray(separator, separator + length),
          cellBytes(this.#right, row++),
        ];
        bytes[this.#top++] = LF;
      }
    }
  }

  /** The piece that is not full yet. */
  rest(): Buffer {
    const piece = bytes.subarray(this.#buffer, this.#top);
    this.#top = this.#buffer;
    return piece;
  }
}

/** Cuts a command's stdout into lines, and those into pairs. After `end` it can serve another run of the command. */
export class LineCutter {
  readonly #buffer = allocate(RECORD_ROOM + CHUNK_BYTES);
  #top = this.#buffer;
  readonly #lines = allocateColumn();
  readonly #role: string;
  readonly #cut: (count: number) => void;
  readonly #sink: PairSink;

  constructor({ role, stdout }: Command, pairs: PairColumns, sink: PairSink) {
    this.#role = role;
    this.#cut = pairCutter(stdout, this.#lines, pairs);
    this.#sink = sink;
  }

  take(chunk: Buffer): void {
    const heldBytes = this.#top - this.#buffer;
    if (heldBytes > RECORD_ROOM)
      throw new ShortOfRoom(`a line of over ${formatSize(RECORD_ROOM)} that the ${this.#role} wrote`);
    this.#top += chunk.copy(bytes, this.#top);
    // A long line is not searched again for every chunk of it.
    if (heldBytes < CHUNK_BYTES || chunk.includes(LF) || chunk.includes(CR)) this.#passLines(false);
  }

  end(): void {
    this.#passLines(true);
  }

  #passLines(atEnd: boolean): void {
    let at = this.#buffer;
    for (let count; (count = kernel.frameLines(at, this.#top, atEnd, this.#lines, BATCH_ROWS)) > 0;) {
      at = outcome.framedEnd;
      this.#cut(count);
      this.#sink(count);
    }
    bytes.copyWithin(this.#buffer, at, this.#top);
    this.#top -= at - this.#buffer;
  }
}
