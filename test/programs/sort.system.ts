// Inputs that are large enough to spill.
import { expect, test } from "vitest";
import { dedupe, sort } from "../../dist/index.js";
import { seededRandom } from "../property.ts";
import { partsOf, textOfLines } from "./sweep.ts";

const SPILLING = { workers: 2, memory: "256M", files: 1, gzip: false };
const LINE_COUNT = 450_000;
const random = seededRandom(1);
const padded = (number: number) => String(number).padStart(120, "0");
const SHAPES: Record<string, (line: number) => string> = {
  "share a long prefix": () => padded(random(LINE_COUNT)),
  "come in descending order": (line) => padded(LINE_COUNT - line),
  "are half of them equal": () => padded(random(2) ? 5 : random(LINE_COUNT)),
};

test.each(Object.keys(SHAPES))("lines that %s, and spill", async (shape) => {
  const all = Array.from({ length: LINE_COUNT }, (_, line) => SHAPES[shape](line));
  const sorted = await partsOf(sort, { reducers: 3 }, SPILLING, all);
  expect(sorted.parts.join("") === textOfLines(all.toSorted())).toBe(true);
  expect(sorted.stats.counters.spills).toBeGreaterThan(2);
  expect(Math.max(...sorted.parts.map((part) => part.length))).toBeLessThan(0.7 * 121 * LINE_COUNT);
  const distinct = await partsOf(dedupe, { keepOrder: true }, SPILLING, all);
  expect(distinct.parts[0] === textOfLines([...new Set(all)])).toBe(true);
});
