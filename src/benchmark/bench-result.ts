// What `mapfold bench --json` prints, and how its figures follow from the runs.
import type { Environment, PhaseName, Stats } from "../core/stats.ts";
import { sum } from "../core/sum.ts";
import type { Rival, ScanValues, Variant } from "./bench-plan.ts";
import type { Difference } from "./first-difference.ts";
import type { OutputChecks } from "./output-checks.ts";
import { type Contender, type Measurement, median } from "./timer.ts";

const BYTES_PER_MB = 1e6;

export interface Timing extends Omit<Measurement, "name" | "runs"> {
  seconds: number[];
}

export interface RivalRow extends Timing {
  command: string;
  /** Its median time over the job's, so above 1 the job is faster. */
  ratio: number;
  /** The same for the two runs of one round. */
  minRatio: number;
  maxRatio: number;
  output: string;
  /** Its first text is the job's. */
  difference?: Difference;
  stderr?: string;
}

export interface JobRow extends Timing {
  workers: number;
  /** Fewer than `workers` if the input is small or the memory cap needs it. */
  workersUsed: number;
  scan: ScanValues;
  inputBytes: number;
  /** Millions of input bytes. */
  megabytesPerSecond: number;
  /** Against the first row, as `output` is. */
  speedUp: number;
  output: string;
  /** Medians. */
  phaseSeconds: Partial<Record<PhaseName, number>>;
  vs: RivalRow[];
}

export interface BenchResult {
  environment: Environment;
  job: string[];
  /** That of the first row. */
  inputBytes: number;
  /** The job's runs agree wherever they have the same values of the scans. */
  sameOutput: boolean;
  rows: JobRow[];
}

function timingOf({ name: _name, runs, ...figures }: Measurement): Timing {
  return { seconds: runs.map((run) => run.seconds), ...figures };
}

function phaseSecondsOf(allStats: Stats[]): JobRow["phaseSeconds"] {
  const names = new Set(allStats.flatMap(({ phases }) => phases.map((phase) => phase.name)));
  const secondsIn = ({ phases }: Stats, name: PhaseName) =>
    sum(phases, (phase) => (phase.name === name ? phase.endMs - phase.startMs : 0)) / 1000;
  return Object.fromEntries([...names].map((name) => [name, median(allStats.map((stats) => secondsIn(stats, name)))]));
}

export function jobRows(variants: Variant[], measured: Map<Contender, Measurement>, checks: OutputChecks): JobRow[] {
  const firstSeconds = measured.get(variants[0])!.medianSeconds;
  return variants.map((variant) => {
    const job = measured.get(variant)!;
    const allStats = job.runs.map((run) => run.stats!);
    const { inputBytes } = allStats[0].counters;
    const rivalRow = (rival: Rival): RivalRow => {
      const timing = timingOf(measured.get(rival)!);
      const ratios = timing.seconds.map((seconds, round) => seconds / job.runs[round].seconds);
      const { likeness, ...details } = checks.ofRival(rival, variant);
      return {
        command: rival.command,
        ...timing,
        ratio: timing.medianSeconds / job.medianSeconds,
        minRatio: Math.min(...ratios),
        maxRatio: Math.max(...ratios),
        output: likeness,
        ...details,
      };
    };
    return {
      workers: variant.workers,
      workersUsed: allStats[0].workers,
      scan: variant.scan,
      ...timingOf(job),
      inputBytes,
      megabytesPerSecond: inputBytes / BYTES_PER_MB / job.medianSeconds,
      speedUp: firstSeconds / job.medianSeconds,
      output: checks.ofJob(variant),
      phaseSeconds: phaseSecondsOf(allStats),
      vs: variant.rivals.map(rivalRow),
    };
  });
}
