import { StringDecoder } from "node:string_decoder";
import { printable } from "../core/wording.ts";
import type { Sink } from "./sink.ts";
import { TableLayout, type TableOptions } from "./table-layout.ts";

/** The columns are fitted to this many rows. Later ones follow at once, so memory stays bounded. */
const FITTED_ROWS = 10_000;
const FITTED_CHARACTERS = 4_000_000;
const PIECE_BYTES = 65_536;

/** Takes tsv with a header, and writes it in columns. */
export function tableSink(sink: Sink, options: TableOptions): Sink {
  const decoder = new StringDecoder();
  let layout: TableLayout | undefined;
  let held: string[][] = [];
  let heldCharacters = 0;
  let partial = "";

  const fit = () => {
    layout = new TableLayout(held[0], held.slice(1), options);
    held[0] = layout.header;
  };
  const drain = async () => {
    if (held.length === 0) return;
    if (!layout) fit();
    const text = held.map((row) => layout!.line(row)).join("");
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
          if (!layout && (held.length === FITTED_ROWS || heldCharacters > FITTED_CHARACTERS)) fit();
        }
        if (layout) await drain();
      }
    },
    flush: drain,
    async end() {
      await drain();
      if (layout?.footnote) await sink.write(Buffer.from(`${layout.footnote}\n`));
      await sink.end();
    },
  };
}
