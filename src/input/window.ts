import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, BLOCK_BYTES } from "../kernels/memory.ts";
import type { Source } from "./source.ts";

export const isLineEnd = (byte: number) => byte === 0x0a || byte === 0x0d;

/** The stretch of an input that is in kernel memory. The bytes from `start` to `end` are not used yet; a 0 follows. */
export class Window {
  start: Address;
  end: Address;
  /** No bytes follow `end` in the input. */
  atEnd = false;
  /** The position in the input that address 0 would have. */
  origin = 0;
  /** Line breaks that `consume` has passed, if `countsLines`. */
  lines = 0;
  countsLines = false;
  /** How much it reads at a time. */
  blockBytes = BLOCK_BYTES;
  #source: Source | undefined;
  #finishesLine = false;
  #onExtended = () => {};
  readonly #base: Address;
  readonly #capacity: number;

  constructor(longestRecord: number) {
    this.#capacity = longestRecord + BLOCK_BYTES;
    this.start = this.end = this.#base = allocate(this.#capacity);
  }

  get position(): number {
    return this.origin + this.start;
  }

  get isFull(): boolean {
    return this.end - this.start === this.#capacity;
  }

  /** What follows `end` has not come yet, and the task is not to wait for it. */
  get isPaused(): boolean {
    return this.#source!.pausesAt?.(this.origin + this.end) ?? false;
  }

  /** The input ends inside a line that is not used yet. */
  get lacksLineEnd(): boolean {
    return this.atEnd && this.start < this.end && !isLineEnd(bytes[this.end - 1]);
  }

  /** With `finishesLine`, a last line is read to its end if that has been written since the job began. */
  attach(source: Source, finishesLine: boolean, onExtended: () => void): void {
    this.#source = source;
    this.#finishesLine = finishesLine;
    this.#onExtended = onExtended;
    this.#empty(0);
    this.lines = 0;
  }

  #empty(position: number): void {
    this.start = this.end = this.#base;
    this.origin = position - this.#base;
    this.atEnd = false;
  }

  seek(position: number): void {
    const address = position - this.origin;
    if (address >= this.#base && address <= this.end) this.start = address;
    else this.#empty(position);
  }

  /** Goes on to a position without reading the NULs that are known to lie before it. */
  skipNuls(position: number): void {
    this.#source!.assumeNuls?.(this.position, position);
    this.seek(position);
  }

  consume(to: Address, knownLines?: number): void {
    if (this.countsLines) this.lines += knownLines ?? kernel.countLines(this.start, to);
    this.start = to;
  }

  /** Reads on. The unused bytes at least double, so that a long record is not scanned over and over. */
  async extend(): Promise<void> {
    const unused = this.end - this.start;
    if (this.start > this.#base) {
      bytes.copyWithin(this.#base, this.start, this.end);
      this.origin += this.start - this.#base;
      this.start = this.#base;
      this.end = this.#base + unused;
    }
    const limit = this.#base + Math.min(this.#capacity, unused + Math.max(this.blockBytes, unused));
    do {
      const length = await this.#source!.read(bytes.subarray(this.end, limit), this.origin + this.end);
      this.end += length;
      this.atEnd = length === 0 || this.origin + this.end === this.#source!.size;
    } while (!this.atEnd && this.end < Math.min(limit, this.#base + 2 * unused) && !this.isPaused);
    if (this.#finishesLine && this.lacksLineEnd) await this.#finishLine();
    bytes[this.end] = 0;
    this.#onExtended();
  }

  async #finishLine(): Promise<void> {
    for (let at = this.end, length; ; at += length) {
      const room = bytes.subarray(at, Math.min(at + BLOCK_BYTES, this.#base + this.#capacity));
      length = (await this.#source!.readAppended?.(room, this.origin + at)) ?? 0;
      const lineEnd = room.subarray(0, length).findIndex(isLineEnd);
      if (lineEnd >= 0) this.end = at + lineEnd + 1;
      if (lineEnd >= 0 || length === 0) return;
    }
  }
}
