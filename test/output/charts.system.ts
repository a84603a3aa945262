import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DOMParser, type Element, onWarningStopParsing } from "@xmldom/xmldom";
import { expect, test } from "vitest";
import { page } from "../cli/manual.ts";
import { cli, folderWith, mapfold, ROOT, wordsOf } from "../helpers.ts";
import { chart, RECORDS } from "./charts.ts";

function parsed(svg: string) {
  const document = new DOMParser({ onError: onWarningStopParsing }).parseFromString(svg, "image/svg+xml");
  const all = (name: string) => [...document.getElementsByTagName(name)];
  const marks = (name: string, kind: string) =>
    all(name).filter((mark) => (mark.parentNode as Element).getAttribute("aria-label") === kind);
  /** For each line: for each unbroken stretch, how far each vertex is from the top. */
  const lines = marks("path", "line").map((path) =>
    path
      .getAttribute("d")!
      .split("M")
      .slice(1)
      .map((stretch) => stretch.split("L").map((vertex) => Number.parseFloat(vertex.split(",")[1]))),
  );
  return {
    all,
    lines,
    bars: marks("rect", "bar"),
    dots: marks("circle", "dot"),
    texts: all("text").map((text) => text.textContent),
  };
}

test("the manual's chart is what its command draws", () => {
  const cwd = folderWith();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  const [command] = /^mapfold .*--to latency\.svg.*/m.exec(page("charts.md"))!;
  mapfold(wordsOf(command).slice(1), { cwd });
  expect(readFileSync(join(cwd, "latency.svg"), "utf8")).toBe(page("latency.svg"));
});

test("bars are in proportion, in the result's order", () => {
  const { bars, texts } = parsed(cli("wordcount --to c.svg", {}, { input: "b a b b\n" }).read("c.svg"));
  const [a, b] = bars.map((bar) => Number(bar.getAttribute("width")));
  expect(b / a).toBeCloseTo(3);
  expect(texts).toEqual(["count by word", "1", "3", "a", "b"]);
});

test.each([
  ["--by k --agg max:n", "50 largest of 60 bars", "k59", "k9"],
  ["--by k --agg max:n --order max:n", "first 50 of 60 bars", "k0", "k50"],
  ["--by time:1h,k --agg max:n", "8 largest of 60 series", "k52", "k51"],
  ["--by time:1h,k --agg max:n --pivot time", "8 largest of 60 series", "k52", "k51"],
])("%s shows the %s, and says so", (options, note, shown, hidden) => {
  const { svg, stderr } = chart(options, RECORDS.many);
  const { texts } = parsed(svg);
  expect(stderr).toBe(`mapfold: c.svg: Shown are the ${note}.\n`);
  expect(texts).toEqual(expect.arrayContaining([shown, `Shown are the ${note}.`]));
  expect(texts).not.toContain(hidden);
});

test("an empty bucket is 0 for a count, and a gap for a mean", () => {
  const { lines } = parsed(chart("--by time:1h --agg count,mean:n", RECORDS.gap).svg);
  const [[counts], means] = lines;
  expect(counts.map((y) => y > counts[0])).toEqual([false, false, true, true, false, false]);
  expect(means.map((stretch) => stretch.length)).toEqual([2, 2]);
});

test("one point is a dot, on an axis that states its offset", () => {
  const { dots, texts } = parsed(chart("--by time:1h --tz Asia/Kolkata", RECORDS.one).svg);
  expect(dots).toHaveLength(1);
  expect(texts).toContain("time (UTC+05:30)");
});

test("a long line is thinned, and keeps its peak", () => {
  const [[heights]] = parsed(chart("--by time:1h --agg max:n", RECORDS.spike).svg).lines;
  expect(heights.length).toBeLessThan(2000);
  expect(heights.filter((y) => y < heights[0])).toHaveLength(1);
});

test.each(["--by k", "--by time:1h,k"])("with %s, text from the input stays text", (options) => {
  const { svg } = chart(options, RECORDS.markup);
  const { all, texts } = parsed(svg);
  expect([...all("script"), ...all("img")]).toEqual([]);
  expect(texts).toContainEqual(expect.stringMatching(/^<\/text><script>/));
  expect(texts).toContain("\\x1b[2J\\x00\\uffff\\n");
});

test("a label of megabytes keeps its two ends", () => {
  const { texts } = parsed(chart("--by k", [{ k: `a${"\t\\".repeat(1_000_000)}z` }]).svg);
  expect(texts).toContainEqual(expect.stringMatching(/^a.{20,58}z$/));
});

test("a result without rows says so", () => {
  expect(parsed(chart("--by time:1h --where n>1", RECORDS.one).svg).texts).toContain("The result has no rows.");
});
