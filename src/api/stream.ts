import { PassThrough } from "node:stream";
import type { Stats } from "../core/stats.ts";
import { KIB } from "../core/units.ts";
import { Cursor } from "../encoding/cursor.ts";
import { readValue } from "../encoding/values.ts";
import type { EngineOptions } from "../engine/coordinator/settings.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import { TO_NEXT_STEP } from "../output/formats.ts";
import { runPlanned } from "./run.ts";

/** So much is decoded at a time, which bounds the pairs that wait for the reader. */
const PIECE_BYTES = 16 * KIB;
const LF = 0x0a;
const BACKSLASH = 0x5c;
const UNESCAPED = Object.assign(new Uint8Array(256), { 0x74: 0x09, 0x6e: LF, 0x72: 0x0d, [BACKSLASH]: BACKSLASH });

/** Each pair comes as one value, in a tsv cell on a line of its own. A piece can end anywhere. */
class PairDecoder {
  readonly #line = new Cursor();
  #isEscaped = false;

  pairsIn(piece: Buffer): unknown[] {
    const line = this.#line;
    const pairs: unknown[] = [];
    line.reserve(piece.length);
    const { bytes } = line;
    let length = line.at;
    for (let at = 0; at < piece.length; at++) {
      const byte = piece[at];
      if (this.#isEscaped) {
        bytes[length++] = UNESCAPED[byte];
        this.#isEscaped = false;
      } else if (byte === BACKSLASH) this.#isEscaped = true;
      else if (byte !== LF) bytes[length++] = byte;
      else {
        pairs.push(readValue(line, 0, length));
        length = 0;
      }
    }
    line.at = length;
    return pairs;
  }
}

/** Gives a job's pairs in batches, as they are written. The job waits for a slow reader, and stops when that does. */
export async function* streamPairs(
  job: PlannedJob,
  options: EngineOptions,
  onEnd: (stats: Stats) => void,
): AsyncGenerator<unknown[], void> {
  const stdout = new PassThrough();
  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  const running = runPlanned(job, {
    ...options,
    output: undefined,
    compress: undefined,
    stdout,
    outputFormat: TO_NEXT_STEP.format,
    signal,
  });
  const ended = running.then(
    () => stdout.end(),
    () => stdout.end(),
  );
  try {
    const decoder = new PairDecoder();
    for await (const chunk of stdout as AsyncIterable<Buffer>) {
      for (let start = 0; start < chunk.length; start += PIECE_BYTES)
        yield decoder.pairsIn(chunk.subarray(start, start + PIECE_BYTES));
    }
    onEnd(await running);
  } finally {
    stop.abort();
    await ended;
  }
}
