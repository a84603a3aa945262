import type { Chunks } from "../chunks.ts";
import { leadingNuls } from "../head.ts";

/** Reads stretches of bytes that come as chunks, from front to back. */
export class Cursor {
  position = 0;
  #chunks: Chunks;
  #rest: Buffer = Buffer.alloc(0);
  readonly #openAt: ((position: number) => Chunks) | undefined;

  /** With `openAt`, it jumps over bytes and does not read them. */
  constructor(chunks: Chunks, openAt?: (position: number) => Chunks) {
    this.#chunks = chunks;
    this.#openAt = openAt;
  }

  /** False at the end. */
  async #fill(): Promise<boolean> {
    while (this.#rest.length === 0) {
      const next = await this.#chunks.next();
      if (next.done) return false;
      this.#rest = next.value;
    }
    return true;
  }

  #advance(most: number): Buffer {
    const piece = this.#rest.subarray(0, Math.min(most, this.#rest.length));
    this.#rest = this.#rest.subarray(piece.length);
    this.position += piece.length;
    return piece;
  }

  /** The next `length` bytes, which must be there. */
  async *take(length: number): Chunks {
    for (const end = this.position + length; this.position < end;) {
      if (!(await this.#fill())) throw new Error("unexpected end of file");
      yield this.#advance(end - this.position);
    }
  }

  async read(length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    let filled = 0;
    for await (const piece of this.take(length)) filled += piece.copy(bytes, filled);
    return bytes;
  }

  async skipTo(position: number): Promise<void> {
    if (this.#openAt && position > this.position + this.#rest.length) {
      this.#chunks = this.#openAt((this.position = position));
      this.#rest = Buffer.alloc(0);
    }
    const skipped = this.take(position - this.position);
    while (!(await skipped.next()).done);
  }

  /** Returns false if nothing else follows them. */
  async skipNuls(): Promise<boolean> {
    while (await this.#fill()) {
      this.#advance(leadingNuls(this.#rest));
      if (this.#rest.length > 0) return true;
    }
    return false;
  }

  async close(): Promise<void> {
    await this.#chunks.return();
  }
}
