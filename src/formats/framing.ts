// Finding where records end, for every format that is not framed by its own scanner.
import { compileRegex } from "../core/regex.ts";
import { cellEnd, cellStart, setCell } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import { RECORDS } from "./rows.ts";
import type { ReadSpec } from "./spec.ts";
import { withoutCodes } from "./terminal-codes.ts";

export interface Framed {
  count: number;
  /** Where the first record that was not delivered begins. */
  next: Address;
  /** What framing has found out on the way, which spares the reader a pass over the bytes for each. */
  areLines?: boolean;
  areAscii?: boolean;
  areUncoloured?: boolean;
}

/** Writes up to `most` whole records to RECORDS. `atEnd` says that no bytes follow `end`. */
export type Framer = (start: Address, end: Address, atEnd: boolean, most: number) => Framed;

const frameLines: Framer = (start, end, atEnd, most) => ({
  count: kernel.frameLines(start, end, atEnd, RECORDS, most),
  next: outcome.framedEnd,
  areLines: true,
  areAscii: Boolean(outcome.framedAscii),
  areUncoloured: !outcome.framedEscape,
});

function delimitedFramer(delimiter: Buffer): Framer {
  return (start, end, atEnd, most) => {
    const block = bytes.subarray(0, end);
    let count = 0;
    while (count < most && start < end) {
      const found = block.indexOf(delimiter, start);
      if (found < 0 && !atEnd) break;
      setCell(RECORDS, count++, start, (found < 0 ? end : found) - start);
      start = found < 0 ? end : found + delimiter.length;
    }
    return { count, next: start };
  };
}

/** So much of a line decides whether it opens a record. The record before can thus end while a long line goes on. */
const OPENER_BYTES = 32_768;

/** A record is a line, and all that follow it up to the next one that matches. */
function multilineFramer(opener: RegExp): Framer {
  const lines = allocateColumn();
  return (start, end, atEnd, most) => {
    let count = 0;
    let recordEnd = start;
    let areUncoloured = true;
    const meetLine = (line: Address, lineEnd: Address) => {
      if (outcome.framedEscape) areUncoloured = false;
      const text = bytes.toString("utf8", line, Math.min(lineEnd, line + OPENER_BYTES));
      // A hole of NULs ends the record too, so that the reader can pass over it.
      if (line > start && (bytes[line] === 0 || opener.test(areUncoloured ? text : withoutCodes(text)))) {
        setCell(RECORDS, count++, start, recordEnd - start);
        start = line;
      }
      recordEnd = lineEnd;
    };
    let at = start;
    for (
      let lineCount;
      (lineCount = kernel.frameLines(at, end, atEnd, lines, BATCH_ROWS)) > 0;
      at = outcome.framedEnd
    ) {
      for (let line = 0; line < lineCount; line++) {
        meetLine(cellStart(lines, line), cellEnd(lines, line));
        if (count === most) return { count, next: start, areUncoloured };
      }
    }
    if (end - at > OPENER_BYTES) meetLine(at, end);
    if (!atEnd || start === end) return { count, next: start, areUncoloured };
    setCell(RECORDS, count, start, recordEnd - start);
    return { count: count + 1, next: end, areUncoloured };
  };
}

export function createFramer({ recordDelimiter, recordStart }: ReadSpec): Framer {
  if (recordDelimiter) return delimitedFramer(Buffer.from(recordDelimiter));
  return recordStart ? multilineFramer(compileRegex("--record-start", recordStart)) : frameLines;
}
