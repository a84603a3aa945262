// What all commands that run a job have in common: arguments, signals, progress, logs and closing words.
import { isatty } from "node:tty";
import { runPlanned } from "../api/run.ts";
import { UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import type { OptionTable, Parsed } from "../core/options.ts";
import type { Stats } from "../core/stats.ts";
import { printable } from "../core/wording.ts";
import { RUN_OPTIONS } from "../engine/coordinator/options.ts";
import type { EngineOptions } from "../engine/coordinator/settings.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import type { Command } from "./command.ts";
import type { JobCommandName } from "./job-command-names.ts";
import { createLogger, LOG_OPTIONS } from "./log.ts";
import { startProgress, summaryLine } from "./progress.ts";
import { openStdout } from "./stdout.ts";

type CommandOptions = EngineOptions & Parsed<typeof LOG_OPTIONS>;

/** The options of a command that writes a job's result. */
export const JOB_COMMAND_OPTIONS = { ...RUN_OPTIONS, ...LOG_OPTIONS };

export interface JobCommand<Table extends OptionTable> extends Omit<Command<Table>, "run"> {
  name: JobCommandName;
  /** Options that the command sets itself. */
  fixed?: CommandOptions;
  /** It may take names from the front of `inputs`. */
  job(options: Parsed<Table>, inputs: string[]): PlannedJob;
  /** Runs after the job has succeeded. */
  conclude?(stats: Stats): void;
}

function printCounters({ userCounters }: Stats): void {
  const lines = Object.entries(userCounters).map(([name, amount]) => `  ${printable(name)}: ${amount}\n`);
  if (lines.length > 0) process.stderr.write(`mapfold: the job's counters\n${lines.join("")}`);
}

export async function runFromCommand(job: PlannedJob, options: CommandOptions): Promise<Stats> {
  const { logLevel, logJson, quiet } = options;
  const logger = logLevel !== undefined || logJson ? await createLogger(logLevel, logJson) : undefined;
  const progress = isatty(2) && !quiet && !logger ? startProgress() : undefined;
  const stdout = (options.to ?? options.output) === undefined ? openStdout(() => progress?.stop()) : undefined;
  const stats = await interruptible((signal) =>
    runPlanned(job, { ...options, stdout, signal, logger, onProgress: progress?.update, ownsProcess: true }).finally(
      () => progress?.stop(),
    ),
  );
  for (const notice of stats.notices) {
    if (logJson) logger!.warn(notice);
    else process.stderr.write(`mapfold: ${printable(notice)}\n`);
  }
  logger?.info({ elapsedMs: stats.elapsedMs, ...stats.counters, userCounters: stats.userCounters }, "job done");
  if (progress) process.stderr.write(`${summaryLine(stats)}\n`);
  // A streaming job lists its counters itself, by group.
  if (!quiet && !logJson && !stats.counterGroups) printCounters(stats);
  return stats;
}

export function jobCommand<Table extends OptionTable>({
  fixed,
  job,
  conclude,
  ...command
}: JobCommand<Table>): Command<Table> {
  return {
    ...command,
    async run(options, words, afterDashes) {
      const inputs = [...words, ...afterDashes];
      const planned = job(options, inputs);
      inputs.push(...(planned.inputGroups?.flat() ?? []));
      if (inputs.length === 0 && isatty(0))
        throw new UsageError(`name a file, or pipe something in\nFor examples: mapfold ${command.name} --help`);
      const stats = await runFromCommand(planned, { ...options, ...fixed, input: inputs.length > 0 ? inputs : "-" });
      conclude?.(stats);
    },
  };
}
