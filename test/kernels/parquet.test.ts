import fc from "fast-check";
import { expect } from "vitest";
import { cellText } from "../../src/kernels/columns.ts";
import { PACKED_GROUP, RowCursor, Span } from "../../src/kernels/exports.ts";
import { bytes, kernel, words } from "../../src/kernels/kernel.ts";
import { allocate, allocateBytes, resetMemory, SLACK_BYTES, WORD_BYTES } from "../../src/kernels/memory.ts";
import { outcome } from "../../src/kernels/structs.ts";
import { tsvCell } from "../../src/output/escape.ts";
import { property, textOf } from "../property.ts";

function readRuns(encoded: Uint8Array, width: number): number[] {
  const values: number[] = [];
  let bit = 0;
  const take = (bits: number) => {
    let value = 0;
    for (let place = 0; place < bits; place++, bit++) value |= ((encoded[bit >> 3] >> (bit & 7)) & 1) << place;
    return value;
  };
  const takeVarint = (): number => take(7) + (take(1) ? 128 * takeVarint() : 0);
  while (bit < 8 * encoded.length) {
    const header = takeVarint();
    if (header & 1) values.push(...Array.from({ length: 8 * (header >> 1) }, () => take(width)));
    else values.push(...Array(header >> 1).fill(take(8 * Math.ceil(width / 8))));
  }
  return values;
}

const runs = fc.array(fc.tuple(fc.nat(65_535), fc.oneof(fc.constant(1), fc.nat(20), fc.nat(200))), { maxLength: 40 });

property("runs come back at any width", 100, fc.tuple(runs, fc.integer({ min: 1, max: 16 })), ([given, width]) => {
  const values = given.flatMap(([value, count]) => Array<number>(count).fill(value % 2 ** width));
  resetMemory();
  const [from, to] = [PACKED_GROUP, SLACK_BYTES].map((more) => allocate((values.length + more) * WORD_BYTES));
  words.set(values, from / WORD_BYTES);
  const read = readRuns(bytes.subarray(to, kernel.writeRuns(to, from, values.length, width)), width);
  expect(read.slice(0, values.length)).toEqual(values);
  expect(read.length - values.length).toBeLessThan(PACKED_GROUP);
});

const COLUMNS = 4;
const table = fc.array(fc.array(textOf(["a", "\t", "\n", "\\", "é"], 3), { minLength: 1, maxLength: COLUMNS + 1 }));

property(
  "rows are cut into columns in groups of any size",
  100,
  fc.tuple(table, fc.integer({ min: 1, max: 9 })),
  ([rows, most]) => {
    resetMemory();
    const [start, length] = allocateBytes(rows.map((cells) => `${cells.map(tsvCell).join("\t")}\n`).join(""));
    const cellEnds = allocate(length >> 3) - (start >> 3);
    const [cursors, values, levels] = [RowCursor.size, Span.size, WORD_BYTES].map((size) => allocate(most * size));
    for (let at = start, first = 0; first < rows.length; at = outcome.framedEnd, first += most) {
      const group = rows.slice(first, first + most);
      expect(kernel.indexRows(at, start + length, most, cursors, cellEnds)).toBe(group.length);
      for (let column = 0; column < COLUMNS; column++) {
        const count = kernel.cutNextCells(cursors, group.length, cellEnds, values, levels);
        const cells = group.map((row) => row[column] ?? "");
        expect(Array.from({ length: count }, (_, index) => cellText(values, index))).toEqual(cells.filter(Boolean));
        expect(cells.map((_, row) => words[levels / WORD_BYTES + row])).toEqual(
          cells.map((cell) => Number(cell !== "")),
        );
      }
      expect(Boolean(kernel.haveMoreCells(cursors, group.length))).toBe(group.some((row) => row.length > COLUMNS));
    }
  },
);
