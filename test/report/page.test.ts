import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { zeroCounters } from "../../src/core/stats.ts";
import { renderReport } from "../../src/report/page.ts";
import { MARKUP, sampleStats, task, troubledStats } from "./sample-stats.ts";

test("the page has four charts, and a bar for each task and partition", async () => {
  const stats = sampleStats();
  const { document } = parseHTML(await renderReport(stats));
  expect(document.querySelectorAll("svg")).toHaveLength(4);
  expect(document.querySelectorAll('[aria-label="Tasks per worker over time"] rect')).toHaveLength(stats.tasks.length);
  expect(document.querySelectorAll('[aria-label="Bytes per partition"] rect')).toHaveLength(2);
  expect(document.body.textContent).toContain("12,345,678");
});

test("text from the input stays text", async () => {
  const { document } = parseHTML(await renderReport(troubledStats()));
  expect(document.querySelectorAll("script, img")).toHaveLength(0);
  expect(document.querySelector("code")!.textContent).toBe(MARKUP);
});

test("control characters are made visible", async () => {
  const rejects = [{ file: "a", line: 1, reason: "odd", text: "a\x1b[2J\0b" }];
  expect(await renderReport(sampleStats({ rejects }))).toContain("a␛[2J␀b");
});

test("a job that did nothing gives a page without NaN", async () => {
  const empty = {
    elapsedMs: 0,
    counters: zeroCounters(),
    inputs: [],
    phases: [],
    tasks: [],
    partitions: [],
    memory: [],
  };
  const page = await renderReport(sampleStats(empty));
  expect(page).toContain("Nothing was shuffled");
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

test("the steps of a chain are told apart", async () => {
  const phases = [task("map", 0, 0, 4000), task("map", 0, 4000, 10_000, { step: 1 })];
  expect(await renderReport(sampleStats({ phases }))).toMatch(/step 1 map.*step 2 map/s);
});
