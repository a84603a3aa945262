import { timeCommand, type Command, type Run, type TimerOptions } from "./time-command.ts";

export interface Contender extends Command {
  repeats: number;
}

export interface MeasureOptions extends TimerOptions {
  /** Called after each run. It may throw, to stop the measurement. */
  onRun?(contender: Contender, run: Run): void;
}

export interface Measurement {
  name: string;
  runs: Run[];
  medianSeconds: number;
  minSeconds: number;
  maxSeconds: number;
  /** The highest of any run. */
  peakRssBytes: number | undefined;
}

/** Runs the contenders in turn, round after round, so that a change in the machine's load falls on all alike. */
export async function measure(contenders: Contender[], options: MeasureOptions = {}): Promise<Measurement[]> {
  const runs = contenders.map((): Run[] => []);
  const rounds = Math.max(...contenders.map(({ repeats }) => repeats));
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      if (round >= contender.repeats) continue;
      const run = await timeCommand(contender, options);
      runs[index].push(run);
      options.onRun?.(contender, run);
    }
  }
  return contenders.map(({ name }, index) => summarize(name, runs[index]));
}

function summarize(name: string, runs: Run[]): Measurement {
  const seconds = runs.map((run) => run.seconds);
  const peaks = runs.flatMap((run) => run.peakRssBytes ?? []);
  return {
    name,
    runs,
    medianSeconds: median(seconds),
    minSeconds: Math.min(...seconds),
    maxSeconds: Math.max(...seconds),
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
