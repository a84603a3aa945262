// Decodes a pipe or a stream into scratch files, so that many tasks can read it, and read it again after a failure.
import { closeSync, openSync, renameSync, rmSync } from "node:fs";
import { onScratch, writeFully } from "../core/files.ts";
import type { Chunks } from "./chunks.ts";
import { type Input, SEGMENT_BYTES, segmentPath, type Split } from "./input.ts";

export class Spool {
  readonly input: Input;
  ended = false;
  readonly #splitBytes: number;
  #bytes = 0;
  /** The bytes in complete segments, and the splits that tasks have been given. */
  #readableBytes = 0;
  #takenSplits = 0;
  #releasedSegments: number;

  /** The first `headBytes` stay to the end, since every task reads the header again. */
  constructor(input: Input, spoolPath: string, splitBytes: number, headBytes: number) {
    this.input = { ...input, access: "spool", spoolPath };
    this.#splitBytes = splitBytes;
    this.#releasedSegments = Math.ceil(headBytes / SEGMENT_BYTES) + 1;
  }

  /** Writes all chunks. `pace` is awaited after each segment. A segment gets its name only when it is complete. */
  async fill(chunks: Chunks, pace: () => Promise<void>): Promise<void> {
    const draft = segmentPath(this.input, -1);
    const onDraft = <T>(action: () => T) => onScratch(draft, action);
    let fd: number | undefined;
    const endSegment = (segment: number) =>
      onDraft(() => {
        closeSync(fd ?? openSync(draft, "w"));
        fd = undefined;
        renameSync(draft, segmentPath(this.input, segment));
      });
    try {
      for await (let chunk of chunks) {
        while (chunk.length > 0) {
          const piece = chunk.subarray(0, SEGMENT_BYTES - (this.#bytes % SEGMENT_BYTES));
          onDraft(() => writeFully((fd ??= openSync(draft, "w")), piece));
          chunk = chunk.subarray(piece.length);
          this.#bytes += piece.length;
          if (this.#bytes % SEGMENT_BYTES !== 0) continue;
          endSegment(this.#bytes / SEGMENT_BYTES - 1);
          this.#readableBytes = this.#bytes;
          await pace();
        }
      }
      endSegment(Math.floor(this.#bytes / SEGMENT_BYTES));
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
    this.#readableBytes = this.#bytes;
    this.ended = true;
  }

  /** A split's last record lies past its end, so it is ready only when more than the split is there, or all is. */
  get readySplits(): number {
    const begun = Math.max(1, Math.ceil(this.#readableBytes / this.#splitBytes));
    return begun - Number(!this.ended) - this.#takenSplits;
  }

  take(most: number): Split[] {
    return Array.from({ length: Math.min(most, this.readySplits) }, () => {
      const start = this.#takenSplits++ * this.#splitBytes;
      return { input: this.input, start, end: Math.min(start + this.#splitBytes, this.#readableBytes) };
    });
  }

  /** Deletes the segments that lie well before `position`. */
  release(position: number): void {
    while ((this.#releasedSegments + 2) * SEGMENT_BYTES <= position)
      rmSync(segmentPath(this.input, this.#releasedSegments++));
  }
}
