import { expect, test } from "vitest";
import { startProgress, summaryLine } from "../../src/cli/progress.ts";
import type { Progress } from "../../src/core/stats.ts";
import { MIB } from "../../src/core/units.ts";
import { sampleStats } from "./sample-stats.ts";

const CLEAR = "\r\x1b[K";

function onTerminal({ columns = 100, colors = false } = {}) {
  const written: string[] = [];
  const line = startProgress({ columns, hasColors: () => colors, write: (text) => written.push(text) });
  const at = (elapsedMs: number, doneMib: number, more: Partial<Progress> = {}) =>
    line.update({
      phase: "map",
      step: 0,
      steps: 1,
      totalBytes: 100 * MIB,
      doneBytes: doneMib * MIB,
      elapsedMs,
      ...more,
    });
  at(0, 0);
  return { written, at, stop: line.stop };
}

test("the line has the phase, bytes, rate and time left", () => {
  const { written, at } = onTerminal();
  at(1000, 25);
  expect(written).toEqual([`${CLEAR}map █████░░░░░░░░░░░░░░░  25%  25 MiB of 100 MiB  25 MiB/s  3.0 s left`]);
});

test("with no total there is no bar and no time left", () => {
  const { written, at } = onTerminal();
  at(2000, 50, { totalBytes: undefined, steps: 2 });
  expect(written).toEqual([`${CLEAR}step 1/2 map  50 MiB  25 MiB/s`]);
});

test("the rate is that of the present phase", () => {
  const { written, at } = onTerminal();
  at(9000, 0, { phase: "reduce" });
  at(10_000, 50, { phase: "reduce" });
  expect(written.at(-1)).toContain("50 MiB/s");
});

test.each([10, 40, 65])("the line never wraps in %i columns", (columns) => {
  const { written, at } = onTerminal({ columns });
  at(1000, 25);
  expect(written[0].length - CLEAR.length).toBeLessThan(columns);
});

test("the bar has colour if the terminal allows it", () => {
  const { written, at } = onTerminal({ colors: true });
  at(1000, 25);
  expect(written[0]).toContain("\x1b[36m█");
});

test("stop clears the line once and for good", () => {
  const { written, at, stop } = onTerminal();
  at(1000, 25);
  stop();
  at(2000, 50);
  stop();
  expect(written.slice(1)).toEqual([CLEAR]);
});

test("a quick job draws nothing", () => {
  const { written, at, stop } = onTerminal();
  at(50, 100);
  stop();
  expect(written).toEqual([]);
});

test("the summary is one line", () => {
  expect(summaryLine(sampleStats())).toBe(
    "Read 12,345,678 records (1 GiB) and wrote 1 record in 10.0 s: 102.4 MiB/s, 2 workers, peak memory 400 MiB",
  );
});

test("the summary says how much came from the cache", () => {
  const stats = sampleStats();
  stats.counters.cachedBytes = 900 * MIB;
  expect(summaryLine(stats)).toContain("(1 GiB, 900 MiB of it from the cache)");
});
