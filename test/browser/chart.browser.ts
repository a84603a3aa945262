import { expect, test } from "vitest";
import { chart, RECORDS } from "../output/charts.ts";
import { brightness, openPage } from "./browser.ts";

test.each([
  ["long", "--by k --agg count,sum:n,mean:n"],
  ["long", "--by time:1h,k --agg count,sum:n"],
  ["many", "--by k"],
  ["many", "--by time:1h,k"],
  ["one", "--by time:1d"],
  ["markup", "--by k"],
] as const)("%s records %s: all text is within the chart, and none covers another", async (name, options) => {
  const { page, complaints } = await openPage(chart(options, RECORDS[name]).svg);
  const [frame, ...boxes] = await page.$$eval("svg.mapfold, text", (elements) =>
    elements.map((element) => ({ text: element.textContent, ...element.getBoundingClientRect().toJSON() })),
  );
  const isOutside = ({ left, right, top, bottom }) =>
    left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
  const overlaps = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.length).toBeGreaterThan(2);
  expect(boxes.filter((box) => isOutside(box) || boxes.some((other) => overlaps(box, other)))).toEqual([]);
  expect(complaints).toEqual([]);
});

test.each(["light", "dark"] as const)("a chart is legible in the %s scheme", async (colorScheme) => {
  const { page } = await openPage(chart("--by time:1h,k", RECORDS.many).svg, { colorScheme });
  const [ground, ...fills] = await page.$$eval(".mapfold > rect, text, circle", (marks) =>
    marks.map((mark) => getComputedStyle(mark).fill),
  );
  expect(brightness(ground) > 0.5).toBe(colorScheme === "light");
  expect(Math.min(...fills.map((fill) => Math.abs(brightness(fill) - brightness(ground))))).toBeGreaterThan(0.25);
});
