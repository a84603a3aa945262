import { isatty } from "node:tty";
import { writeFully } from "../../core/files.ts";

const CLEAR_LINE = "\r\x1b[K";
let atLineStart = true;

/** Writes at once, since a busy thread's streams would hold the text back. On a terminal it clears the progress line. */
export function printToStderr(chunk: string | Uint8Array): void {
  if (chunk.length === 0) return;
  const bytes = Buffer.concat([Buffer.from(atLineStart && isatty(2) ? CLEAR_LINE : ""), Buffer.from(chunk)]);
  atLineStart = bytes.at(-1) === 0x0a;
  try {
    writeFully(2, bytes);
  } catch {
    // A job does not fail for want of a place to print.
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
