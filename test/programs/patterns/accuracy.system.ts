import { expect, test } from "vitest";
import { sum } from "../../../src/core/sum.ts";
import { patterns } from "#dist/index.js";
import { outputOf } from "../sweep.ts";
import { makeLog, templatesIn } from "./made-logs.ts";

const LINES = 2000;

/** The share of the lines whose pattern has exactly the lines of their template. */
async function groupingAccuracy(templates: string[], seed: number, hasHeaders: boolean): Promise<number> {
  const { lines, labels } = makeLog(templates, LINES, seed, hasHeaders);
  const labelled = lines.map((line, index) => `${labels[index]} ${line}`);
  const { text } = await outputOf(patterns, { regex: "^(?<label>\\d+) (?<message>.*)", by: "label" }, labelled);
  const rows = text
    .trimEnd()
    .split("\n")
    .map((row) => row.split("\t"));
  const isAlone = (row: string[]) =>
    rows.every((other) => other === row || (other[0] !== row[0] && other[1] !== row[1]));
  return sum(rows.filter(isAlone), ([, , count]) => Number(count)) / LINES;
}

test.each([
  ["tuning", "bare messages", 0.9],
  ["tuning", "whole lines", 0.9],
  ["held-out", "bare messages", 0.8],
  ["held-out", "whole lines", 0.8],
])("the %s logs, as %s, are grouped rightly to at least %d", { timeout: 120_000 }, async (set, form, least) => {
  const scores = [];
  for (const templates of templatesIn(set).values())
    scores.push(await groupingAccuracy(templates, scores.length, form === "whole lines"));
  const mean = sum(scores) / scores.length;
  console.log(`${set}, ${form}: ${(100 * mean).toFixed(1)}%`);
  expect(mean).toBeGreaterThanOrEqual(least);
});
