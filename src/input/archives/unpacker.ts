// The scratch files that archives are unpacked to. They are numbered, so a member's name never becomes a path.
import { closeSync, openSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { onScratch, writeFully } from "../../core/files.ts";
import { MAX_UNPACKED_BYTES } from "../../core/limits.ts";
import type { Chunks } from "../chunks.ts";

/** The spills and the output may need the same disk. */
const SHARE_OF_FREE_SPACE = 1 / 4;

/** What opening archives needs of the job. */
export interface Unpacking {
  /** Makes the scratch folder, if there is none yet. */
  scratch(): string;
  memoryBytes: number;
  /** Aborted when the job is stopped or has ended. */
  signal: AbortSignal;
}

export class Unpacker {
  readonly signal: AbortSignal;
  readonly #scratch: () => string;
  #files = 0;
  #roomBytes: number | undefined;
  #reservedBytes = 0;

  constructor({ scratch, signal }: Unpacking) {
    this.#scratch = scratch;
    this.signal = signal;
  }

  /** How much is unpacked ahead of its turn. */
  get roomBytes(): number {
    if (this.#roomBytes !== undefined) return this.#roomBytes;
    const { bavail, bsize } = statfsSync(this.#scratch());
    return (this.#roomBytes = Math.min(MAX_UNPACKED_BYTES, bavail * bsize * SHARE_OF_FREE_SPACE));
  }

  /** Takes so much of the room for the rest of the job, if it is left and the job then has no more than `mostBytes`. */
  reserve(bytes: number, mostBytes: number): boolean {
    if (this.#reservedBytes + bytes > Math.min(mostBytes, this.roomBytes)) return false;
    this.#reservedBytes += bytes;
    return true;
  }

  /** Returns the path of a new scratch file with these bytes. */
  async save(chunks: Chunks): Promise<string> {
    const path = join(this.#scratch(), `unpacked${this.#files++}`);
    const fd = onScratch(path, () => openSync(path, "wx"));
    try {
      for await (const chunk of chunks) {
        this.signal.throwIfAborted();
        onScratch(path, () => writeFully(fd, chunk));
      }
    } finally {
      closeSync(fd);
    }
    return path;
  }
}
