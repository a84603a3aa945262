// A child process and all that it starts. A process group would hold them together, but Node gives one only with a
// session of its own. That has no terminal, and Linux schedules it apart from its parent, which changes its timing.
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { sum } from "../sum.ts";
import { KIB } from "../units.ts";
import { signalProgram } from "./processes.ts";
import { IS_LINUX, IS_WINDOWS, library } from "./system.ts";

const HAS_PROC = IS_LINUX && existsSync("/proc/self");

interface Relations {
  parent: number;
  /** The file that its stderr goes to, where the system tells. */
  stderr?: string;
}

/** Empty for a process that has just ended, or that is another user's. */
function fromProc(pid: number, name: string, read = (path: string) => readFileSync(path, "latin1")): string {
  try {
    return read(`/proc/${pid}/${name}`);
  } catch {
    return "";
  }
}

/** A process's state and parent follow its name, which is in brackets. */
function stateAndParent(pid: number): string[] {
  const stat = fromProc(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ", 2);
}

/** All processes, each with a function that tells its relations. */
function listProcesses(): Map<number, () => Relations> {
  if (HAS_PROC) {
    const relations = (pid: number) => ({
      parent: Number(stateAndParent(pid)[1]),
      stderr: fromProc(pid, "fd/2", (path) => readlinkSync(path)),
    });
    const pids = readdirSync("/proc").flatMap((name) => Number(name) || []);
    return new Map(pids.map((pid) => [pid, () => relations(pid)]));
  }
  const { stdout } = library("node:child_process").spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="]);
  const rows = [...String(stdout).matchAll(/(\d+) +(\d+)/g)];
  return new Map(rows.map(([, pid, parent]) => [Number(pid), () => ({ parent: Number(parent) })]));
}

export function runningProcesses(): number[] {
  return HAS_PROC ? [...listProcesses().keys()] : [];
}

export class ProcessTree {
  readonly #root: number;
  readonly #stderr: string;
  /** For each process that has been looked at and is still there. */
  readonly #isMember = new Map<number, boolean>();

  /**
   * `stderr` is a file that only the root was given. It shows whose a process is after its parent has ended.
   * `strangers` ran before the root began, which spares looking at them while it is timed.
   */
  constructor(root: number, stderr: string, strangers: number[]) {
    this.#root = root;
    this.#stderr = realpathSync(stderr);
    for (const pid of strangers) this.#isMember.set(pid, false);
    this.#isMember.set(root, true);
  }

  #members(): number[] {
    const processes = listProcesses();
    // The number of a process that has ended may be given to a stranger.
    for (const pid of this.#isMember.keys()) if (!processes.has(pid)) this.#isMember.delete(pid);
    const isMember = (pid: number): boolean => {
      if (!this.#isMember.has(pid) && processes.has(pid)) {
        const { parent, stderr } = processes.get(pid)!();
        this.#isMember.set(pid, stderr === this.#stderr || (parent !== pid && isMember(parent)));
      }
      return this.#isMember.get(pid) ?? false;
    };
    return [...processes.keys()].filter(isMember);
  }

  /** On Windows, nothing is known of what is left once the root has ended. */
  get isRunning(): boolean {
    const hasEnded = (pid: number) => HAS_PROC && stateAndParent(pid)[0] === "Z";
    return !IS_WINDOWS && !this.#members().every(hasEnded);
  }

  signal(name: NodeJS.Signals): void {
    if (IS_WINDOWS) return signalProgram(this.#root, name);
    for (const pid of this.#members()) {
      try {
        process.kill(pid, name);
      } catch {
        // It has just ended.
      }
    }
  }

  /** The resident memory of all below the root together, or the peak of one if that is more. Only Linux tells it. */
  sampleRssBytes(): number {
    if (!HAS_PROC) return 0;
    const statuses = this.#members().flatMap((pid) => (pid === this.#root ? [] : fromProc(pid, "status")));
    const bytesOf = (pattern: RegExp) => statuses.map((status) => Number(pattern.exec(status)?.[1] ?? 0) * KIB);
    return Math.max(sum(bytesOf(/^VmRSS:\s*(\d+)/m)), ...bytesOf(/^VmHWM:\s*(\d+)/m));
  }
}
