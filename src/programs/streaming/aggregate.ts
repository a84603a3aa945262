// `-reducer aggregate`: keys are `Type:id`, and the type says what to do with the values.
import { JobCodeError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import { cellBytes, cellEnd, cellLength, cellStart, setCell } from "../../kernels/columns.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, BLOCK_BYTES, RECORD_ROOM } from "../../kernels/memory.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { type Aggregator, BadValue, typeNamed, TYPES } from "./aggregate-types.ts";
import type { PairColumns, PairSink } from "./lines.ts";

const COLON = 0x3a;
/** No line that a mapper can write is longer. */
const LINE_BYTES = RECORD_ROOM + BLOCK_BYTES;

/** Reduces sorted pairs, and gives `write` each id with its result. */
export class Aggregation {
  readonly #pairs: PairColumns;
  readonly #reduced: PairColumns;
  readonly #write: PairSink;
  /** Holds the keys and results of the rows that wait to be written, and after them the current key. */
  readonly #buffer = allocate(BLOCK_BYTES + 2 * LINE_BYTES);
  #waitingRows = 0;
  #keyStart = this.#buffer;
  #keyEnd = this.#buffer;
  /** That of the current key, which most keys share with the one before. `prefix` ends with the colon. */
  #type: { prefix: Buffer; create(): Aggregator } | undefined;
  #aggregator: Aggregator | undefined;

  constructor(pairs: PairColumns, reduced: PairColumns, write: PairSink) {
    this.#pairs = pairs;
    this.#reduced = reduced;
    this.#write = write;
  }

  get #key(): Buffer {
    return bytes.subarray(this.#keyStart, this.#keyEnd);
  }

  /** `shuffled` tells which keys repeat, if it was sorted by the keys themselves. */
  add(count: number, shuffled: Pairs | undefined): void {
    const { keys, values } = this.#pairs;
    for (let row = 0; row < count; row++) {
      const repeats =
        this.#aggregator && (shuffled ? shuffled.repeatsKey(row) : cellBytes(keys, row).equals(this.#key));
      if (!repeats) this.#beginKey(cellStart(keys, row), cellLength(keys, row));
      try {
        this.#aggregator!.add(cellStart(values, row), cellEnd(values, row));
      } catch (error) {
        if (!(error instanceof BadValue)) throw error;
        throw new JobCodeError(
          `the key "${excerpt(String(this.#key))}" needs ${error.message}, not "${excerpt(String(cellBytes(values, row)))}"`,
        );
      }
    }
  }

  finish(): void {
    this.#endKey();
    this.#writeRows();
  }

  #beginKey(start: Address, length: number): void {
    this.#endKey();
    kernel.copyBytes(this.#keyStart, start, length);
    this.#keyEnd = this.#keyStart + length;
    if (!this.#keepsType()) this.#readType();
    this.#aggregator = this.#type!.create();
  }

  #keepsType(): boolean {
    const prefix = this.#type?.prefix;
    if (!prefix || this.#keyStart + prefix.length > this.#keyEnd) return false;
    for (let at = 0; at < prefix.length; at++) if (bytes[this.#keyStart + at] !== prefix[at]) return false;
    return true;
  }

  #readType(): void {
    const key = this.#key;
    const colon = key.indexOf(COLON);
    const create = typeNamed(key.toString("latin1", 0, colon));
    if (!create) {
      throw new JobCodeError(
        `-reducer aggregate needs keys like LongValueSum:ID, not "${excerpt(String(key))}"\nThe types: ${Object.keys(TYPES).join(", ")}`,
      );
    }
    this.#type = { prefix: Buffer.from(key.subarray(0, colon + 1)), create };
  }

  #endKey(): void {
    if (!this.#aggregator) return;
    const id = this.#keyStart + this.#type!.prefix.length;
    const resultBytes = bytes.write(this.#aggregator.result(), this.#keyEnd, LINE_BYTES, "latin1");
    setCell(this.#reduced.keys, this.#waitingRows, id, this.#keyEnd - id);
    setCell(this.#reduced.values, this.#waitingRows++, this.#keyEnd, resultBytes);
    this.#keyStart = this.#keyEnd + resultBytes;
    if (this.#waitingRows === BATCH_ROWS || this.#keyStart > this.#buffer + BLOCK_BYTES) this.#writeRows();
  }

  #writeRows(): void {
    if (this.#waitingRows > 0) this.#write(this.#waitingRows);
    this.#waitingRows = 0;
    this.#keyStart = this.#buffer;
  }
}
