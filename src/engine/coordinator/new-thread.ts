// Starts worker threads. One takes a fifth of a small job's time to come up, so the command starts its first before it
// has loaded the rest of its code. This file must therefore import little.
import { isDeepStrictEqual } from "node:util";
import type { ResourceLimits } from "node:worker_threads";
import { Piscina } from "piscina";
import { builtFile } from "../../core/paths.ts";
import { divideMemory, resourceLimitsOf } from "./budget.ts";
import { defaultMemoryBytes, defaultWorkers } from "./machine.ts";

let spare: Piscina | undefined;

/**
 * A piscina pool of one thread. With `closesFiles`, Node closes what the thread opened when the thread ends. That suits
 * a process that lives on, but not a thread that hands descriptors to sockets, since they would be closed twice.
 */
function createThread(resourceLimits: ResourceLimits, closesFiles: boolean): Piscina {
  const piscina = new Piscina({
    filename: builtFile("worker.cjs"),
    minThreads: 1,
    maxThreads: 1,
    atomics: "disabled",
    recordTiming: false,
    trackUnmanagedFds: closesFiles,
    workerData: {},
    resourceLimits,
  });
  // A worker prints by itself. Piped, each would leave listeners on the process's streams, and Node warns at ten.
  for (const { stdout, stderr } of piscina.threads) {
    stdout.unpipe();
    stderr.unpipe();
  }
  // An error between two tasks concerns neither.
  return piscina.on("error", () => {});
}

/** Starts the thread that a job would want with the default memory and workers, in a process of its own. */
export function startSpareThread(): void {
  try {
    spare = createThread(resourceLimitsOf(divideMemory(defaultMemoryBytes(), defaultWorkers()), true), false);
  } catch {
    // The job will meet the same fault, such as a limit on threads, and can then explain it.
  }
}

/** The spare thread if it has these limits, or else a new one. */
export function newThread(limits: ResourceLimits, ownsProcess: boolean): Piscina {
  const offered = spare;
  spare = undefined;
  if (offered && isDeepStrictEqual(offered.options.resourceLimits, limits)) return offered;
  void offered?.destroy();
  return createThread(limits, !ownsProcess);
}
