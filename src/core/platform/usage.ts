// What a child process has used. Node can't ask the system for that, so another program or /proc has to tell.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { sum } from "../sum.ts";
import { KIB } from "../units.ts";
import { IS_LINUX, IS_WINDOWS, library } from "./system.ts";

const SHELL = "/bin/sh";
/** `times` prints the shell's own user and system time, and then those of its children. */
const TIMING_SCRIPT = '"$@"; status=$?; times > "$0"; exit $status';
/** Among the fields of /proc/PID/stat that follow the program's name. */
const SESSION_FIELD = 3;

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

/** Empty for a process that has just ended. */
function processFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

function sessionOf(pid: string): number {
  const stat = processFile(pid, "stat");
  return Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[SESSION_FIELD]);
}

/**
 * For a meter that `startProgram` has started, which makes it the leader of a session. Returns a function that tells
 * the resident memory of all other processes in that session together, or the peak of one of them if that is more.
 * Only Linux has that.
 */
export function sessionMemoryGauge(leader: number): (() => number) | undefined {
  if (!IS_LINUX || !existsSync("/proc/self")) return undefined;
  const isMember = new Map([[String(leader), false]]);
  return () => {
    const pids = readdirSync("/proc").filter((name) => /^\d/.test(name));
    for (const pid of pids) if (!isMember.has(pid)) isMember.set(pid, sessionOf(pid) === leader);
    const statuses = pids.filter((pid) => isMember.get(pid)).map((pid) => processFile(pid, "status"));
    const bytesOf = (pattern: RegExp) => statuses.map((status) => Number(pattern.exec(status)?.[1] ?? 0) * KIB);
    return Math.max(sum(bytesOf(/^VmRSS:\s*(\d+)/m)), ...bytesOf(/^VmHWM:\s*(\d+)/m));
  };
}
