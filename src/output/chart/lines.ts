// A line over time for each series. Each value has a panel of its own, one below the other.
import * as Plot from "@observablehq/plot";
import { DAY_MS, TimeZone } from "../../formats/time-zone.ts";
import type { ResultShape } from "../shape.ts";
import { offsetText } from "../shown-cells.ts";
import { COLORS, type Drawing, label, PADDING, pixelsOf, plot, type SvgElement, WIDTH } from "./drawing.ts";
import type { Points } from "./points.ts";
import { chooseSeries, thinned, type Vertex, withGaps } from "./series.ts";

const INNER_WIDTH = WIDTH - 2 * PADDING;
const LONE_HEIGHT = 300;
const STACKED_HEIGHT = 190;
const MARGINS = { marginLeft: 52, marginRight: 24, marginTop: 24, marginBottom: 38 };
const MAX_TICKS = 9;
const AXIS_LABEL_HEIGHT = 14;
const LEGEND_LINE_HEIGHT = 20;
const SWATCH_WIDTH = 14;
const LEGEND_GAP = 12;
const MAX_NAME_LENGTH = 48;
/** A line of up to so many vertices has a dot on each. */
const DOTTED_VERTICES = 32;
/** Beyond this range, a number on the axis is written with an exponent. */
const [LEAST_PLAIN, MOST_PLAIN] = [1e-4, 1e15];

function tickText(value: number): string {
  const size = Math.abs(value);
  const notation = size >= MOST_PLAIN || (size > 0 && size < LEAST_PLAIN) ? "scientific" : "compact";
  return value.toLocaleString("en-US", { notation, maximumSignificantDigits: 4 });
}

/** The names flow from left to right, over as many lines as they need. */
function legend(names: string[]): SvgElement {
  let [x, y] = [0, 0];
  const entries = names.map((name, index) => {
    const text = label(name, MAX_NAME_LENGTH);
    const width = SWATCH_WIDTH + pixelsOf(text) + LEGEND_GAP;
    if (x + width > INNER_WIDTH) [x, y] = [0, y + LEGEND_LINE_HEIGHT];
    x += width;
    return { text, color: COLORS[index], x: x - width + SWATCH_WIDTH / 2, y: y + LEGEND_LINE_HEIGHT / 2 };
  });
  const inPixels = { type: "identity", axis: null } as const;
  return plot({
    width: INNER_WIDTH,
    height: y + LEGEND_LINE_HEIGHT,
    x: inPixels,
    y: inPixels,
    marks: [
      Plot.dot(entries, { x: "x", y: "y", fill: "color", r: 5 }),
      Plot.text(entries, { x: "x", y: "y", text: "text", textAnchor: "start", dx: SWATCH_WIDTH / 2 + 2 }),
    ],
  });
}

/** A vertex between two gaps would not show without a dot. */
function lineMarks(line: Vertex[], color: string): Plot.Markish[] {
  const isMissing = (index: number) => Number.isNaN(line[index]?.[1] ?? NaN);
  const dotted = line.filter((_, at) => line.length <= DOTTED_VERTICES || (isMissing(at - 1) && isMissing(at + 1)));
  return [
    Plot.line(line, { stroke: color, strokeWidth: 1.75 }),
    Plot.dot(dotted, { fill: color, r: line.length === 1 ? 5 : 2.5 }),
  ];
}

/** `axis` is the place of the key that has the times. Returns nothing if no point has a time. */
export async function drawLines(
  points: Points,
  axis: number,
  shape: ResultShape | undefined,
): Promise<Omit<Drawing, "title"> | undefined> {
  const { series, first, last, omissions } = await chooseSeries(points, axis, COLORS.length);
  if (series.length === 0) return undefined;
  const { bucketMs, name: axisName } = points.keys[axis];
  // The whole axis keeps one offset, which its label states. It would otherwise run backwards in autumn.
  const offsetMs = new TimeZone(shape?.tz).offsetAt(first);
  const axisLabel = `${label(axisName, MAX_NAME_LENGTH)} (UTC${offsetMs === 0 ? "" : offsetText(offsetMs)})`;
  const slackMs = first === last ? (bucketMs ?? DAY_MS) : 0;
  const domain = [first + offsetMs - slackMs, last + offsetMs + slackMs];
  // There are no more ticks than buckets, so days get no hours between them.
  const ticks = Math.min(MAX_TICKS, Math.round((domain[1] - domain[0]) / (bucketMs ?? 1)));
  const isStacked = points.values.length > 1;

  const panels = points.values.map(({ name, isZeroIfAbsent }, index) => {
    const lines = series.map(({ samples }) => {
      const line = samples.map((sample): Vertex => [sample[0], sample[index + 1]]);
      const whole = bucketMs ? withGaps(line, first, last, bucketMs, isZeroIfAbsent ? 0 : NaN) : line;
      const shown = thinned(whole, (domain[1] - domain[0]) / INNER_WIDTH);
      return shown.map(([time, value]): Vertex => [time + offsetMs, value]);
    });
    const isLast = index === points.values.length - 1;
    const isFlat = lines.flat().every(([, value]) => !value);
    const heading = { frameAnchor: "top-left", dy: -MARGINS.marginTop + 4, fontWeight: 600 } as const;
    const belowAxis = { frameAnchor: "bottom-right", dy: MARGINS.marginBottom + AXIS_LABEL_HEIGHT } as const;
    return plot({
      ...MARGINS,
      width: INNER_WIDTH,
      height: (isStacked ? STACKED_HEIGHT : LONE_HEIGHT) + (isLast ? AXIS_LABEL_HEIGHT : 0),
      marginBottom: MARGINS.marginBottom + (isLast ? AXIS_LABEL_HEIGHT : 0),
      x: { type: "utc", domain, label: null, ticks, tickSize: 8 },
      y: { grid: true, nice: true, label: null, tickFormat: tickText, ticks: 5, ...(isFlat && { domain: [0, 1] }) },
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        // The largest series is drawn last, on top.
        lines.map((line, place) => lineMarks(line, COLORS[place])).toReversed(),
        isStacked ? Plot.text([label(name, MAX_NAME_LENGTH)], heading) : null,
        isLast ? Plot.text([axisLabel], { ...belowAxis, fillOpacity: 0.75 }) : null,
      ],
    });
  });
  const legends = points.keys.length > 1 ? [legend(series.map(({ name }) => name))] : [];
  return { rows: [...legends, ...panels].map((panel) => [panel]), omissions };
}
