import type { Program } from "../../engine/task/program.ts";
import { RECORDS, type Rows } from "../../formats/rows.ts";
import { cellEnd, cellLength, cellStart } from "../../kernels/columns.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, FOLDINGS, kernel } from "../../kernels/kernel.ts";
import { allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import { outcome } from "../../kernels/structs.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { writeCounted } from "../counted.ts";
import type { WordRule } from "./plan.ts";

const SPACE = 0x20;
const PADDING_BYTES = 128;
const CAPITAL_SIGMA = Buffer.from("Σ");

/** The kernel leaves this letter, whose lower case depends on where in the word it stands. */
function foldSigmas(text: Buffer): void {
  for (let at = text.indexOf(CAPITAL_SIGMA); at >= 0; at = text.indexOf(CAPITAL_SIGMA, at)) {
    const start = text.lastIndexOf(SPACE, at) + 1;
    text.write(text.toString("utf8", start, text.indexOf(SPACE, at)).toLowerCase(), start);
  }
}

/** Returns the batch's text with nothing but words and spaces in it, and spaces after it. */
function fold(rows: Rows, rule: WordRule): [Address, Address] {
  const foldText = rule === "ascii" ? kernel.foldAscii : rule === "raw" ? kernel.foldRaw : kernel.foldUnicode;
  const size = cellEnd(RECORDS, rows.count - 1) - cellStart(RECORDS, 0);
  const dropsCodes = rows.mayHaveCodes && rule !== "raw";
  if (dropsCodes) kernel.dropCodes(RECORDS, 0, rows.count);
  const start = kernel.borrowScratch(1.5 * size + 2 * PADDING_BYTES);
  let end = start;
  // Line breaks are white space, so the lines go in one piece, unless bad ones lie between them or some have moved.
  const piece = rows.bad.length === 0 && !dropsCodes ? rows.count : 1;
  for (let row = 0; row < rows.count; row += piece) {
    bytes[end] = SPACE;
    end = foldText(end + 1, cellStart(RECORDS, row), cellEnd(RECORDS, row + piece - 1), FOLDINGS);
  }
  bytes.fill(SPACE, end, end + PADDING_BYTES);
  kernel.keepScratch(end + PADDING_BYTES);
  if (rule === "unicode") foldSigmas(bytes.subarray(start, end + 1));
  return [start, end];
}

export function load(rule: WordRule): Program {
  return {
    createMapper(context) {
      const reader = context.read([], rule === "unicode" ? "records" : "none");
      const words = allocateColumn();
      const table = context.table("hash");
      return {
        reader,
        map() {
          for (let [at, end] = fold(reader.rows, rule); at <= end; at = outcome.listedEnd) {
            const count = kernel.listWords(at, end, words, BATCH_ROWS - 32);
            table.put(words, 0, count, COUNT_BYTES);
            kernel.countRows(table.states, count, 0);
            context.counters.mapOutputRecords += count;
          }
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const out = context.output();
      writeCounted(pairs, out, (row) => out.bytes(cellStart(pairs.keys, row), cellLength(pairs.keys, row)));
      context.counters.reduceInputGroups = out.rowCount;
    },
  };
}
