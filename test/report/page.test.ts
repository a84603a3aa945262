import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { zeroCounters } from "../../src/core/stats.ts";
import { GIB, MIB } from "../../src/core/units.ts";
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

test("a counter of an option has a row only if it has counted something", async () => {
  expect(await renderReport(sampleStats())).not.toMatch(/--regex|--lookup|Bad records|cache/);
  const counters = { ...zeroCounters(), lookupMisses: 3 };
  expect(await renderReport(sampleStats({ counters }))).toContain("no --lookup row");
});

test.each([
  [500 * MIB, "cap 500 MiB", 1],
  [64 * GIB, "cap 64 GiB ↑", 0],
])("under a cap of %d bytes, the memory curve fills most of its chart", async (memoryCapBytes, text, capLines) => {
  const { document } = parseHTML(await renderReport(sampleStats({ memoryCapBytes })));
  const chart = document.querySelector('[aria-label^="Resident memory"]')!;
  const curve = chart.querySelector('[aria-label="line"] path')!.getAttribute("d")!;
  const heights = curve.split("L").map((point) => Number(point.split(",")[1]));
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(Number(chart.getAttribute("height")) * 0.4);
  expect(chart.textContent).toContain(text);
  expect(chart.querySelectorAll('[aria-label="rule"] line')).toHaveLength(capLines);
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
