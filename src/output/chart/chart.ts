// Draws a result: as lines if one of its keys is a time, and else as bars.
import type { ResultShape } from "../shape.ts";
import type { StoredRows } from "../stored-rows.ts";
import { drawBars } from "./bars.ts";
import { svgOf } from "./drawing.ts";
import { drawLines } from "./lines.ts";
import { pointsOf } from "./points.ts";

const MAX_PANELS = 4;

const listed = (columns: { name: string }[]) => columns.map(({ name }) => name).join(", ");

/** The `omissions` stand on the chart too. */
export async function drawChart(rows: StoredRows, shape: ResultShape | undefined, signal: AbortSignal) {
  const all = pointsOf(rows, shape, signal);
  const points = { ...all, values: all.values.slice(0, MAX_PANELS) };
  // Of `time:1d,time:1h`, the finer buckets are the axis.
  const times = points.keys.filter(({ kind }) => kind === "time");
  const [finest] = times.toSorted((a, b) => (a.bucketMs ?? 0) - (b.bucketMs ?? 0));
  const lines = finest && (await drawLines(points, points.keys.indexOf(finest), shape));
  const drawing = lines ?? (await drawBars(points, shape));
  if (all.values.length > MAX_PANELS)
    drawing.omissions.push(`Shown are the first ${MAX_PANELS} of ${all.values.length} columns of numbers.`);
  const title = [listed(points.values), listed(points.keys)].filter(Boolean).join(" by ");
  return { svg: svgOf({ title, ...drawing }), omissions: drawing.omissions };
}
