import type { BrowserContextOptions } from "playwright-core";
import { expect, test } from "vitest";
import type { Stats } from "../../src/core/stats.ts";
import { renderReport } from "../../src/report/page.ts";
import { MARKUP, sampleStats, troubledStats } from "../report/sample-stats.ts";
import { brightness, openPage } from "./browser.ts";

const open = async (stats: Stats, options?: BrowserContextOptions) => openPage(await renderReport(stats), options);

test("the charts show, with no request and no error", async () => {
  const { page, complaints } = await open(sampleStats());
  const widths = await page.$$eval("svg", (charts) => charts.map((chart) => chart.getBoundingClientRect().width));
  expect(widths).toHaveLength(4);
  expect(Math.min(...widths)).toBeGreaterThan(300);
  expect(complaints).toEqual([]);
});

test.each(["light", "dark"] as const)("the page and its charts follow the %s scheme", async (colorScheme) => {
  const { page } = await open(sampleStats(), { colorScheme });
  const card = brightness(await page.$eval("section", (element) => getComputedStyle(element).backgroundColor));
  expect(card > 0.5).toBe(colorScheme === "light");
  const fills = await page.$$eval("svg :is(text, rect)", (marks) => marks.map((mark) => getComputedStyle(mark).fill));
  expect(fills).not.toEqual([]);
  expect(Math.min(...fills.map((fill) => Math.abs(brightness(fill) - card)))).toBeGreaterThan(0.25);
});

test("markup in the input is shown as text", async () => {
  const { page, complaints } = await open(troubledStats());
  expect(await page.title()).toBe(`mapfold: run ${MARKUP}`);
  expect(await page.locator("code").textContent()).toBe(MARKUP);
  expect(await page.locator("img, script").count()).toBe(0);
  expect(complaints).toEqual([]);
});

test("the page fits a phone", async () => {
  const { page } = await open(troubledStats(), { viewport: { width: 390, height: 800 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});
