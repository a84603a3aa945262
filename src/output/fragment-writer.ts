import { appendToScratch } from "../core/files.ts";
import type { Fragment } from "./spec.ts";

/** Holds a task's output until its turn comes. Nothing reaches the real output before the task has succeeded. */
export class FragmentWriter {
  readonly fragment: Fragment = { bufferedBytes: 0, bytes: 0 };
  readonly #buffer: Buffer | undefined;
  readonly #newPath: () => string;

  constructor(newPath: () => string, buffer?: SharedArrayBuffer) {
    this.#newPath = newPath;
    this.#buffer = buffer && Buffer.from(buffer);
  }

  write(content: Uint8Array): void {
    const fragment = this.fragment;
    if (content.length === 0) return;
    fragment.bytes += content.length;
    if (this.#buffer && fragment.bytes <= this.#buffer.length) {
      // `set` copies into shared memory byte by byte. `fill` does it in one piece.
      this.#buffer.fill(content, fragment.bufferedBytes, fragment.bytes);
      fragment.bufferedBytes = fragment.bytes;
    } else appendToScratch((fragment.path ??= this.#newPath()), content);
  }
}
