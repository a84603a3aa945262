import fc from "fast-check";
import { expect } from "vitest";
import { cellBytes } from "../../src/kernels/columns.ts";
import { MAX_SHAPED_BYTES } from "../../src/kernels/exports.ts";
import { kernel } from "../../src/kernels/kernel.ts";
import { allocateColumn } from "../../src/kernels/memory.ts";
import { property, textOf } from "../property.ts";
import { batchOf } from "./cells.ts";

const WORD = /(?:[\w$%+\-/\\@]|\.(?=[\w$%+\-/\\@]))+/g;

/** One character is one byte. */
function shapeOf(text: string): string {
  const [first] = text.split(/[\n\r]/);
  const cut = () => first.slice(0, MAX_SHAPED_BYTES + 1).replace(/[^\x80-\xbf][\x80-\xbf]*$/, "");
  const line = first.length > MAX_SHAPED_BYTES ? `${cut()} 0` : first;
  return line.replaceAll(WORD, (word, at: number) => {
    const isValue = /\d|[./\\@].*[./\\@]|^[/\\@]./.test(word);
    const isKey = /^[a-z]/i.test(word) && /^="?[\w$%+\-/\\@]/.test(line.slice(at + word.length));
    return isValue && !isKey && !/(?:xception|Error)$/.test(word) ? "<*>" : word;
  });
}

const texts = fc.oneof(
  {
    weight: 6,
    arbitrary: textOf([..."azAZ09_-+%$..//\\@==   :,\t\0é中", "1 ", "a.b", '1="', "Exception", "Error"], 30),
  },
  { weight: 2, arbitrary: textOf([..."a1. \n\r"]) },
  { weight: 2, arbitrary: fc.string({ unit: "binary-ascii" }) },
  fc
    .tuple(fc.constantFrom("1 ", "aa", "a ", "a1", "é"), fc.integer({ min: -4, max: 1 }), textOf([..."a1 \n😀"], 6))
    .map(([pair, more, end]) => pair.repeat(MAX_SHAPED_BYTES / 2 + more) + end),
);

property("a shape has a wildcard for each value", 400, fc.array(texts, { maxLength: 20 }), (messages) => {
  const column = batchOf(messages).field("f");
  const shapes = allocateColumn();
  kernel.maskValues(column, messages.length, shapes);
  expect(messages.map((_, row) => cellBytes(shapes, row).toString("latin1"))).toEqual(
    messages.map((message) => shapeOf(Buffer.from(message).toString("latin1"))),
  );
});
