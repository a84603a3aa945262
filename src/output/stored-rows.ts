// Reads back a result that lies in a scratch file as tsv, with the names of its columns on top.
import { statSync } from "node:fs";
import { onScratch, readScratch } from "../core/files.ts";
import { KIB } from "../core/units.ts";
import { fromTsvCell } from "./escape.ts";

const LF = 0x0a;
const PROBE_BYTES = 64 * KIB;
const END_LENGTH = 200;
const STRETCH_BYTES = 256 * KIB;

function clipped(cell: string): string {
  if (cell.length <= 2 * END_LENGTH) return fromTsvCell(cell);
  // A slice would keep the whole text in memory, and a copy does not.
  return fromTsvCell(Buffer.from(`${cell.slice(0, END_LENGTH)}…${cell.slice(-END_LENGTH)}`).toString());
}

export class StoredRows {
  readonly path: string;
  readonly names: string[];
  /** Where the rows begin and end. */
  readonly start: number;
  readonly end: number;

  constructor(path: string) {
    this.path = path;
    this.end = onScratch(path, () => statSync(path).size);
    this.start = this.rowEnd(0);
    [this.names] = this.#read(0, this.start, fromTsvCell);
  }

  /** The end of the row that has the byte at this position. */
  rowEnd(position: number): number {
    for (; position < this.end; position += PROBE_BYTES) {
      const probe = Buffer.allocUnsafe(Math.min(PROBE_BYTES, this.end - position));
      readScratch(this.path, probe, position);
      if (probe.includes(LF)) return position + probe.indexOf(LF) + 1;
    }
    return this.end;
  }

  #read(start: number, end: number, textOf: (cell: string) => string): string[][] {
    const content = Buffer.allocUnsafe(end - start - 1);
    readScratch(this.path, content, start);
    return content
      .toString()
      .split("\n")
      .map((line) => line.split("\t").map(textOf));
  }

  /** Gives the cells of some rows at a time, for showing: a long cell has only its two ends. */
  *stretches(): Generator<string[][], void> {
    for (let start = this.start, end; start < this.end; start = end)
      yield this.#read(start, (end = this.rowEnd(start + STRETCH_BYTES)), clipped);
  }
}
