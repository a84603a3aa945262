// Sorts points into series over time, and chooses what of them a chart can show.
import { LimitError } from "../../core/errors.ts";
import { MAX_CHART_POINTS } from "../../core/limits.ts";
import { counted } from "../../core/wording.ts";
import { keysText } from "./drawing.ts";
import type { Points } from "./points.ts";

/** Two buckets that begin further apart than so many widths have another between them. */
const GAP_BUCKETS = 1.5;

/** A time, and then each value. A missing value is NaN. */
export type Sample = number[];

export interface Series {
  name: string;
  /** In order of time. */
  samples: Sample[];
}

function checkCount(count: number, things: string, advice: string): void {
  if (count > MAX_CHART_POINTS)
    throw new LimitError(`a chart over time takes ${MAX_CHART_POINTS} ${things} at most\n${advice}`);
}

/** Visits the points that have a time, and returns how many have none. */
async function eachTimed(points: Points, axis: number, visit: (series: string, sample: Sample) => void) {
  let untimed = 0;
  for await (const some of points.all()) {
    for (const { keys, values } of some) {
      const time = Date.parse(keys[axis]);
      if (Number.isNaN(time)) untimed++;
      else visit(keysText(keys.toSpliced(axis, 1)), [time, ...values.map(Number.parseFloat)]);
    }
  }
  return untimed;
}

/** The series with the largest totals, largest first. `axis` is the place of the key that has the times. */
export async function chooseSeries(points: Points, axis: number, most: number) {
  const totals = new Map<string, number>();
  let [first, last] = [Infinity, -Infinity];
  const untimed = await eachTimed(points, axis, (name, [time, value]) => {
    totals.set(name, (totals.get(name) ?? 0) + Math.abs(value || 0));
    checkCount(totals.size, "series", "Choose some with --where or --having.");
    [first, last] = [Math.min(first, time), Math.max(last, time)];
  });
  const names = [...totals.keys()].sort((a, b) => totals.get(b)! - totals.get(a)!).slice(0, most);
  const omissions = [
    ...(totals.size > most ? [`Shown are the ${most} largest of ${totals.size} series.`] : []),
    ...(untimed > 0 ? [`Not shown: ${counted(untimed, "point")} without a time.`] : []),
  ];
  totals.clear();

  const samplesOf = new Map(names.map((name): [string, Sample[]] => [name, []]));
  let count = 0;
  await eachTimed(points, axis, (name, sample) => {
    if (samplesOf.get(name)?.push(sample)) checkCount(++count, "points", "Make the buckets wider.");
  });
  const series = names.map((name): Series => ({ name, samples: samplesOf.get(name)!.sort(([a], [b]) => a - b) }));
  return { series, first, last, omissions };
}

export type Vertex = [time: number, value: number];

/**
 * Adds the value `absent` at both ends of each stretch of buckets that has no sample, from `first` to `last`. A line
 * would otherwise run straight across, and show values that there never were.
 */
export function withGaps(line: Vertex[], first: number, last: number, bucketMs: number, absent: number): Vertex[] {
  const filled: Vertex[] = [];
  let before = first - bucketMs;
  const fillUpTo = (time: number) => {
    if (time - before <= GAP_BUCKETS * bucketMs) return;
    filled.push([before + bucketMs, absent], [Math.max(before + bucketMs, time - bucketMs), absent]);
  };
  for (const vertex of line) {
    fillUpTo(vertex[0]);
    filled.push(vertex);
    [before] = vertex;
  }
  fillUpTo(last + bucketMs);
  return filled;
}

/** Keeps the lowest and the highest vertex of each pixel's width, so no peak is lost and the file stays small. */
export function thinned(line: Vertex[], pixelMs: number): Vertex[] {
  const pixels = new Map<number, Vertex[]>();
  for (const vertex of line) {
    const pixel = Math.floor(vertex[0] / pixelMs);
    const [low, high] = pixels.get(pixel) ?? [vertex, vertex];
    const beats = (isBetter: boolean, other: Vertex) => (isBetter || Number.isNaN(other[1]) ? vertex : other);
    pixels.set(pixel, [beats(vertex[1] < low[1], low), beats(vertex[1] > high[1], high)]);
  }
  return [...pixels.values()].flatMap((ends) => [...new Set(ends)].sort(([a], [b]) => a - b));
}
