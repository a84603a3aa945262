import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { PartitionStats, PhaseStats, Stats, TaskStats } from "../core/stats.ts";
import { formatSize, KIB } from "../core/units.ts";
import { durationMs } from "./findings.ts";
import { html, Markup } from "./html.ts";
import { formatTime } from "./wording.ts";

const FULL_WIDTH = 1000;
const HALF_WIDTH = 470;
const HALF_HEIGHT = 190;
const MAX_PARTITION_TICKS = 12;
/** Tasks thinner than this share of the timeline get no outline, which would cover them. */
const OUTLINED_SHARE = 0.004;
/** A cap of more than so many times the peak would flatten the curve. */
const NEAR_CAP_FACTOR = 2;
const HEADROOM_FACTOR = 1.1;

/** Charts are drawn here, to SVG, so the page carries no script. */
function draw(ariaLabel: string, options: Plot.PlotOptions): Markup {
  const { document } = parseHTML("<html></html>");
  const defaults = { width: HALF_WIDTH, height: HALF_HEIGHT, marginLeft: 72 };
  return new Markup(String(Plot.plot({ ...defaults, ...options, ariaLabel, document })));
}

const colorOf = (name: string) => `var(--${name})`;
const taskKind = (task: TaskStats) => (task.outcome === "done" ? task.name : task.outcome);

function stepPrefix(stats: Stats, step: number): string {
  return stats.phases.some((phase) => phase.step > 0) ? `step ${step + 1} ` : "";
}

function timeScale({ elapsedMs }: Pick<Stats, "elapsedMs">): Plot.ScaleOptions {
  const [unit, unitMs] = elapsedMs < 1000 ? ["ms", 1] : elapsedMs < 600_000 ? ["s", 1000] : ["min", 60_000];
  return {
    domain: [0, Math.max(elapsedMs, 1) / unitMs],
    transform: (ms) => ms / unitMs,
    tickFormat: (time) => `${time} ${unit}`,
    label: null,
  };
}

/** Scales to the unit of the largest size, so that the ticks are round in that unit. */
function sizeScale(mostBytes: number): Plot.ScaleOptions {
  const unitBytes = KIB ** Math.floor(Math.log2(Math.max(mostBytes / 4, 1)) / Math.log2(KIB));
  return {
    domain: [0, Math.max(mostBytes, 1) / unitBytes],
    transform: (size) => size / unitBytes,
    tickFormat: (size) => formatSize(size * unitBytes),
    ticks: 4,
    grid: true,
    label: null,
  };
}

export function timelineChart(stats: Stats): Markup {
  // A worker without a task has an empty row.
  const shown = [...new Set([...Array(stats.workers).keys(), ...stats.tasks.map((task) => task.worker)])];
  const workers = shown.length;
  const chart = draw("Tasks per worker over time", {
    width: FULL_WIDTH,
    height: 44 + workers * (workers > 8 ? 18 : 30),
    marginLeft: 76,
    x: { ...timeScale(stats), grid: true },
    y: { type: "band", domain: shown, label: null, tickSize: 0, tickFormat: (worker) => `worker ${worker}` },
    color: { type: "identity" },
    marks: [
      Plot.barX(stats.tasks, {
        x1: "startMs",
        x2: "endMs",
        y: "worker",
        fill: (task: TaskStats) => colorOf(taskKind(task)),
        stroke: colorOf("card"),
        strokeWidth: (task: TaskStats) => (durationMs(task) > stats.elapsedMs * OUTLINED_SHARE ? 1 : 0),
        title: (task: TaskStats) =>
          `${stepPrefix(stats, task.step)}${task.name}, attempt ${task.attempt}, ${task.outcome}: ` +
          `${formatSize(task.bytes)} in ${formatTime(durationMs(task))}`,
      }),
    ],
  });
  const legend = [...new Set(stats.tasks.map(taskKind))].map(
    (kind) => html`<span><i style="background: ${colorOf(kind)}"></i>${kind}</span>`,
  );
  return html`${chart}
    <p class="legend">${legend}</p>`;
}

export function phaseChart(stats: Stats): Markup {
  const label = (phase: PhaseStats) => stepPrefix(stats, phase.step) + phase.name;
  const labels = [...new Set(stats.phases.map(label))];
  const totals = labels.map((name) => {
    const spans = stats.phases.filter((phase) => label(phase) === name);
    return { name, color: colorOf(spans[0].name), ms: spans.reduce((ms, span) => ms + durationMs(span), 0) };
  });
  return draw("Time per phase", {
    height: Math.max(HALF_HEIGHT, labels.length * 22),
    marginLeft: 18 + 7 * Math.max(0, ...labels.map((name) => name.length)),
    marginRight: 76,
    x: { axis: null },
    y: { domain: labels, label: null, tickSize: 0, padding: 0.3 },
    color: { type: "identity" },
    marks: [
      Plot.barX(totals, { x: "ms", y: "name", fill: "color" }),
      Plot.text(totals, { x: "ms", y: "name", text: ({ ms }) => formatTime(ms), textAnchor: "start", dx: 6 }),
    ],
  });
}

export function partitionChart(stats: Stats): Markup {
  const label = ({ step, partition }: PartitionStats) => `${stepPrefix(stats, step)}#${partition}`;
  const labels = stats.partitions.map(label);
  const tickEvery = Math.ceil((labels.length * (labels[0].length > 2 ? 2.5 : 1)) / MAX_PARTITION_TICKS);
  return draw("Bytes per partition", {
    x: { domain: labels, label: null, ticks: labels.filter((_, index) => index % tickEvery === 0), round: false },
    y: sizeScale(stats.partitions.reduce((most, { bytes }) => Math.max(most, bytes), 0)),
    marks: [
      Plot.barY(stats.partitions, {
        x: label,
        y: "bytes",
        fill: colorOf("reduce"),
        title: (partition: PartitionStats) => `${label(partition)}: ${formatSize(partition.bytes)}`,
      }),
    ],
  });
}

/** The cap has a line only if it is near. Otherwise the scale is that of the memory in use. */
export function memoryChart({ memory, memoryCapBytes, peakRssBytes, ...stats }: Stats): Markup {
  const isNear = memoryCapBytes <= NEAR_CAP_FACTOR * peakRssBytes;
  const top = isNear ? memoryCapBytes : HEADROOM_FACTOR * peakRssBytes;
  const text = `cap ${formatSize(memoryCapBytes)}${isNear ? "" : " ↑"}`;
  const usage = { x: "atMs", y: "rssBytes" };
  return draw("Resident memory against the cap", {
    x: { ...timeScale(stats), ticks: 5 },
    y: sizeScale(Math.max(top, peakRssBytes)),
    marks: [
      Plot.areaY(memory, { ...usage, fill: colorOf("map"), fillOpacity: 0.2 }),
      Plot.lineY(memory, { ...usage, stroke: colorOf("map") }),
      Plot.ruleY(isNear ? [top] : [], { stroke: colorOf("failed"), strokeDasharray: "4 3" }),
      Plot.text([top], { y: Plot.identity, text: () => text, frameAnchor: "right", dy: -9 }),
    ],
  });
}
