import fc from "fast-check";
import { expect } from "vitest";
import { cellEnd, cellStart, cellText, columnTexts } from "../../src/kernels/columns.ts";
import { bytes, FOLDINGS, kernel } from "../../src/kernels/kernel.ts";
import { allocate, allocateColumn } from "../../src/kernels/memory.ts";
import { WORD_MODELS } from "../models.ts";
import { property, textOf } from "../property.ts";
import { batchOf } from "./cells.ts";
import { outcome } from "../../src/kernels/structs.ts";

const SPACE = 0x20;
const PADDING_BYTES = 128;
const text = textOf([..."abzAZ09@[`{/:  \t\n\r\v\f\0'’-éÉßİȺ中😀𐐀\u0301\u00a0٣", "a b ", "it's"], 60);

for (const [rule, fold] of [
  ["ascii", kernel.foldAscii],
  ["raw", kernel.foldRaw],
  ["unicode", kernel.foldUnicode],
] as const) {
  property(`${rule} words`, 500, fc.tuple(text, fc.integer({ min: 1, max: 480 })), ([content, most]) => {
    const column = batchOf([content, "neighbour"]).field("f");
    const start = allocate(6 * content.length + 2 * PADDING_BYTES);
    bytes[start] = SPACE;
    const end = fold(start + 1, cellStart(column, 0), cellEnd(column, 0), FOLDINGS);
    bytes.fill(SPACE, end, end + PADDING_BYTES);
    const listed = allocateColumn();
    const words: string[] = [];
    for (let at = start; at <= end; at = outcome.listedEnd) {
      const count = kernel.listWords(at, end, listed, most);
      for (let row = 0; row < count; row++) words.push(cellText(listed, row));
    }
    expect(words).toEqual(WORD_MODELS[rule](content));
  });
}

property("a column's texts come out as they went in", 300, fc.array(text), (texts) => {
  expect(columnTexts(batchOf(texts).field("f"), texts.length)).toEqual(texts);
});
