import { markdownTable } from "markdown-table";
import { UsageError } from "../core/errors.ts";
import type { PhaseName, Stats } from "../core/stats.ts";
import { formatSize } from "../core/units.ts";
import type { RunPaths } from "./time-command.ts";
import { measure, median, sameOutput, type Measurement, type MeasureOptions } from "./timer.ts";

const OUTPUT_FLAG = /^(-o|--?output)(=.*)?$/s;
const RESERVED_FLAG = /^(-j\d*|--workers|--stats)(=|$)/;
const BYTES_PER_MB = 1e6;

export interface Sweep {
  /** What starts mapfold, such as Node and the path of the command. */
  launcher: string[];
  /** The job command and its arguments. */
  job: string[];
  workerCounts: number[];
  repeats: number;
}

export interface SweepRow {
  workers: number;
  /** Fewer than `workers` if the input is small or the memory cap needs it. */
  workersUsed: number;
  seconds: number[];
  medianSeconds: number;
  minSeconds: number;
  maxSeconds: number;
  /** Millions of input bytes. */
  megabytesPerSecond: number;
  /** Against the first row. */
  speedUp: number;
  peakRssBytes: number;
  /** Medians. */
  phaseSeconds: Partial<Record<PhaseName, number>>;
}

/** What `mapfold bench --json` prints. */
export interface SweepResult {
  job: string[];
  inputBytes: number;
  sameOutput: boolean;
  rows: SweepRow[];
}

/** Times one job at each worker count. */
export async function sweepWorkers(sweep: Sweep, options: MeasureOptions = {}): Promise<SweepResult> {
  const reserved = sweep.job.find((word) => RESERVED_FLAG.test(word));
  if (reserved) {
    throw new UsageError(`bench sets --workers and --stats itself, so leave ${reserved} out of the job after --`);
  }
  const contenders = sweep.workerCounts.map((workers) => ({
    name: `${sweep.job[0]} with --workers ${workers}`,
    repeats: sweep.repeats,
    argv: (paths: RunPaths) => [...sweep.launcher, ...jobArguments(sweep.job, workers, paths)],
  }));
  const measurements = await measure(contenders, {
    ...options,
    onRun(contender, run) {
      if (!run.stats) throw new UsageError(`"${sweep.job.join(" ")}" is no job, so bench can't time it`);
      if (run.stats.counters.inputBytes === 0) {
        throw new UsageError("the job read nothing: name its input files, because bench can't repeat stdin");
      }
      options.onRun?.(contender, run);
    },
  });
  const { inputBytes } = measurements[0].runs[0].stats!.counters;
  return {
    job: sweep.job,
    inputBytes,
    sameOutput: sameOutput(measurements),
    rows: measurements.map((measurement, index) => ({
      workers: sweep.workerCounts[index],
      megabytesPerSecond: inputBytes / BYTES_PER_MB / measurement.medianSeconds,
      speedUp: measurements[0].medianSeconds / measurement.medianSeconds,
      ...ownFigures(measurement),
    })),
  };
}

/** An output folder is swapped for a scratch one: every run needs a new one, and the user's must stay untouched. */
function jobArguments([command, ...rest]: string[], workers: number, paths: RunPaths): string[] {
  const redirected = rest.map((word, index) => {
    const [, flag, attachedValue] = OUTPUT_FLAG.exec(word) ?? [];
    if (attachedValue) return `${flag}=${paths.output}`;
    const before = OUTPUT_FLAG.exec(rest[index - 1] ?? "");
    return before && !before[2] ? paths.output : word;
  });
  return [command, "--workers", String(workers), "--stats", paths.stats, ...redirected];
}

function ownFigures({ runs, medianSeconds, minSeconds, maxSeconds, peakRssBytes }: Measurement) {
  const allStats = runs.map((run) => run.stats!);
  const names = new Set(allStats.flatMap(({ phases }) => phases.map((phase) => phase.name)));
  const phaseSeconds: SweepRow["phaseSeconds"] = {};
  for (const name of names) phaseSeconds[name] = median(allStats.map((stats) => secondsInPhase(stats, name)));
  return {
    workersUsed: allStats[0].workers,
    seconds: runs.map((run) => run.seconds),
    medianSeconds,
    minSeconds,
    maxSeconds,
    peakRssBytes: peakRssBytes!,
    phaseSeconds,
  };
}

function secondsInPhase({ phases }: Stats, name: PhaseName): number {
  return phases.reduce((sum, phase) => sum + (phase.name === name ? phase.endMs - phase.startMs : 0), 0) / 1000;
}

export function sweepTable({ rows }: SweepResult): string {
  const phases = [...new Set(rows.flatMap((row) => Object.keys(row.phaseSeconds) as PhaseName[]))];
  const header = ["workers", "median", "spread", "MB/s", "speed-up", "peak memory", ...phases];
  const cells = rows.map((row) => [
    row.workersUsed === row.workers ? `${row.workers}` : `${row.workers} (used ${row.workersUsed})`,
    `${row.medianSeconds.toFixed(2)} s`,
    `${row.minSeconds.toFixed(2)}-${row.maxSeconds.toFixed(2)} s`,
    row.megabytesPerSecond.toFixed(1),
    `${row.speedUp.toFixed(2)}x`,
    formatSize(row.peakRssBytes),
    ...phases.map((name) => `${(row.phaseSeconds[name] ?? 0).toFixed(2)} s`),
  ]);
  return markdownTable([header, ...cells], { align: "r" });
}
