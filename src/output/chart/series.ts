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

/** The series with the largest totals, largest first. `axis` is the place of the key that has the times. */
export async function chooseSeries(points: Points, axis: number, most: number) {
  const nameOf = (keys: string[]) => keysText(keys.toSpliced(axis, 1));
  const totals = new Map<string, number>();
  let [count, untimed, first, last] = [0, 0, Infinity, -Infinity];
  for await (const some of points.all()) {
    if ((count += some.length) > MAX_CHART_POINTS) {
      throw new LimitError(
        `a chart over time takes ${MAX_CHART_POINTS} points at most\nMake the buckets wider, or choose rows with --where.`,
      );
    }
    for (const { keys, values } of some) {
      const time = Date.parse(keys[axis]);
      if (Number.isNaN(time)) untimed++;
      else {
        totals.set(nameOf(keys), (totals.get(nameOf(keys)) ?? 0) + Math.abs(Number(values[0])));
        [first, last] = [Math.min(first, time), Math.max(last, time)];
      }
    }
  }
  const names = [...totals.keys()].sort((a, b) => totals.get(b)! - totals.get(a)!).slice(0, most);
  const samplesOf = new Map(names.map((name): [string, Sample[]] => [name, []]));
  for await (const some of points.all()) {
    for (const { keys, values } of some) {
      const time = Date.parse(keys[axis]);
      if (!Number.isNaN(time)) samplesOf.get(nameOf(keys))?.push([time, ...values.map(Number.parseFloat)]);
    }
  }
  const series = [...samplesOf].map(([name, samples]): Series => ({
    name,
    samples: samples.sort(([a], [b]) => a - b),
  }));
  const omissions = [
    ...(totals.size > most ? [`Shown are the ${most} largest of ${totals.size} series.`] : []),
    ...(untimed > 0 ? [`Not shown: ${counted(untimed, "point")} without a time.`] : []),
  ];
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
