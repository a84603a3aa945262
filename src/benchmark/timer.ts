import { timeCommand, type Command, type Run, type TimerOptions } from "./time-command.ts";

export interface Contender extends Command {
  repeats: number;
}

export interface MeasureOptions<C = Contender> extends TimerOptions {
  /** How many rounds come first and don't count. */
  warmups?: number;
  /** Called after each run, while its output is there. `title` is such as "run 2". It may throw, to stop all. */
  onRun?(contender: C, run: Run, details: { title: string; output: string }): void | Promise<void>;
}

export interface Measurement {
  name: string;
  runs: Run[];
  medianSeconds: number;
  minSeconds: number;
  maxSeconds: number;
  /** The median. */
  cpuSeconds: number | undefined;
  /** The highest of any run. */
  peakRssBytes: number | undefined;
}

/** Runs the contenders in turn, round after round, so that a change in the machine's load falls on all alike. */
export async function measure<C extends Contender>(
  contenders: C[],
  options: MeasureOptions<C> = {},
): Promise<Measurement[]> {
  const { warmups = 0, onRun } = options;
  const runs = contenders.map((): Run[] => []);
  const rounds = Math.max(...contenders.map(({ repeats }) => repeats));
  for (let round = -warmups; round < rounds; round++) {
    const title = round < 0 ? `warm-up ${warmups + round + 1}` : `run ${round + 1}`;
    for (const [index, contender] of contenders.entries()) {
      if (round >= contender.repeats) continue;
      const run = await timeCommand(contender, options, (own, output) => onRun?.(contender, own, { title, output }));
      if (round >= 0) runs[index].push(run);
    }
  }
  return contenders.map(({ name }, index) => summarize(name, runs[index]));
}

function summarize(name: string, runs: Run[]): Measurement {
  const seconds = runs.map((run) => run.seconds);
  const cpuTimes = runs.flatMap((run) => run.cpuSeconds ?? []);
  const peaks = runs.flatMap((run) => run.peakRssBytes ?? []);
  return {
    name,
    runs,
    medianSeconds: median(seconds),
    minSeconds: Math.min(...seconds),
    maxSeconds: Math.max(...seconds),
    cpuSeconds: cpuTimes.length > 0 ? median(cpuTimes) : undefined,
    peakRssBytes: peaks.length > 0 ? Math.max(...peaks) : undefined,
  };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Whether every run of every measurement gave the same output. */
export function sameOutput(measurements: Measurement[]): boolean {
  return new Set(measurements.flatMap(({ runs }) => runs.map((run) => run.digest))).size <= 1;
}
