// Reads back a result that lies in a scratch file as tsv, with the names of its columns on top.
import { statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { onScratch, readScratch } from "../core/files.ts";
import { KIB } from "../core/units.ts";
import { fromTsvCell } from "./escape.ts";

const LF = 0x0a;
const PROBE_BYTES = 64 * KIB;
const END_LENGTH = 200;
const STRETCH_BYTES = 256 * KIB;

function clipped(cell: string): string {
  if (cell.length <= 2 * END_LENGTH) return cell;
  // A slice would keep the whole text in memory, and a copy does not.
  return Buffer.from(`${cell.slice(0, END_LENGTH)}…${cell.slice(-END_LENGTH)}`).toString();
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
    const header = Buffer.allocUnsafe(this.start - 1);
    readScratch(path, header, 0);
    this.names = header.toString().split("\t").map(fromTsvCell);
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

  /** Gives the cells of some rows at a time, for showing: a long cell has only its two ends. */
  *stretches(): Generator<string[][], void> {
    const decoder = new StringDecoder();
    const buffer = Buffer.allocUnsafe(STRETCH_BYTES);
    let partial = "";
    for (let position = this.start; position < this.end; position += STRETCH_BYTES) {
      const piece = buffer.subarray(0, this.end - position);
      readScratch(this.path, piece, position);
      const rows = (partial + decoder.write(piece)).split("\n").map((line) => line.split("\t").map(clipped));
      partial = rows.pop()!.join("\t");
      if (rows.length > 0) yield rows.map((row) => row.map(fromTsvCell));
    }
  }
}
