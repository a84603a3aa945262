// Decodes a pipe or a stream into scratch files, so that many tasks can read it, and read it again after a failure.
import { closeSync, openSync, renameSync, rmSync } from "node:fs";
import { onScratch, writeFully } from "../core/files.ts";
import type { Chunks } from "./chunks.ts";
import { type Input, SEGMENT_BYTES, segmentPath, type Split } from "./input.ts";

export class Spool {
  readonly input: Input;
  /** Splits that are ready and that no task has yet. */
  readonly splits: Split[] = [];
  ended = false;
  readonly #splitBytes: number;
  #bytes = 0;
  #splitStart = 0;
  /** The first segment holds the header, which every task reads, so it stays. */
  #releasedSegments = 1;

  constructor(input: Input, spoolPath: string, splitBytes: number) {
    this.input = { ...input, access: "spool", spoolPath };
    this.#splitBytes = splitBytes;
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
          this.#cutSplits();
          await pace();
        }
      }
      endSegment(Math.floor(this.#bytes / SEGMENT_BYTES));
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
    this.#cutSplits();
    this.splits.push({ input: this.input, start: this.#splitStart, end: this.#bytes });
    this.ended = true;
  }

  /** A split's last record lies past its end, so it is ready only when more than the split is there. */
  #cutSplits(): void {
    while (this.#splitStart + this.#splitBytes < this.#bytes) {
      this.splits.push({ input: this.input, start: this.#splitStart, end: (this.#splitStart += this.#splitBytes) });
    }
  }

  /** Deletes the segments that lie well before `position`. */
  release(position: number): void {
    while ((this.#releasedSegments + 2) * SEGMENT_BYTES <= position)
      rmSync(segmentPath(this.input, this.#releasedSegments++));
  }
}
