import { StringDecoder } from "node:string_decoder";
import stringWidth from "string-width";
import { printable } from "../core/wording.ts";
import type { Sink } from "./sink.ts";

/** The columns are fitted to this many rows. Later ones follow at once, so memory stays bounded. */
const FITTED_ROWS = 10_000;
const FITTED_CHARACTERS = 4_000_000;
/** A longer cell sticks out rather than widen every row. */
const MAX_WIDTH = 120;
const PIECE_BYTES = 65_536;
const NUMBER = /^(-?\d+(\.\d+)?(e[+-]\d+)?)?$/;

/** Measuring takes quadratic time, so a cell that is plainly too wide is not measured. */
function widthOf(cell: string): number {
  if (cell.length > 8 * MAX_WIDTH) return Infinity;
  return /^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell);
}

/** Takes tsv with a header, and aligns it: numbers to the right, the rest to the left. */
export function tableSink(sink: Sink): Sink {
  const decoder = new StringDecoder();
  const columns: { width: number; isNumeric: boolean }[] = [];
  let held: string[][] = [];
  let heldCharacters = 0;
  let partial = "";
  let isFitted = false;

  const fit = () => {
    held.slice(0, FITTED_ROWS).forEach((row, line) =>
      row.forEach((cell, index) => {
        const column = (columns[index] ??= { width: 0, isNumeric: true });
        if (widthOf(cell) <= MAX_WIDTH) column.width = Math.max(column.width, widthOf(cell));
        column.isNumeric &&= line === 0 || NUMBER.test(cell);
      }),
    );
    isFitted = true;
  };
  const aligned = (row: string[]) =>
    row.map((cell, index) => {
      const { width = 0, isNumeric = false } = columns[index] ?? {};
      const padding = " ".repeat(Math.max(0, width - widthOf(cell)));
      return isNumeric ? padding + cell : index === row.length - 1 ? cell : cell + padding;
    });
  const drain = async () => {
    if (!isFitted) fit();
    const text = held.map((row) => `${aligned(row).join("  ")}\n`).join("");
    held = [];
    await sink.write(Buffer.from(text));
  };
  return {
    async write(bytes) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        const lines = decoder.write(bytes.subarray(at, at + PIECE_BYTES) as Buffer).split("\n");
        lines[0] = partial + lines[0];
        partial = lines.pop()!;
        for (const line of lines) {
          held.push(printable(line).split("\t"));
          heldCharacters += line.length;
          if (!isFitted && (held.length === FITTED_ROWS || heldCharacters > FITTED_CHARACTERS)) fit();
        }
        if (isFitted) await drain();
      }
    },
    flush: drain,
    async end() {
      await drain();
      await sink.end();
    },
  };
}
