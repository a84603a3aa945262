import type { Counters, Stats } from "../core/stats.ts";
import { formatSize } from "../core/units.ts";
import { findings } from "./findings.ts";
import { html, Markup } from "./html.ts";
import { STYLE } from "./style.ts";
import { formatCounted, formatCount, formatTime, perSecond } from "./wording.ts";

const MAX_INPUTS_SHOWN = 10;

const COUNTER_LABELS: Record<keyof Counters, string> = {
  inputBytes: "Input",
  cachedBytes: "Input from the cache",
  mapInputRecords: "Map input records",
  mapOutputRecords: "Map output records",
  reduceInputGroups: "Reduce input groups",
  outputRecords: "Output records",
  outputBytes: "Output",
  badRecords: "Bad records",
  unmatchedRecords: "Records that --regex did not match",
  lookupMisses: "Records with no --lookup row",
  spills: "Spills",
  spilledBytes: "Spilled",
};

/** These stay 0 unless an option asks for what they count, so they get a row only if they have counted something. */
const OPTIONAL_COUNTERS = new Set<string>(["cachedBytes", "badRecords", "unmatchedRecords", "lookupMisses"]);

/** One HTML page with no script, whose policy forbids it to load anything. */
export async function renderReport(stats: Stats): Promise<string> {
  const charts = await import("./charts.ts");
  const verdicts = findings(stats).map(
    ({ title, detail }) =>
      html`<h3>${title}</h3>
        <p>${detail}</p>`,
  );
  const partitions = stats.partitions.length > 0 ? charts.partitionChart(stats) : note("Nothing was shuffled.");
  const sections = [
    html`<section class="wide">${headline(stats)}</section>`,
    section("What held the job back", html`${verdicts}`, "wide"),
    section("Tasks per worker", charts.timelineChart(stats), "wide"),
    section("Time per phase", charts.phaseChart(stats)),
    section("Memory", charts.memoryChart(stats)),
    section("Counters", counterTable(stats), stats.steps.length > 2 ? "wide" : "tall"),
    section("Partition sizes", partitions),
    section("Inputs", inputTable(stats)),
    Object.keys(stats.userCounters).length > 0
      ? section("The job's own counters", userCounterTable(stats), "wide")
      : "",
    stats.rejects.length > 0 ? section("Rejects", rejectTable(stats), "wide") : "",
    stats.notices.length > 0 ? section("Notices", html`${stats.notices.map(note)}`, "wide") : "",
  ];
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="generator" content="mapfold" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>mapfold: ${stats.job}</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <h1><small>mapfold</small> ${stats.job}</h1>
        <main>${sections}</main>
      </body>
    </html>`.source;
}

function section(title: string, body: Markup, shape: "wide" | "tall" | "half" = "half"): Markup {
  return html`<section class="${shape}">
    <h2>${title}</h2>
    ${body}
  </section>`;
}

function note(text: string): Markup {
  return html`<p class="note">${text}</p>`;
}

function table(kind: "figures" | "text", rows: (string | Markup)[][], header: string[] = []): Markup {
  const head = header.map((name) => html`<th>${name}</th>`);
  const lines = [head, ...rows.map((row) => row.map((cell) => html`<td>${cell}</td>`))];
  const tableRows = lines
    .filter((cells) => cells.length > 0)
    .map(
      (cells) =>
        html`<tr>
          ${cells}
        </tr>`,
    );
  return html`<table class="${kind}">
    ${tableRows}
  </table>`;
}

function headline({ counters, elapsedMs, workers, peakRssBytes }: Stats): Markup {
  const figures = Object.entries({
    Time: formatTime(elapsedMs),
    Input: formatSize(counters.inputBytes),
    ...(counters.cachedBytes > 0 && { "From the cache": formatSize(counters.cachedBytes) }),
    Rate: `${formatSize(perSecond(counters.inputBytes, elapsedMs))}/s`,
    "Records in": formatCount(counters.mapInputRecords),
    "Records out": formatCount(counters.outputRecords),
    Workers: formatCount(workers),
    "Peak memory": formatSize(peakRssBytes),
  }).map(
    ([label, figure]) =>
      html`<div>
        <dt>${label}</dt>
        <dd>${figure}</dd>
      </div>`,
  );
  return html`<dl>${figures}</dl>`;
}

function inputTable({ inputs, inputCount }: Stats): Markup {
  const rows = inputs
    .toSorted((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_INPUTS_SHOWN)
    .map(({ name, bytes, splittable }) => [name, splittable || bytes > 0 ? formatSize(bytes) : "pipe"]);
  const more = inputCount - rows.length;
  return html`${table("figures", rows)}${more > 0 ? note(`And ${formatCounted(more, inputCount > inputs.length ? "other input" : "smaller input")}.`) : ""}`;
}

/** A chain has a further column for each step. */
function counterTable({ counters, steps }: Stats): Markup {
  const shown = steps.length > 1 ? steps : [];
  const columns = [counters, ...shown.map((step) => step.counters)];
  const isUsed = ([name]: string[]) => !OPTIONAL_COUNTERS.has(name) || counters[name as keyof Counters] > 0;
  const labels = Object.entries(COUNTER_LABELS).filter(isUsed);
  const rows = labels.map(([name, label]) => {
    const format = name.endsWith("Bytes") ? formatSize : formatCount;
    return [label, ...columns.map((column) => format(column[name as keyof Counters]))];
  });
  return table("figures", rows, shown.length > 0 ? ["", "Job", ...shown.map((_, index) => `Step ${index + 1}`)] : []);
}

function userCounterTable({ userCounters }: Stats): Markup {
  const rows = Object.entries(userCounters).map(([name, count]) => [name, formatCount(count)]);
  return table("figures", rows);
}

function rejectTable({ rejects, counters }: Stats): Markup {
  const rows = rejects.map(({ file, line, reason, text }) => [`${file}:${line}`, reason, html`<code>${text}</code>`]);
  const rest = `The first ${rejects.length} of ${formatCount(counters.badRecords)}. --rejects FILE writes them all.`;
  const shown = table("text", rows, ["Where", "Why", "Record"]);
  return html`${shown}${counters.badRecords > rejects.length ? note(rest) : ""}`;
}
