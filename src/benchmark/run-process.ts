// Runs another program to its end, and sees to it that nothing of it is left if the benchmark is stopped.
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";
import { ProcessTree, runningProcesses } from "../core/platform/process-tree.ts";
import { inShell } from "../core/platform/usage.ts";

const STDERR_TAIL_BYTES = 2000;
const SAMPLE_MS = 25;
/** How long a program may take to clean up once it has been asked to end. */
const GRACE_MS = 2000;

export interface Process {
  /** A program and its arguments, or a line for the shell. Its stdin is empty. */
  command: string[] | string;
  /** A program that runs it, with its own arguments. */
  meter?: string[];
  env?: Record<string, string>;
  /** The files that take its two streams. */
  stdout: string;
  stderr: string;
  samplesMemory?: boolean;
  /** What it leaves running, such as a server, is not stopped. */
  mayLeaveChildren?: boolean;
  signal?: AbortSignal;
}

export interface Ending {
  seconds: number;
  status: number | null;
  /** How it failed, if it did. */
  failure: string | undefined;
  /** The end of what it wrote there. */
  stderr: string;
  /** The highest sample of all its processes together. */
  sampledRssBytes: number;
}

/** Asks a program and all that it has started to end, and kills those that don't. */
async function stopTree(tree: ProcessTree): Promise<void> {
  tree.signal("SIGTERM");
  for (let waitedMs = 0; waitedMs < GRACE_MS && tree.isRunning; waitedMs += SAMPLE_MS) await sleep(SAMPLE_MS);
  if (tree.isRunning) tree.signal("SIGKILL");
}

function tailOf(path: string): string {
  const { size } = statSync(path);
  const tail = Buffer.alloc(Math.min(size, STDERR_TAIL_BYTES));
  withFile(path, "r", (fd) => readFully(fd, tail, size - tail.length));
  return tail.toString().trimEnd();
}

function start({ command, meter = [], env, stdout, stderr }: Process): ChildProcess {
  const { argv, shell } = typeof command === "string" ? inShell(command) : { argv: command, shell: false };
  const [program, ...args] = [...meter, ...argv];
  const files = [stdout, stderr].map((path) => openSync(path, "w"));
  const options: SpawnOptions = { stdio: ["ignore", ...files], env: { ...process.env, ...env }, shell };
  try {
    return spawn(program, args, options);
  } finally {
    for (const fd of files) closeSync(fd);
  }
}

/** Settles only once the process is gone, even when aborted, so that its files can be deleted. */
export async function runProcess(request: Process): Promise<Ending> {
  const { signal, samplesMemory, mayLeaveChildren } = request;
  signal?.throwIfAborted();
  const strangers = runningProcesses();
  const startMs = performance.now();
  const child = start(request);
  const tree = child.pid === undefined ? undefined : new ProcessTree(child.pid, request.stderr, strangers);

  let sampledRssBytes = 0;
  const sample = () => (sampledRssBytes = Math.max(sampledRssBytes, tree?.sampleRssBytes() ?? 0));
  const sampler = samplesMemory ? setInterval(sample, SAMPLE_MS) : undefined;
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= tree && stopTree(tree));
  signal?.addEventListener("abort", stop);
  const [status, failure] = await new Promise<[number | null, string | undefined]>((done) => {
    child.on("exit", (code, killedBy) => done([code, code === 0 ? undefined : (killedBy ?? `exit status ${code}`)]));
    child.on("error", (error) => done([null, `${child.spawnfile}: ${causeOf(error)}`]));
  });
  const seconds = (performance.now() - startMs) / 1000;
  clearInterval(sampler);
  signal?.removeEventListener("abort", stop);

  // What a timed command leaves running would slow the next one.
  if ((!mayLeaveChildren || failure !== undefined) && tree?.isRunning) stop();
  await stopping;
  // Ctrl-C on a terminal reaches the child too, whose end may be seen before the signal is.
  if (failure !== undefined) await sleep(SAMPLE_MS);
  signal?.throwIfAborted();
  return { seconds, status, failure, stderr: tailOf(request.stderr), sampledRssBytes };
}
