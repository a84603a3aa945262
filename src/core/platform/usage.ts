// What a child process has used. Node can't ask the system for that, so another program has to tell.
import { existsSync, readFileSync } from "node:fs";
import { sum } from "../sum.ts";
import { KIB } from "../units.ts";
import { IS_WINDOWS, library } from "./system.ts";

const SHELL = "/bin/sh";
/** `times` prints the shell's own user and system time, and then those of its children. */
const TIMING_SCRIPT = '"$@"; status=$?; times > "$0"; exit $status';

export interface Usage {
  /** User and system time of the process and of all that it has waited for. */
  cpuSeconds?: number;
  /** The peak of the largest of those processes. */
  peakRssBytes?: number;
}

/** The arguments of `spawn` that run a line in the system's shell. */
export function inShell(line: string): { argv: string[]; shell: boolean } {
  return IS_WINDOWS ? { argv: [line], shell: true } : { argv: [SHELL, "-c", line], shell: false };
}

let gnuTime: string[] | undefined;

/** Homebrew calls it `gtime`. */
function findGnuTime(): string[] {
  const { spawnSync } = library("node:child_process");
  const isGnu = (name: string) => spawnSync(name, ["--version"], { encoding: "utf8" }).stdout?.includes("GNU");
  return (gnuTime ??= ["time", "gtime"].filter(isGnu));
}

/** What to put before a command, so that its usage is written to `path`. Only GNU time tells the memory too. */
export function usageMeter(path: string): string[] {
  if (IS_WINDOWS) return [];
  const [program] = findGnuTime();
  return program ? [program, "--format=%M %U %S", `--output=${path}`] : [SHELL, "-c", TIMING_SCRIPT, path];
}

export function readUsage(path: string): Usage {
  if (!existsSync(path)) return {};
  const text = readFileSync(path, "utf8").replaceAll(",", ".");
  const childTimes = [...text.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  if (childTimes.length > 0)
    return { cpuSeconds: sum(childTimes, ([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds)) };
  const [peakKib, userSeconds, systemSeconds] = text.split(" ").map(Number);
  return { peakRssBytes: peakKib * KIB, cpuSeconds: userSeconds + systemSeconds };
}
