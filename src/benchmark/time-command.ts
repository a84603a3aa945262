import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { explained, MapfoldError, OutputError, UsageError } from "../core/errors.ts";
import { readUsage, usageMeter } from "../core/platform/usage.ts";
import type { Stats } from "../core/stats.ts";
import { digestOutput, type Leeway } from "./digest.ts";
import { type Ending, runProcess } from "./run-process.ts";

const USAGE_EXIT_STATUS = 2;
const OUTPUT_NAME = "output";

/** Paths that one run may create. They are deleted after it. */
export interface RunPaths {
  /** A file, which may get an ending, or a folder of parts. If the command creates none, its stdout is its output. */
  output: string;
  /** For mapfold's `--stats`. */
  stats: string;
}

export interface Command extends Leeway {
  name: string;
  /** The program and its arguments, or a line for the shell. Its stdin is empty. */
  argv(paths: RunPaths): string[] | string;
  env?: Record<string, string>;
  /** A line for the shell that runs before each run, and is not timed. */
  before?: string;
  /** Sums up an output whose bytes say too little, such as a Parquet file. It is not timed. */
  digest?(path: string): string;
}

export interface TimerOptions {
  /** Where output is kept until it is digested. */
  tmpDir?: string;
  /** Adds up the memory of a command's processes, where the system tells it. */
  sumsMemory?: boolean;
  signal?: AbortSignal;
}

export interface Run {
  /** From start to exit of the whole process. */
  seconds: number;
  /** Of the largest process, unless `sumsMemory` is set. */
  peakRssBytes: number | undefined;
  cpuSeconds: number | undefined;
  digest: string;
  stats: Stats | undefined;
  /** The end of what it wrote there. */
  stderr: string;
}

/** Lends a new folder to `work`. */
export async function withScratch<T>(tmpDir: string | undefined, work: (folder: string) => Promise<T>): Promise<T> {
  const parent = resolve(tmpDir ?? tmpdir());
  const folder = explained(OutputError, `can't write in ${parent}`, () => mkdtempSync(join(parent, "mapfold-timed-")));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Only mapfold's exit status tells wrong usage, not that of a line for the shell. */
function checked(name: string, command: string[] | string, ending: Ending): Ending {
  const { failure, status, stderr } = ending;
  if (failure === undefined) return ending;
  const Class = status === USAGE_EXIT_STATUS && Array.isArray(command) ? UsageError : MapfoldError;
  const advice = typeof command === "string" && status !== null ? '\nIf that status is no failure, add "|| true".' : "";
  throw new Class(`${name} failed (${failure})${stderr ? `:\n${stderr}` : advice}`);
}

/** Runs a command once. If it fails, the error has the end of its stderr. `inspect` may read the output, or move it. */
export function timeCommand(
  timed: Command,
  { tmpDir, sumsMemory, signal }: TimerOptions = {},
  inspect?: (run: Run, output: string) => void | Promise<void>,
): Promise<Run> {
  return withScratch(tmpDir, async (folder) => {
    const names = [OUTPUT_NAME, "stats.json", "stdout", "stderr", "usage"];
    const [output, stats, stdout, stderr, usage] = names.map((name) => join(folder, name));
    const { name, before, env } = timed;
    const command = timed.argv({ output, stats });
    if (before !== undefined) {
      const prepared = await runProcess({ command: before, stdout, stderr, mayLeaveChildren: true, signal });
      checked(`the command that prepares ${name}`, before, prepared);
      // A server that it has left running still writes to these files.
      for (const path of [stdout, stderr]) rmSync(path);
    }
    const meter = usageMeter(usage);
    const request = { command, meter, env, stdout, stderr, samplesMemory: sumsMemory, signal };
    const ending = checked(name, command, await runProcess(request));

    const ownStats = existsSync(stats) ? (JSON.parse(readFileSync(stats, "utf8")) as Stats) : undefined;
    const { cpuSeconds, peakRssBytes = ownStats?.peakRssBytes } = readUsage(usage);
    const created = readdirSync(folder).find((each) => each.startsWith(OUTPUT_NAME));
    const written = created ? join(folder, created) : stdout;
    const run: Run = {
      seconds: ending.seconds,
      peakRssBytes: Math.max(peakRssBytes ?? 0, ending.sampledRssBytes) || undefined,
      cpuSeconds,
      digest: timed.digest?.(written) ?? (await digestOutput(written, timed, signal)),
      stats: ownStats,
      stderr: ending.stderr,
    };
    await inspect?.(run, written);
    return run;
  });
}
