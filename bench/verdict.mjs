// Judges the results of bench/run-row.mjs and lays them out.
import { availableParallelism } from "node:os";
import { markdownTable } from "markdown-table";
import { formatSize, parseSize, sameOutput } from "../dist/benchmark.js";

/** A run that keeps the cores less busy than this was waiting, and with files as input it waits for the disk. */
const DISK_BOUND_CPU_SHARE = 0.6;

/** Adds `fastest`, `ratio`, `output`, and `misses`: each way in which the row falls short. */
export function judge(result) {
  const { row, subject, rivals, witnesses, failure } = result;
  if (!subject) return { ...result, misses: failure ? ["failed"] : [] };

  const fastest = rivals.toSorted((a, b) => a.medianSeconds - b.medianSeconds)[0];
  const ratio = fastest && fastest.medianSeconds / subject.medianSeconds;
  const checkers = [...rivals, ...witnesses].filter(({ program }) => !program.otherOutput);
  const differing = [subject, ...checkers].filter((other) => !sameOutput([subject, other]));
  const leanRival = rivals.find(({ name }) => name === row.leanerThan);

  const misses = [];
  let output = checkers.length > 0 ? "equal" : "unchecked";
  if (differing.length > 0) {
    output = differing[0] === subject ? "DIFFERS between runs" : `DIFFERS from ${differing.map(({ name }) => name)}`;
    misses.push("output");
  }
  if (ratio < row.target) misses.push(row.scale && waitedForDisk(subject) ? "time (the disk is the limit)" : "time");
  if (row.memoryCap && !(subject.peakRssBytes <= parseSize("memoryCap", row.memoryCap))) misses.push("memory cap");
  if (subject.peakRssBytes > leanRival?.peakRssBytes) misses.push(`more memory than ${leanRival.name}`);
  return { ...result, fastest, ratio, output, misses };
}

function waitedForDisk({ runs }) {
  return runs.every((run) => run.cpuSeconds < run.seconds * availableParallelism() * DISK_BOUND_CPU_SHARE);
}

function timeAndMemory({ medianSeconds, peakRssBytes }) {
  return `${medianSeconds.toFixed(2)} s${peakRssBytes ? `, ${formatSize(peakRssBytes)}` : ""}`;
}

/** A row on more input than its rival reads better the other way up: as how many times as long it took. */
function formatRatio(row, ratio) {
  return row.scale ? `${(1 / ratio).toFixed(1)}x the time` : ratio.toFixed(2);
}

function cells({ row, subject, rivals = [], fastest, ratio, output = "", misses }) {
  const named = (rival) => `${rival.name} ${timeAndMemory(rival)}`;
  const targets = [
    row.target && formatRatio(row, row.target),
    row.goal && `goal ${row.goal}`,
    row.memoryCap && `cap ${row.memoryCap}`,
  ];
  let met = row.target || row.memoryCap ? "yes" : "no target";
  if (!subject || (row.target && !fastest)) met = "not measured";
  if (misses.length > 0) met = `NO: ${misses.join(", ")}`;
  return [
    row.name,
    subject ? timeAndMemory(subject) : "",
    fastest ? named(fastest) : "",
    fastest ? formatRatio(row, ratio) : "",
    targets.filter(Boolean).join(", "),
    met,
    output,
    rivals
      .filter((rival) => rival !== fastest)
      .map(named)
      .join("; "),
  ];
}

export function renderVerdicts(verdicts) {
  const header = ["row", "mapfold", "fastest peer", "ratio", "target", "met", "output", "other peers"];
  const leftOut = [...new Set(verdicts.flatMap((verdict) => verdict.leftOut))];
  return [
    markdownTable([header, ...verdicts.map(cells)], { align: ["l", "r", "r", "r"] }),
    ...leftOut.map((reason) => `Left out: ${reason}.`),
    ...verdicts.flatMap(({ row, failure }) => (failure ? `${row.name}: ${failure}` : [])),
  ].join("\n\n");
}
