// Getting past a record that does not fit in the window.
import { LimitError } from "../core/errors.ts";
import { formatSize, KIB } from "../core/units.ts";
import { excerpt } from "../core/wording.ts";
import type { Framer } from "../formats/framing.ts";
import type { Scanner } from "../formats/scanner.ts";
import { bytes } from "../kernels/kernel.ts";
import { RECORD_ROOM } from "../kernels/memory.ts";
import type { Window } from "./window.ts";

/** How much of an overlong record is kept while looking for its end, which may be a delimiter or a whole line. */
const OVERLAP_BYTES = 64 * KIB;
const EXCERPT_BYTES = KIB;

export function tooLong(maxRecordBytes: number, { hasQuotedLines }: Scanner): string {
  return `longer than --max-record (${formatSize(maxRecordBytes)})${hasQuotedLines ? ", or a quote is not closed" : ""}`;
}

/** Passes one record or line of any length, but gives up after `most` bytes. Returns how many it passed. */
export async function skipRecord(window: Window, framer: Framer, most = Infinity): Promise<number> {
  const from = window.position;
  while (window.position - from <= most) {
    const { count, next } = framer(window.start, window.end, window.atEnd, 1);
    if (count > 0 || window.atEnd) {
      window.consume(next);
      break;
    }
    if (window.isFull) window.consume(window.end - OVERLAP_BYTES);
    await window.extend();
  }
  return window.position - from;
}

function firstLineHasQuote({ start, end }: Window): boolean {
  const text = bytes.subarray(start, end);
  const quote = text.indexOf('"');
  return quote >= 0 && !text.subarray(0, quote).includes("\n");
}

/** For a window that holds less than one record. Passes that record as a bad one, or throws if it can't be left out. */
export async function passLongRecord(
  window: Window,
  file: string,
  { scanner, framer }: { scanner: Scanner; framer: Framer },
  { maxRecordBytes, tolerant }: { maxRecordBytes: number; tolerant: boolean },
): Promise<{ reason: string; text: string }> {
  const reason = tooLong(maxRecordBytes, scanner);
  const text = bytes.toString("utf8", window.start, window.start + EXCERPT_BYTES);
  const mayGoOn = scanner.hasQuotedLines && firstLineHasQuote(window);
  const length = await skipRecord(window, framer, tolerant ? Infinity : maxRecordBytes);
  if (RECORD_ROOM < maxRecordBytes && length <= maxRecordBytes) {
    throw new LimitError(
      `${file} has a record of over ${formatSize(RECORD_ROOM)}, which is more than the memory cap allows\n` +
        `Raise --memory, or use fewer --workers.${scanner.hasQuotedLines ? " A quote that is not closed has this effect too." : ""}`,
    );
  }
  if (tolerant && mayGoOn) {
    throw new LimitError(
      `${file} has a row that is ${reason}\n  ${excerpt(text)}\n` +
        "It can't be left out, since there is no telling where it ends. Raise --max-record, or mend the quote.",
    );
  }
  return { reason, text };
}
