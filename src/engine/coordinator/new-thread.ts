// Starts worker threads. One takes a fifth of a small job's time to come up, so the command and the library start the
// first before they have loaded the rest of their code. This file must therefore import little.
import { isDeepStrictEqual } from "node:util";
import type { ResourceLimits } from "node:worker_threads";
import { Piscina } from "piscina";
import { builtFile } from "../../core/paths.ts";
import { divideMemory, resourceLimitsOf } from "./budget.ts";
import { defaultMemoryBytes, defaultWorkers } from "./machine.ts";

/** With these, a spare thread would go unused, or have the wrong limits. */
const SPOILING_OPTIONS = ["spark", "memory", "workers"];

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

/** Starts the thread that a job with the default memory and workers would want. */
export function startSpareThread(optionNames: string[], ownsProcess: boolean): void {
  if (optionNames.some((name) => SPOILING_OPTIONS.includes(name))) return;
  try {
    const budget = divideMemory(defaultMemoryBytes(), defaultWorkers());
    spare ??= createThread(resourceLimitsOf(budget, ownsProcess), !ownsProcess);
  } catch {
    // The job will meet the same fault, such as a limit on threads, and can then explain it.
  }
}

export function dropSpareThread(): void {
  void spare?.destroy();
  spare = undefined;
}

/** The spare thread if it has these limits, or else a new one. */
export function newThread(limits: ResourceLimits, ownsProcess: boolean): Piscina {
  if (!isDeepStrictEqual(spare?.options.resourceLimits, limits)) dropSpareThread();
  const thread = spare ?? createThread(limits, !ownsProcess);
  spare = undefined;
  return thread;
}
