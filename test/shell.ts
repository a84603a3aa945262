// For tests that need pipes, limits, a terminal or a job that is still running.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { expect, onTestFinished, vi } from "vitest";
import { CLI } from "./helpers.ts";

const ENV = { ...process.env, NODE: process.execPath, CLI, SHELL: "/bin/sh" };
const PRELUDE = 'set -o pipefail; mapfold() { "$NODE" "$CLI" "$@"; }; export -f mapfold;';

/** Whether this machine can run the script. */
export function works(script: string): boolean {
  return spawnSync("bash", ["-c", script]).status === 0;
}

/** Runs bash with `mapfold` defined. If the exit status is another, the failure shows the script and both streams. */
export function shell(script: string, cwd: string, status = 0) {
  const options = { cwd, env: ENV, encoding: "utf8", input: "", timeout: 100_000, maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr, ...result } = spawnSync("bash", ["-c", PRELUDE + script], options);
  expect(result.status, `${script}\nstdout: ${stdout.slice(0, 2000)}\nstderr: ${stderr}`).toBe(status);
  return { stdout, stderr };
}

export const HAS_TERMINAL = works("script -qec true /dev/null");

/** What a terminal gets from the command, both streams together. */
export function onTerminal(args: string, cwd: string, status = 0): string {
  return shell(`script -qec '"$NODE" "$CLI" ${args}' /dev/null`, cwd, status).stdout.replaceAll("\r\n", "\n");
}

export function until(isDone: () => unknown): Promise<unknown> {
  return vi.waitUntil(isDone, { timeout: 60_000, interval: 10 });
}

/** Starts the command with its stdin open, so that a job that reads `-` goes on until the test ends that. */
export function started(args: string[], cwd: string) {
  const child = spawn(process.execPath, [CLI, ...args, "--log-level", "debug"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => {});
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const closed = once(child, "close");
  return {
    child,
    logged: (pattern: RegExp) => until(() => pattern.test(stderr)),
    /** Ends stdin with `rest`, if that is given. A signal's status is the one that a shell would show. */
    async ended(rest?: string) {
      if (rest !== undefined) child.stdin.end(rest);
      const [status, signal] = await closed;
      return { status: status ?? 128 + constants.signals[signal as NodeJS.Signals], stderr };
    },
  };
}
