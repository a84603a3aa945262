// Reading and writing columns of spans from TypeScript.
import { type Address, type Column, DELIMITED, DESCENDING, KeyPiece, Span } from "./exports.ts";
import { bytes, kernel, words } from "./kernel.ts";
import {
  alignUp,
  allocate,
  allocateBytes,
  allocateColumn,
  BATCH_ROWS,
  BLOCK_BYTES,
  borrowAligned,
  SLACK_BYTES,
  WORD_BYTES,
} from "./memory.ts";
import { allocateStructs } from "./structs.ts";

// A span, as places in `words`.
const SPAN_WORDS = Span.size / WORD_BYTES;
const START = Span.offsets.start / WORD_BYTES;
const LENGTH = Span.offsets.length / WORD_BYTES;

const UTF16_UNIT_BYTES = 2;
/** The most bytes of UTF-8 that one UTF-16 unit becomes. */
const MAX_UTF8_PER_UNIT = 3;
/** A longer text is measured, since room for the worst case might not be there. */
const MEASURED_UNITS = 4096;
/** Up to here, a loop copies ASCII text sooner than a call into Node. */
const LOOPED_UNITS = 32;

/** Only a batch with a long record has more text. Gathering that would take three times its size in scratch. */
const MOST_GATHERED_BYTES = 2 * BLOCK_BYTES;

export function cellStart(column: Column, row: number): Address {
  return words[(column >> 2) + SPAN_WORDS * row + START];
}

export function cellLength(column: Column, row: number): number {
  return words[(column >> 2) + SPAN_WORDS * row + LENGTH];
}

export function cellEnd(column: Column, row: number): Address {
  return cellStart(column, row) + cellLength(column, row);
}

export function setCell(column: Column, row: number, start: Address, length: number): void {
  words[(column >> 2) + SPAN_WORDS * row + START] = start;
  words[(column >> 2) + SPAN_WORDS * row + LENGTH] = length;
}

/** A view that is valid as long as the batch is. */
export function cellBytes(column: Column, row: number): Buffer {
  return bytes.subarray(cellStart(column, row), cellEnd(column, row));
}

export function cellText(column: Column, row: number): string {
  return bytes.toString("utf8", cellStart(column, row), cellEnd(column, row));
}

/** Puts the text in scratch memory. `undefined` is a field that the record lacks. */
export function setCellText(column: Column, row: number, text: string | undefined): void {
  if (text === undefined) return setCell(column, row, 0, 0);
  const start = kernel.borrowScratch(
    text.length > MEASURED_UNITS ? Buffer.byteLength(text) : MAX_UTF8_PER_UNIT * text.length,
  );
  let length = 0;
  for (let unit; length < LOOPED_UNITS && length < text.length && (unit = text.charCodeAt(length)) < 0x80; length++) {
    bytes[start + length] = unit;
  }
  if (length < text.length) length = bytes.write(text, start, MAX_UTF8_PER_UNIT * text.length);
  kernel.keepScratch(start + length);
  setCell(column, row, start, length);
}

/** Gives each row the text of its number, which lies in kernel memory. A row with NaN keeps its cell. */
export function setDoubleCells(column: Column, numbers: Float64Array, count: number): void {
  for (let row = 0; (row = kernel.setDoubleCells(column, row, count, numbers.byteOffset)) < count; row++)
    setCellText(column, row, String(numbers[row]));
}

export function fillColumn(column: Column, start: Address, length: number): void {
  for (let row = 0; row < BATCH_ROWS; row++) setCell(column, row, start, length);
}

export function constantColumn(content: string | Uint8Array): Column {
  const column = allocateColumn();
  fillColumn(column, ...allocateBytes(content));
  return column;
}

export function copyColumn(to: Column, from: Column, count: number): void {
  kernel.copyBytes(to, from, count * Span.size);
}

/** A column whose cells all have one width and lie side by side, from the address that is returned with it. */
export function fixedColumn(width: number): [Column, Address] {
  const column = allocateColumn();
  const cells = allocate(width * BATCH_ROWS);
  for (let row = 0; row < BATCH_ROWS; row++) setCell(column, row, cells + row * width, width);
  return [column, cells];
}

/** The strings of a column of valid UTF-8, much sooner than one by one. Long ones share their batch's memory. */
export function columnTexts(column: Column, count: number): string[] {
  const total = kernel.totalLength(column, count);
  if (total > MOST_GATHERED_BYTES) return Array.from({ length: count }, (_, row) => cellText(column, row));
  // Two words for each cell and two for the lengths, then the ASCII text, then the UTF-16 text.
  const boundsBytes = 2 * WORD_BYTES * (count + 1);
  const bounds = borrowAligned(boundsBytes + total + UTF16_UNIT_BYTES * total + 2 * SLACK_BYTES);
  const narrow = bounds + boundsBytes;
  const wide = alignUp(narrow + total + SLACK_BYTES, UTF16_UNIT_BYTES);
  kernel.gatherTexts(column, count, narrow, wide, bounds);
  let at = bounds >> 2;
  const narrowText = bytes.toString("latin1", narrow, narrow + words[at + 2 * count]);
  const wideText = bytes.toString("utf16le", wide, wide + UTF16_UNIT_BYTES * words[at + 2 * count + 1]);
  const texts: string[] = [];
  for (let row = 0; row < count; row++, at += 2) {
    const start = words[at];
    texts.push(start >= 0 ? narrowText.slice(start, words[at + 1]) : wideText.slice(~start, words[at + 1]));
  }
  return texts;
}

/** One column's share of a joined key or value. `assembly/keys.ts` has the layout. */
export interface Piece {
  column: Column;
  /** Escape and end it, so that more can follow. */
  delimited?: boolean;
  descending?: boolean;
}

/** Returns a function that joins a batch's cells, and gives the column of the results. */
export function joiner(pieces: readonly Piece[]): (count: number) => Column {
  const [first] = pieces;
  if (pieces.length === 1 && !first.delimited && !first.descending) return () => first.column;
  const layout = allocateStructs(
    KeyPiece,
    pieces.map(({ column, delimited, descending }) => ({
      column,
      flags: (delimited ? DELIMITED : 0) | (descending ? DESCENDING : 0),
    })),
  );
  const joined = allocateColumn();
  return (count) => {
    kernel.joinColumns(layout, pieces.length, count, joined);
    return joined;
  };
}
