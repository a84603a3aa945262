import { createWriteStream, fstatSync } from "node:fs";
import { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { isatty } from "node:tty";
import { printable } from "../core/wording.ts";

function streamForResults(beforeShowing: () => void): Writable {
  if (isatty(1)) {
    const decoder = new StringDecoder();
    return new Writable({
      write(chunk, _encoding, done) {
        beforeShowing();
        process.stdout.write(printable(decoder.write(chunk)), done);
      },
    });
  }
  // For a file, process.stdout blocks the coordinator, and takes a write that a full disk cut short for complete.
  const stats = fstatSync(1);
  return stats.isFIFO() || stats.isSocket() ? process.stdout : createWriteStream("", { fd: 1, autoClose: false });
}

/**
 * The stream for results, with the `columns` that a table must fit. `beforeShowing` is called before each write to a
 * terminal.
 */
export function openStdout(beforeShowing: () => void): Writable {
  const columns = Number(process.env.COLUMNS) >= 1 ? Math.floor(Number(process.env.COLUMNS)) : undefined;
  return Object.assign(streamForResults(beforeShowing), {
    columns: columns ?? (isatty(1) ? process.stdout.columns : 0),
  });
}
