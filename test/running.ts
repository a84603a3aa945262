// For tests that act on a job while it runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { onTestFinished, vi } from "vitest";
import { CLI } from "./helpers.ts";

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
