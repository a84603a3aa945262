import { spawn, spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { causeOf, explained, MapfoldError, OutputError, UsageError } from "../core/errors.ts";
import type { Stats } from "../core/stats.ts";
import { KIB } from "../core/units.ts";
import { digestOutput, type Leeway } from "./digest.ts";

const STDERR_TAIL_CHARACTERS = 2000;
const USAGE_EXIT_STATUS = 2;

/** Paths that one run may create. They are deleted after it. */
export interface RunPaths {
  /** A file or a folder of parts. If the command does not create it, its stdout is its output. */
  output: string;
  /** For mapfold's `--stats`. */
  stats: string;
}

export interface Command extends Leeway {
  name: string;
  /** The program and its arguments. No shell is involved, and stdin is empty. */
  argv(paths: RunPaths): string[];
  env?: Record<string, string>;
}

export interface TimerOptions {
  /** Where output is kept until it is digested. */
  tmpDir?: string;
  /** Runs the command under GNU time, if that is installed, to learn the memory and CPU use of any program. */
  gnuTime?: boolean;
  signal?: AbortSignal;
}

export interface Run {
  /** From start to exit of the whole process. */
  seconds: number;
  /** From GNU time (of a pipeline, the largest process), or else from the command's statistics. */
  peakRssBytes: number | undefined;
  cpuSeconds: number | undefined;
  digest: string;
  stats: Stats | undefined;
}

/** Runs a command once. If it fails, the error has the end of its stderr. */
export async function timeCommand(command: Command, options: TimerOptions = {}): Promise<Run> {
  const parent = resolve(options.tmpDir ?? tmpdir());
  const folder = explained(OutputError, `can't write in ${parent}`, () => mkdtempSync(join(parent, "mapfold-timed-")));
  const [output, stats, stdout, usage] = ["output", "stats.json", "stdout", "usage"].map((name) => join(folder, name));
  try {
    const wrapper = options.gnuTime ? gnuTimeArgv(usage) : [];
    const seconds = await runToExit(command, [...wrapper, ...command.argv({ output, stats })], stdout, options.signal);
    const ownStats = existsSync(stats) ? (JSON.parse(readFileSync(stats, "utf8")) as Stats) : undefined;
    const used = wrapper.length > 0 ? readUsage(usage) : undefined;
    return {
      seconds,
      peakRssBytes: used?.peakRssBytes ?? ownStats?.peakRssBytes,
      cpuSeconds: used?.cpuSeconds,
      digest: await digestOutput(existsSync(output) ? output : stdout, command),
      stats: ownStats,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Settles only once the process is gone, even when aborted, so that its files can be deleted. */
function runToExit(command: Command, argv: string[], stdoutPath: string, signal?: AbortSignal): Promise<number> {
  signal?.throwIfAborted();
  const stdout = openSync(stdoutPath, "w");
  const env = { ...process.env, ...command.env };
  const startMs = performance.now();
  const child = spawn(argv[0], argv.slice(1), { stdio: ["ignore", stdout, "pipe"], env, signal });
  closeSync(stdout);
  let complaint = "";
  child.stderr!.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-STDERR_TAIL_CHARACTERS);
  });
  child.on("error", (error) => (complaint = `${argv[0]}: ${causeOf(error)}`));
  return new Promise((done, fail) => {
    child.on("close", (status, killedBy) => {
      if (signal?.aborted) return fail(signal.reason);
      if (status === 0) return done((performance.now() - startMs) / 1000);
      const Class = status === USAGE_EXIT_STATUS ? UsageError : MapfoldError;
      fail(new Class(`${command.name} failed (${killedBy ?? `exit status ${status}`}):\n${complaint.trimEnd()}`));
    });
  });
}

/** Node can't ask the system what a child used. Empty if GNU time is missing; Homebrew calls it `gtime`. */
function gnuTimeArgv(usagePath: string): string[] {
  const isGnu = (name: string) => spawnSync(name, ["--version"], { encoding: "utf8" }).stdout?.includes("GNU");
  const program = ["time", "gtime"].find(isGnu);
  return program ? [program, "--format=%M %U %S", `--output=${usagePath}`] : [];
}

function readUsage(usagePath: string): { peakRssBytes: number; cpuSeconds: number } {
  const [peakKib, userSeconds, systemSeconds] = readFileSync(usagePath, "utf8").split(" ").map(Number);
  return { peakRssBytes: peakKib * KIB, cpuSeconds: userSeconds + systemSeconds };
}
