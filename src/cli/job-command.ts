// What all commands that run a job have in common: arguments, signals, progress, logs and closing words.
import { isatty } from "node:tty";
import { runPlanned } from "../api/run.ts";
import type { EngineOptions } from "../engine/coordinator/settings.ts";
import { UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import type { Stats } from "../core/stats.ts";
import { printable } from "../core/wording.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import type { Arguments, Command } from "./command.ts";
import { createLogger } from "./log.ts";
import { startProgress, summaryLine } from "./progress.ts";
import { openStdout } from "./stdout.ts";

export interface JobCommand extends Omit<Command, "run"> {
  /** Options that the command sets itself. */
  fixed?: Arguments;
  /** It may take names from the front of `inputs`. */
  job(argv: Arguments, inputs: string[]): PlannedJob;
}

export async function runFromCommand(
  job: PlannedJob,
  argv: Arguments,
  options: Pick<EngineOptions, "input"> & Partial<EngineOptions>,
): Promise<Stats> {
  const logger =
    argv.logLevel !== undefined || argv.logJson ? await createLogger(argv.logLevel, argv.logJson) : undefined;
  const progress = isatty(2) && !argv.quiet && !logger ? startProgress() : undefined;
  const stdout = (options.output ?? argv.output) === undefined ? openStdout(() => progress?.stop()) : undefined;
  const stats = await interruptible((signal) =>
    runPlanned(job, {
      ...argv,
      stdout,
      signal,
      logger,
      onProgress: progress?.update,
      ownsProcess: true,
      ...options,
    }).finally(() => progress?.stop()),
  );
  for (const notice of stats.notices) {
    if (argv.logJson) logger!.warn(notice);
    else process.stderr.write(`mapfold: ${printable(notice)}\n`);
  }
  logger?.info({ elapsedMs: stats.elapsedMs, ...stats.counters, userCounters: stats.userCounters }, "job done");
  if (progress) {
    const counters = Object.entries(stats.userCounters).map(([name, amount]) => `  ${printable(name)}: ${amount}\n`);
    process.stderr.write(`${summaryLine(stats)}\n${counters.join("")}`);
  }
  return stats;
}

export function jobCommand({ fixed, job, ...command }: JobCommand): Command {
  return {
    ...command,
    async run(argv, words, afterDashes) {
      const inputs = [...words, ...afterDashes];
      const planned = job(argv, inputs);
      if (inputs.length === 0 && isatty(0))
        throw new UsageError(`name a file, or pipe something in\nFor examples: mapfold ${command.name} --help`);
      await runFromCommand(planned, { ...argv, ...fixed }, { input: inputs.length > 0 ? inputs : "-" });
    },
  };
}
