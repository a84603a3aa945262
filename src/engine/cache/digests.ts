// Takes digests of files and of inputs' texts, in the coordinator.
import { closeSync, openSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { systemPath } from "../../core/file-names.ts";
import { readFully } from "../../core/files.ts";
import { KIB, MIB } from "../../core/units.ts";
import type { Stretch } from "../../input/basis.ts";
import { decodedChunks } from "../../input/decode.ts";
import { Digester } from "../../input/digest.ts";
import type { Input } from "../../input/input.ts";

/** It stays in the processor's cache between being read and being digested. */
const BLOCK_BYTES = 256 * KIB;
/** After so much, tasks that have ended and Ctrl-C are heard. */
const BYTES_PER_PAUSE = 8 * MIB;

export type Range = Pick<Stretch, "start" | "end">;

export function nameOfRange({ start, end }: Range): string {
  return `${start}-${end}`;
}

/** What a pass through a compressed input has found. */
export interface StreamDigests {
  /** By `nameOfRange`. */
  byRange: Map<string, string>;
  /** Nothing if the pass stopped before the end. */
  textBytes: number | undefined;
}

export class Digests {
  readonly secret: Uint8Array;
  readonly signal: AbortSignal;
  readonly #block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #bytesSincePause = 0;

  constructor(secret: Uint8Array, signal: AbortSignal) {
    this.secret = secret;
    this.signal = signal;
  }

  of(bytes: Uint8Array): string {
    return new Digester(this.secret).add(bytes).finish();
  }

  /** Of as much of the range as the file has. */
  async ofFile(path: string, { start, end }: Range = { start: 0, end: Infinity }): Promise<string> {
    const digester = new Digester(this.secret);
    const fd = openSync(systemPath(path), "r");
    try {
      for (let length = BLOCK_BYTES; length === BLOCK_BYTES; start += length) {
        length = readFully(fd, this.#block.subarray(0, end - start), start);
        digester.add(this.#block.subarray(0, length));
        if ((this.#bytesSincePause += length) < BYTES_PER_PAUSE) continue;
        this.#bytesSincePause = 0;
        await setImmediate();
        this.signal.throwIfAborted();
      }
    } finally {
      closeSync(fd);
    }
    return digester.finish();
  }

  /** Decodes the input once, until it has passed the position `until`. */
  async ofStream(input: Input, ranges: Range[], until: number): Promise<StreamDigests> {
    const digesters = ranges.map(() => new Digester(this.secret));
    let position = 0;
    for await (const chunk of decodedChunks(input, this.signal)) {
      ranges.forEach(({ start, end }, index) => {
        if (end > position) digesters[index].add(chunk.subarray(Math.max(0, start - position), end - position));
      });
      if ((position += chunk.length) > until) break;
    }
    const byRange = new Map(ranges.map((range, index) => [nameOfRange(range), digesters[index].finish()]));
    return { byRange, textBytes: position > until ? undefined : position };
  }
}
