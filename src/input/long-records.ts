// Getting past a record that does not fit in the window.
import { LimitError } from "../core/errors.ts";
import { ShortOfRoom } from "../core/limits.ts";
import { formatSize, KIB } from "../core/units.ts";
import { excerpt } from "../core/wording.ts";
import type { Framer } from "../formats/framing.ts";
import type { ReadSpec } from "../formats/spec.ts";
import { bytes } from "../kernels/kernel.ts";
import { BLOCK_BYTES, RECORD_ROOM } from "../kernels/memory.ts";
import type { FormatReader } from "./format-reader.ts";
import type { Window } from "./window.ts";

/** How much of an overlong record is kept while looking for its end, which may be a delimiter or a whole line. */
const OVERLAP_BYTES = 64 * KIB;
const EXCERPT_BYTES = KIB;
const ON_DOCUMENTS =
  "A document, or an element of the outermost array, is one record. A bracket that is not closed has this effect too.";

/** A JSON document that wraps its records is too long far more often than any other record. */
function adviceOnDocuments({ unnest }: ReadSpec): string {
  if (!unnest?.length) return "";
  return (
    ". --unnest needs the whole document in memory: raise --max-record and --memory, " +
    "or give the array's elements as the input"
  );
}

export function tooLong(maxRecordBytes: number, { scanner, spec }: FormatReader): string {
  const otherCause = scanner.hasQuotedLines ? ", or a quote is not closed" : "";
  return `longer than --max-record (${formatSize(maxRecordBytes)})${otherCause}${adviceOnDocuments(spec)}`;
}

/** For a full window. It throws if it is this worker's memory that limits the window, and not --max-record. */
export function checkRoom(what: string, maxRecordBytes: number, knownBytes = 0, advice = ""): void {
  if (RECORD_ROOM < maxRecordBytes)
    throw new ShortOfRoom(`${what}, which is over ${formatSize(RECORD_ROOM)} long,`, knownBytes, advice);
}

/** For a record that does not fit in the window, in a format where only all of it shows its end. */
export function endlessReason(file: string, format: FormatReader, maxRecordBytes: number): string {
  checkRoom(`a record in ${file}`, maxRecordBytes, 0, `\n${ON_DOCUMENTS}`);
  return `${tooLong(maxRecordBytes, format)}\n${ON_DOCUMENTS}`;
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
  format: FormatReader,
  { maxRecordBytes, tolerant }: { maxRecordBytes: number; tolerant: boolean },
): Promise<{ reason: string; text: string }> {
  const { scanner, framer } = format;
  const text = bytes.toString("utf8", window.start, window.start + EXCERPT_BYTES);
  const mayGoOn = scanner.hasQuotedLines && firstLineHasQuote(window);
  const fullWindowBytes = maxRecordBytes + BLOCK_BYTES;
  const length = await skipRecord(window, framer, tolerant ? Infinity : fullWindowBytes);
  // What fits a window of the full size is judged there, so that the verdict does not depend on the workers.
  if (length <= fullWindowBytes) {
    const advice = scanner.hasQuotedLines ? " A quote that is not closed has this effect too." : "";
    checkRoom(`a record in ${file}`, maxRecordBytes, Math.min(length, maxRecordBytes), advice);
  }
  const reason = tooLong(maxRecordBytes, format);
  if (tolerant && mayGoOn) {
    throw new LimitError(
      `${file} has a row that is ${reason}\n  ${excerpt(text)}\n` +
        "It can't be left out, since there is no telling where it ends. Raise --max-record, or mend the quote.",
    );
  }
  return { reason, text };
}
