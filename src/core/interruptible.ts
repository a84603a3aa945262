import { constants } from "node:os";
import { isatty } from "node:tty";
import { endBySignal } from "./platform/processes.ts";

const GRACE_MS = 200;

/** A hang-up concerns only a job that is on a terminal. Node undoes what `nohup` has set, so this sets it again. */
function stoppingSignals(): NodeJS.Signals[] {
  if ([0, 1, 2].some((fd) => isatty(fd))) return ["SIGINT", "SIGTERM", "SIGHUP"];
  process.on("SIGHUP", () => {});
  return ["SIGINT", "SIGTERM"];
}

/**
 * For commands, never for the library. A signal aborts `work` and lets it clean up. The process then ends with the
 * signal's status and no message: by itself, or by that signal if a blocked thread or write holds it.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals) => controller.abort(name);
  const signals = stoppingSignals();
  for (const name of signals) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of signals) process.off(name, abort);
    if (controller.signal.aborted) {
      const name: NodeJS.Signals = controller.signal.reason;
      process.exitCode = 128 + constants.signals[name];
      setTimeout(() => endBySignal(name), GRACE_MS).unref();
      await new Promise(() => {});
    }
  }
}
