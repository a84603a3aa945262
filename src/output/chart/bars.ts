// A bar for each point, lying down so that its label can be long. Each value has a panel of its own.
import * as Plot from "@observablehq/plot";
import { TimeZone } from "../../formats/time-zone.ts";
import type { ResultShape } from "../shape.ts";
import { inZone, rounded } from "../shown-cells.ts";
import { COLORS, type Drawing, keysText, label, PADDING, pixelsOf, plot, WIDTH } from "./drawing.ts";
import type { Point, Points } from "./points.ts";

const MAX_BARS = 50;
const BAR_HEIGHT = 22;
const HEADING_HEIGHT = 20;
const MAX_LABELS_WIDTH = 340;
const MAX_LABEL_LENGTH = 60;
const MAX_NAME_LENGTH = 16;
/** A longer number is written with an exponent. */
const MAX_NUMBER_LENGTH = 14;
const TEXT_GAP = 6;

const sizeOf = ({ values }: Point) => Math.abs(Number(values[0]));

/** All points in the result's order if they fit. Otherwise the first of an ordered result, or else the largest. */
async function choosePoints(points: Points, isOrdered: boolean) {
  let kept: (Point & { place: number })[] = [];
  let count = 0;
  for await (const some of points.all()) {
    kept = kept.concat(some.map((point) => ({ ...point, place: count++ })));
    if (!isOrdered && count > MAX_BARS) kept.sort((a, b) => sizeOf(b) - sizeOf(a));
    kept = kept.slice(0, MAX_BARS);
  }
  // Buckets are read in their own order.
  if (points.keys.some(({ kind }) => kind !== "text")) kept.sort((a, b) => a.place - b.place);
  const which = isOrdered ? `first ${MAX_BARS}` : `${MAX_BARS} largest`;
  return { kept, omissions: count > MAX_BARS ? [`Shown are the ${which} of ${count} bars.`] : [] };
}

function fittedLabel(text: string): string {
  let length = MAX_LABEL_LENGTH;
  while (pixelsOf(label(text, length)) > MAX_LABELS_WIDTH) length--;
  return label(text, length);
}

function numberText(value: string, isDouble: boolean): string {
  const text = rounded(value, isDouble);
  return text.length > MAX_NUMBER_LENGTH ? Number(value).toExponential(3) : text;
}

export async function drawBars(points: Points, shape: ResultShape | undefined): Promise<Omit<Drawing, "title">> {
  const { kept, omissions } = await choosePoints(points, shape?.isOrdered ?? false);
  if (kept.length === 0) return { rows: [], omissions: ["The result has no rows."] };
  const zone = new TimeZone(shape?.tz);
  const labels = kept.map(({ keys }) =>
    fittedLabel(keysText(keys.map((key, index) => (points.keys[index].bucketMs ? inZone(key, zone) : key)))),
  );
  const labelsWidth = Math.max(...labels.map(pixelsOf)) + TEXT_GAP;
  const panelWidth = Math.floor((WIDTH - 2 * PADDING - labelsWidth) / points.values.length);
  const marginTop = points.values.length > 1 ? HEADING_HEIGHT : 0;
  // Rows go by their place, since two labels may be the same once they are shortened.
  const y = (_: unknown, place: number) => place;
  const panels = points.values.map(({ name, isDouble }, index) => {
    const values = kept.map((point) => Number(point.values[index]));
    const texts = kept.map((point) => numberText(point.values[index], isDouble));
    const marginLeft = index === 0 ? labelsWidth : 0;
    const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
    const heading = { frameAnchor: "top-left", dy: -marginTop, fontWeight: 600 } as const;
    return plot({
      width: marginLeft + panelWidth,
      height: marginTop + BAR_HEIGHT * kept.length,
      marginLeft,
      marginTop,
      marginRight: Math.min(Math.max(...texts.map(pixelsOf)) + 3 * TEXT_GAP, panelWidth - TEXT_GAP),
      marginBottom: 0,
      x: { axis: null, domain: [least, least === most ? 1 : most] },
      y: { axis: null, type: "band", padding: 0.25 },
      marks: [
        Plot.barX(values, { x: Plot.identity, y, fill: COLORS[index] }),
        Plot.ruleX([0], { strokeOpacity: 0.4 }),
        Plot.text(values, { x: (value) => Math.max(0, value), y, text: texts, textAnchor: "start", dx: TEXT_GAP }),
        index === 0 ? Plot.text(labels, { y, frameAnchor: "left", textAnchor: "end", dx: -TEXT_GAP }) : null,
        marginTop > 0 ? Plot.text([label(name, MAX_NAME_LENGTH)], heading) : null,
      ],
    });
  });
  return { rows: [panels], omissions };
}
