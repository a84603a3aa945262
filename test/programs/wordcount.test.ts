import fc from "fast-check";
import { expect } from "vitest";
import { wordcount } from "../../dist/index.js";
import { byBytes, groupBy, hadoopPart, WORD_MODELS } from "../models.ts";
import { property, textOf } from "../property.ts";
import { engine, partsOf, textOfLines } from "./sweep.ts";

const lines = fc.array(textOf([..."aAb1   \t'’.\\éÉ中😀Σσ", "ΟΔΟΣ ", "the "], 20), { maxLength: 40, size: "max" });
const options = fc.record({
  words: fc.constantFrom("unicode" as const, "ascii" as const, "raw" as const),
  reducers: fc.constantFrom(1, 4),
  top: fc.constantFrom(undefined, undefined, 3),
});

property(
  "wordcount agrees with its model",
  25,
  fc.tuple(lines, options, engine),
  async ([all, { words, reducers, top }, settings]) => {
    const { parts } = await partsOf(wordcount, { words, reducers, top }, settings, all);
    const counts = [...groupBy(WORD_MODELS[words](all.join("\n")), (word) => word)].sort(([a], [b]) => byBytes(a, b));
    const shown = top ? counts.sort(([, a], [, b]) => b.length - a.length).slice(0, top) : counts;
    const expected = Array.from({ length: reducers }, (_, part) =>
      shown.filter(([word]) => part === (top ? 0 : hadoopPart(Buffer.from(word), reducers))),
    );
    expect(parts).toEqual(expected.map((rows) => textOfLines(rows.map(([word, { length }]) => `${word}\t${length}`))));
  },
);
