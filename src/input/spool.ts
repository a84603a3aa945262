// Decodes a pipe or a stream into scratch files, so that many tasks can read it, and read it again after a failure.
import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../core/errors.ts";
import { onScratch, readFully, withFile, writeFully } from "../core/files.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import { removeScratchFile } from "../core/platform/file-system.ts";
import { MIB } from "../core/units.ts";
import type { Chunks } from "./chunks.ts";
import { leadingNuls } from "./head.ts";
import type { Input, Split, Spooling } from "./input.ts";
import type { Source } from "./source.ts";

/** Every segment of a spool has this size, but for the last, which is shorter. */
const SEGMENT_BYTES = 4 * MIB;
const POLL_MS = 2;

// The cells of `Spooling.progress`, and the values of STATE once the input is no longer open.
const [BYTES, STATE] = [0, 1];
const [ENDED, FAILED] = [1n, 2n];

export class Spool {
  readonly input: Input;
  ended = false;
  readonly #path: string;
  readonly #progress = new BigInt64Array(new SharedArrayBuffer(2 * BigInt64Array.BYTES_PER_ELEMENT));
  #bytes = 0;
  /** Where the last split that a task was given ends. */
  #takenBytes: number | undefined;
  #skippedBytes = 0;
  #releasedSegments = 0;
  readonly #headBytes: number;
  /** The NULs at the top, which the header comes after. */
  #holeBytes = 0;

  /** The first `headBytes` stay to the end, since every task reads the header again. */
  constructor(input: Input, spooling: Omit<Spooling, "progress">, headBytes: number) {
    this.input = { ...input, access: "spool", spooling: { ...spooling, progress: this.#progress } };
    this.#path = spooling.path;
    this.#headBytes = headBytes;
  }

  /** No split is wanted before this position, which must lie inside the input. */
  skipTo(position: number): void {
    this.#takenBytes = this.#skippedBytes = position;
  }

  /** Writes all chunks. `pace` is awaited after each segment, and gets the bytes so far. */
  async fill(chunks: Chunks, pace: (bytes: number) => Promise<void>): Promise<void> {
    let fd: number | undefined;
    try {
      for await (let chunk of chunks) {
        while (chunk.length > 0) {
          const piece = chunk.subarray(0, SEGMENT_BYTES - (this.#bytes % SEGMENT_BYTES));
          const path = this.#path + Math.floor(this.#bytes / SEGMENT_BYTES);
          onScratch(path, () => writeFully((fd ??= openSync(path, "w")), piece));
          if (this.#holeBytes === this.#bytes) this.#holeBytes += leadingNuls(piece);
          chunk = chunk.subarray(piece.length);
          Atomics.store(this.#progress, BYTES, BigInt((this.#bytes += piece.length)));
          if (this.#bytes % SEGMENT_BYTES !== 0) continue;
          const full = fd!;
          fd = undefined;
          onScratch(path, () => closeSync(full));
          this.release(Math.min(this.#skippedBytes, this.#bytes));
          await pace(this.#bytes);
        }
      }
      this.ended = true;
    } finally {
      Atomics.store(this.#progress, STATE, this.ended ? ENDED : FAILED);
      if (fd !== undefined) closeSync(fd);
    }
  }

  /**
   * The bytes that splits can be made of. A split owns the record that begins at its end, so the last byte is kept
   * back until the input has ended.
   */
  get readyBytes(): number {
    return Math.max(0, this.#bytes - Number(!this.ended) - (this.#takenBytes ?? 0));
  }

  /** All splits have been taken. An empty input has one. */
  get isUsedUp(): boolean {
    return this.ended && this.#takenBytes === this.#bytes;
  }

  /** The splits of the next `bytes`, or of all that is ready if that is less. */
  take(bytes: number, splitBytes: number): Split[] {
    const from = this.#takenBytes ?? 0;
    const to = (this.#takenBytes = from + Math.min(bytes, this.readyBytes));
    return Array.from({ length: Math.max(1, Math.ceil((to - from) / splitBytes)) }, (_, index) => {
      const start = from + index * splitBytes;
      return { input: this.input, start, end: Math.min(start + splitBytes, to) };
    });
  }

  /** Deletes the segments that lie well before `position`, or all of them if that is the input's end. */
  release(position: number): void {
    if (this.ended && position === this.#bytes) {
      for (let segment = 0; segment * SEGMENT_BYTES < position; segment++) removeScratchFile(this.#path + segment);
      return;
    }
    const keptSegments = Math.ceil((this.#holeBytes + this.#headBytes) / SEGMENT_BYTES) + 1;
    this.#releasedSegments = Math.max(this.#releasedSegments, keptSegments);
    while ((this.#releasedSegments + 2) * SEGMENT_BYTES <= position)
      removeScratchFile(this.#path + this.#releasedSegments++);
  }
}

/** The other end of a spool, for a task. */
export function spoolSource({ name, spooling }: Input, heartbeat: Heartbeat): Source {
  const { path: prefix, progress, isStreamed } = spooling!;
  // The state is loaded first, since the count of bytes is final only once the input has ended.
  const isAhead = (position: number) =>
    Atomics.load(progress, STATE) !== ENDED && position >= Atomics.load(progress, BYTES);
  return {
    async read(into, position) {
      while ((heartbeat.waiting = isAhead(position))) {
        if (Atomics.load(progress, STATE) === FAILED && isAhead(position)) throw new InputError(`can't read ${name}`);
        await sleep(POLL_MS);
      }
      const wanted = into.subarray(0, Math.max(0, Number(Atomics.load(progress, BYTES)) - position));
      if (wanted.length === 0) return 0;
      const path = prefix + Math.floor(position / SEGMENT_BYTES);
      return onScratch(path, () => withFile(path, "r", (fd) => readFully(fd, wanted, position % SEGMENT_BYTES)));
    },
    pausesAt: (position) => isStreamed && isAhead(position),
    close() {},
  };
}
