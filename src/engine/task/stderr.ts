import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { errorCode } from "../../core/errors.ts";

const CLEAR_LINE = "\r\x1b[K";
const sleeper = new Int32Array(new SharedArrayBuffer(4));
let atLineStart = true;

/** Writes at once, since a busy thread's streams would hold the text back. On a terminal it clears the progress line. */
export function printToStderr(chunk: string | Uint8Array): void {
  if (chunk.length === 0) return;
  const bytes = Buffer.concat([Buffer.from(atLineStart && isatty(2) ? CLEAR_LINE : ""), Buffer.from(chunk)]);
  atLineStart = bytes.at(-1) === 0x0a;
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(2, bytes, done);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") return;
      Atomics.wait(sleeper, 0, 0, 1);
    }
  }
}

/** Sends all that this thread prints to stderr, since stdout is for results. */
export function redirectPrints(): void {
  process.stdout.write = process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    printToStderr(chunk);
    const callback = rest.at(-1);
    if (typeof callback === "function") queueMicrotask(() => callback());
    return true;
  };
}
