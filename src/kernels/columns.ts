// Reading and writing columns of spans from TypeScript.
import type { Address, Column } from "./exports.ts";
import { bytes, kernel, words } from "./kernel.ts";
import { allocate, allocateBytes, allocateColumn, allocateWords, BATCH_ROWS } from "./memory.ts";

export function cellStart(column: Column, row: number): Address {
  return words[(column >> 2) + 2 * row];
}

export function cellLength(column: Column, row: number): number {
  return words[(column >> 2) + 2 * row + 1];
}

export function cellEnd(column: Column, row: number): Address {
  return cellStart(column, row) + cellLength(column, row);
}

export function setCell(column: Column, row: number, start: Address, length: number): void {
  words[(column >> 2) + 2 * row] = start;
  words[(column >> 2) + 2 * row + 1] = length;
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
  const start = kernel.borrowScratch(text.length > 4096 ? Buffer.byteLength(text) : 3 * text.length);
  let length = 0;
  // A loop beats the call into Node for short ASCII text.
  for (let unit; length < 32 && length < text.length && (unit = text.charCodeAt(length)) < 0x80; length++) {
    bytes[start + length] = unit;
  }
  if (length < text.length) length = bytes.write(text, start, 3 * text.length);
  kernel.keepScratch(start + length);
  setCell(column, row, start, length);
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
  kernel.copyBytes(to, from, count * 8);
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
  const bounds = (kernel.borrowScratch(3 * total + 8 * count + 256) + 7) & ~7;
  const narrow = bounds + 8 * count + 8;
  const wide = (narrow + total + 64) & ~1;
  kernel.gatherTexts(column, count, narrow, wide, bounds);
  let at = bounds >> 2;
  const narrowText = bytes.toString("latin1", narrow, narrow + words[at + 2 * count]);
  const wideText = bytes.toString("utf16le", wide, wide + 2 * words[at + 2 * count + 1]);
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
  const layout = allocateWords(
    pieces.flatMap((piece) => [piece.column, (piece.delimited ? 1 : 0) | (piece.descending ? 2 : 0)]),
  );
  const joined = allocateColumn();
  return (count) => {
    kernel.joinColumns(layout, pieces.length, count, joined);
    return joined;
  };
}
