// Runs another program to its end, and sees to it that nothing of it is left if the benchmark is stopped.
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import { causeOf } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";
import { HAS_PROCESS_GROUPS, signalProgram, startProgram } from "../core/platform/processes.ts";
import { inShell, sessionMemoryGauge } from "../core/platform/usage.ts";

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
  /** It is not timed, so it may ask for a password on the terminal, and leave a server running. */
  isSetup?: boolean;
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

function isGroupRunning(pid: number): boolean {
  try {
    return HAS_PROCESS_GROUPS && process.kill(-pid, 0);
  } catch {
    return false;
  }
}

/** Asks a program and all that it has started to end, and kills those that don't. */
async function stopGroup(pid: number): Promise<void> {
  signalProgram(pid, "SIGTERM");
  for (let waitedMs = 0; waitedMs < GRACE_MS && isGroupRunning(pid); waitedMs += SAMPLE_MS) await sleep(SAMPLE_MS);
  if (isGroupRunning(pid)) signalProgram(pid, "SIGKILL");
}

function tailOf(path: string): string {
  const { size } = statSync(path);
  const tail = Buffer.alloc(Math.min(size, STDERR_TAIL_BYTES));
  withFile(path, "r", (fd) => readFully(fd, tail, size - tail.length));
  return tail.toString().trimEnd();
}

function start({ command, meter = [], env, stdout, stderr }: Process, hasOwnGroup: boolean): ChildProcess {
  const { argv, shell } = typeof command === "string" ? inShell(command) : { argv: command, shell: false };
  const [program, ...args] = [...meter, ...argv];
  const files = [stdout, stderr].map((path) => openSync(path, "w"));
  const options: SpawnOptions = { stdio: ["ignore", ...files], env: { ...process.env, ...env }, shell };
  try {
    return hasOwnGroup ? startProgram(program, args, options) : spawn(program, args, options);
  } finally {
    for (const fd of files) closeSync(fd);
  }
}

/** Settles only once the process is gone, even when aborted, so that its files can be deleted. */
export async function runProcess(request: Process): Promise<Ending> {
  const { signal, isSetup } = request;
  signal?.throwIfAborted();
  // A group of its own would cut it off from the terminal. There, Ctrl-C reaches all its processes anyway.
  const hasOwnGroup = !(isSetup && HAS_PROCESS_GROUPS && [0, 1, 2].some((fd) => isatty(fd)));
  const startMs = performance.now();
  const child = start(request, hasOwnGroup);
  const { pid } = child;

  let sampledRssBytes = 0;
  const gauge = request.samplesMemory && pid ? sessionMemoryGauge(pid) : undefined;
  const sampler = gauge && setInterval(() => (sampledRssBytes = Math.max(sampledRssBytes, gauge())), SAMPLE_MS);
  let stopping: unknown;
  const stop = () => (stopping ??= hasOwnGroup && pid ? stopGroup(pid) : child.kill());
  signal?.addEventListener("abort", stop);
  const [status, failure] = await new Promise<[number | null, string | undefined]>((done) => {
    child.on("exit", (code, killedBy) => done([code, code === 0 ? undefined : (killedBy ?? `exit status ${code}`)]));
    child.on("error", (error) => done([null, `${child.spawnfile}: ${causeOf(error)}`]));
  });
  const seconds = (performance.now() - startMs) / 1000;
  clearInterval(sampler);
  signal?.removeEventListener("abort", stop);

  // What a timed command leaves running would slow the next one.
  if (!isSetup && pid && isGroupRunning(pid)) stop();
  await stopping;
  signal?.throwIfAborted();
  return { seconds, status, failure, stderr: tailOf(request.stderr), sampledRssBytes };
}
