import { MAX_LISTED_TASKS } from "../core/limits.ts";
import type { PhaseName, PhaseStats, Stats } from "../core/stats.ts";
import { sum } from "../core/sum.ts";
import { formatSize } from "../core/units.ts";
import { formatCounted, formatShare, formatTime } from "./wording.ts";

/** In a shorter job or phase, starting the workers outweighs anything that the tasks do. */
const SHORT_MS = 500;
/** A phase with a smaller share of the job's time is not worth a finding. */
const NOTABLE_SHARE = 0.15;
/** Workers that are busy for less than this share of a phase were kept waiting. */
const BUSY_SHARE = 0.75;
/** A worker that is busy for less than this share of a phase stood idle. */
const IDLE_SHARE = 0.25;
/** A task that takes this share of its phase is what the phase waited for. */
const LONG_TASK_SHARE = 0.25;
/** A partition with this many times the mean of the others is skewed. */
const SKEW_FACTOR = 3;

export interface Finding {
  title: string;
  detail: string;
}

export function durationMs({ startMs, endMs }: PhaseStats): number {
  return endMs - startMs;
}

function largest<T>(items: T[], amount: (item: T) => number): T {
  return items.reduce((best, item) => (amount(item) > amount(best) ? item : best));
}

function timeIn(spans: PhaseStats[], name: PhaseName): number {
  return sum(spans, (span) => (span.name === name ? durationMs(span) : 0));
}

function isNotable(stats: Stats, name: PhaseName): boolean {
  return timeIn(stats.phases, name) >= stats.elapsedMs * NOTABLE_SHARE;
}

function busyShare(stats: Stats, name: PhaseName): number {
  return Math.min(1, timeIn(stats.tasks, name) / (timeIn(stats.phases, name) * stats.workers));
}

function keptWaiting(stats: Stats, name: PhaseName): boolean {
  const hasAllTasks = stats.tasks.length < MAX_LISTED_TASKS;
  const isLong = timeIn(stats.phases, name) >= SHORT_MS && isNotable(stats, name);
  return stats.workers > 1 && hasAllTasks && isLong && busyShare(stats, name) < BUSY_SHARE;
}

function unsplittableInput(stats: Stats): Finding | undefined {
  const whole = stats.inputs.filter((input) => !input.splittable);
  if (whole.length === 0 || !keptWaiting(stats, "map")) return;
  const { name, bytes } = largest(whole, (input) => input.bytes || Infinity);
  if (bytes > 0 && bytes * stats.workers <= sum(stats.inputs, (input) => input.bytes)) return;
  return {
    title: "One input could not be split",
    detail:
      `${name} is compressed, piped or not UTF-8, so one thread read it from front to back, and the workers were ` +
      `busy for ${formatShare(busyShare(stats, "map"))} of the map phase. A plain file, or several smaller ones, ` +
      "would be read side by side.",
  };
}

/** `named` are the phases whose waiting another finding explains. */
function idleWorkers(stats: Stats, named: PhaseName[]): Finding | undefined {
  const phases = (["map", "join", "merge", "encode"] as const).filter(
    (name) => !named.includes(name) && keptWaiting(stats, name),
  );
  if (phases.length === 0) return;
  const name = largest(phases, (phase) => timeIn(stats.phases, phase));
  const timeOf = (worker: number) =>
    timeIn(
      stats.tasks.filter((task) => task.worker === worker),
      name,
    );
  const idle = [...Array(stats.workers).keys()].filter(
    (worker) => timeOf(worker) < timeIn(stats.phases, name) * IDLE_SHARE,
  );
  const which = `${idle.length === 1 ? "Worker" : "Workers"} ${idle.join(", ")} had little or nothing to do. `;
  const cause =
    name === "map"
      ? "Either the input made too few tasks, which a smaller --split-size mends, or a few records took most of the " +
        "time, or the tasks waited for the output."
      : "It had too few tasks for them all.";
  return {
    title: idle.length > 0 ? `${idle.length} of ${stats.workers} workers stood idle` : "The workers were often idle",
    detail:
      `The workers were busy for ${formatShare(busyShare(stats, name))} of the ${name} phase. ` +
      `${idle.length > 0 ? which : ""}${cause}`,
  };
}

function skewedPartition(stats: Stats): Finding | undefined {
  if (stats.partitions.length === 0) return;
  const top = largest(stats.partitions, (partition) => partition.bytes);
  const others = stats.partitions.filter((partition) => partition.step === top.step && partition !== top);
  const otherBytes = sum(others, (partition) => partition.bytes);
  if (top.bytes * others.length <= otherBytes * SKEW_FACTOR) return;
  return {
    title: "One partition got most of the data",
    detail:
      `Partition ${top.partition} held ${formatShare(top.bytes / (top.bytes + otherBytes))} of the shuffled bytes, ` +
      "and the other workers waited for it. The usual cause is one hot key. An aggregator or a combiner shrinks " +
      "its values before the shuffle.",
  };
}

function waitingReduce(stats: Stats): Finding | undefined {
  const tasks = stats.tasks.filter((task) => task.name === "reduce");
  if (tasks.length === 0 || !keptWaiting(stats, "reduce")) return;
  const longestMs = durationMs(largest(tasks, durationMs));
  const phaseMs = timeIn(stats.phases, "reduce");
  if (longestMs < phaseMs * LONG_TASK_SHARE) {
    return {
      title: "The reduce phase waited for the output",
      detail:
        `The workers were busy for ${formatShare(busyShare(stats, "reduce"))} of it, and no task was long. ` +
        "The disk, the compression or the program that reads the result set the pace.",
    };
  }
  return (
    skewedPartition(stats) ?? {
      title: "The reduce phase waited for one task",
      detail:
        `The longest reduce task took ${formatTime(longestMs)} of the phase's ${formatTime(phaseMs)}. ` +
        "Either one hot key has most of the values, or a reduce function has to see its whole part in order: " +
        "then more --reducers, or stateless: true, share the work.",
    }
  );
}

function spilling(stats: Stats): Finding | undefined {
  const { spilledBytes, spills } = stats.counters;
  const mergeMs = timeIn(stats.phases, "merge");
  if (mergeMs === 0 && spilledBytes <= stats.memoryCapBytes) return;
  const merging = `They were too many to read at once, so merging them took ${formatTime(mergeMs)} extra. `;
  return {
    title: "The job spilled to disk",
    detail:
      `${formatSize(spilledBytes)} went to disk in ${formatCounted(spills, "spill")}. ${mergeMs > 0 ? merging : ""}` +
      "A --tmp-dir on a fast disk makes that cheaper, and where keys repeat, more --memory makes it less.",
  };
}

function repeatedWork(stats: Stats): Finding | undefined {
  const failed = stats.tasks.filter((task) => task.outcome === "failed");
  if (failed.length === 0) return;
  return {
    title: "Tasks were tried again",
    detail: `${formatCounted(failed.length, "attempt")} died or hung, which cost ${formatTime(sum(failed, durationMs))}.`,
  };
}

function slowSerialPhase(stats: Stats): Finding | undefined {
  const causes = { plan: "finding the inputs and loading the job", commit: "flushing the output to disk" };
  const name = (["plan", "commit"] as const).find((phase) => isNotable(stats, phase));
  if (!name) return;
  const share = formatShare(timeIn(stats.phases, name) / stats.elapsedMs);
  return {
    title: `The ${name} phase was slow`,
    detail: `${share} of the time went to ${causes[name]}, which more workers don't speed up.`,
  };
}

/** What held the job back, in words. There is always at least one finding. */
export function findings(stats: Stats): Finding[] {
  if (stats.elapsedMs < SHORT_MS || stats.phases.length === 0) {
    return [{ title: "Nothing to tune", detail: "The job was so short that start-up is most of its time." }];
  }
  const unsplittable = unsplittableInput(stats);
  const found = [
    unsplittable,
    idleWorkers(stats, unsplittable ? ["map"] : []),
    waitingReduce(stats),
    spilling(stats),
    repeatedWork(stats),
    slowSerialPhase(stats),
  ].filter((finding) => finding !== undefined);
  if (found.length > 0) return found;
  const { name } = largest(stats.phases, durationMs);
  const detail =
    `The longest phase was ${name}, and ${formatCounted(stats.workers, "worker")} worked for ` +
    `${formatShare(busyShare(stats, name))} of it.`;
  return [{ title: "Nothing stands out", detail }];
}
