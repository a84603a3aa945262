import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, errorCode, JobCodeError, TaskError } from "../../core/errors.ts";
import { HAS_PROCESS_GROUPS, startProgram } from "../../core/platform/processes.ts";
import { excerpt } from "../../core/wording.ts";
import { ChildLog } from "./child-log.ts";
import type { LineCutter } from "./lines.ts";
import { type Pipes, startWithPipes } from "./pipes.ts";
import type { Command } from "./spec.ts";
import type { Workplace } from "./workplace.ts";

/** How long something that the child left behind may keep stderr open. */
const STDERR_GRACE_MS = 500;

/**
 * One run of a command, in a process group of its own. Its output is taken whenever the task waits, so neither side
 * can block the other. The coordinator deals with one that hangs.
 */
export class Child {
  readonly #command: Command;
  readonly #place: Workplace;
  readonly #output: LineCutter | undefined;
  readonly #log: ChildLog;
  readonly #pipes: Pipes;
  /** Gives how the child failed, if it did, once it has exited and its output has been read. */
  readonly #ended: Promise<string | undefined>;
  /** What went wrong on this side of the pipes. */
  #failure: { error: unknown } | undefined;

  /** Without `output`, its stdout and its counters are dropped. */
  constructor(command: Command, place: Workplace, output: LineCutter | undefined) {
    const { context, spec, cwd, env } = place;
    this.#command = command;
    this.#place = place;
    this.#output = output;
    this.#log = new ChildLog(spec.reporterPrefix, (name, amount) => output && context.count(name, amount));
    try {
      this.#pipes = startWithPipes(
        (stdio) => context.heartbeat.startChild(() => startProgram(command.program, command.args, { cwd, env, stdio })),
        (chunk) => this.#guarded(() => output?.take(chunk)),
        (chunk) => this.#guarded(() => this.#log.take(chunk)),
        context.newPath,
      );
    } catch (error) {
      throw errorCode(error) ? this.#cannotStart(error) : error;
    }
    // The callback of a write gets its error too.
    this.#pipes.stdin.on("error", () => {});
    for (const ended of [this.#pipes.stdoutEnded, this.#pipes.stderrEnded]) ended.catch((error) => this.#fail(error));
    context.onClose(() => this.#fail(new Error("the task has ended")));
    this.#ended = this.#watch().catch((error) => void this.#fail(error));
  }

  #cannotStart(error: unknown): JobCodeError {
    const advice =
      errorCode(error) === "ENOENT"
        ? "\nDoes its #! line name a program that exists, with no carriage return after it?"
        : "";
    return new JobCodeError(
      `can't start the ${this.#command.role} ${excerpt(this.#command.text)}: ${causeOf(error)}${advice}`,
    );
  }

  #guarded(take: () => void): void {
    if (this.#failure) return;
    this.#place.context.heartbeat.beat();
    try {
      take();
    } catch (error) {
      this.#fail(error);
    }
  }

  #stop(): void {
    this.#place.context.heartbeat.killChild(this.#pipes.child.pid);
    this.#pipes.close();
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.#stop();
  }

  async #watch(): Promise<string | undefined> {
    const { child, stdoutEnded, stderrEnded } = this.#pipes;
    const { context, spec } = this.#place;
    const [code, signal] = await once(child, "exit").catch((error) => Promise.reject(this.#cannotStart(error)));
    if (!HAS_PROCESS_GROUPS) context.heartbeat.forgetChild(child.pid!);
    const hasFailed = code !== 0 && spec.exitMatters;
    // As in a shell's pipeline, what it has started may still be writing.
    if (!hasFailed) await stdoutEnded;
    const stderrEnds = () =>
      Promise.race([stderrEnded.then(() => true), sleep(STDERR_GRACE_MS, false, { ref: false })]);
    if (!hasFailed) await stderrEnds();
    context.heartbeat.killChild(child.pid);
    // What is in the pipe is still read. Only a process that has left the group can keep it open now.
    await stderrEnds();
    this.#guarded(() => this.#log.flush());
    this.#stop();
    return !hasFailed ? undefined : signal ? `was killed by ${signal}` : `subprocess failed with code ${code}`;
  }

  /** Waits for the end, and throws if the child failed, or else if there is a `complaint`. */
  async #settle(complaint?: string): Promise<void> {
    const fault = (await this.#ended) ?? complaint;
    if (this.#failure) throw this.#failure.error;
    if (fault === undefined) return;
    const { tail } = this.#log;
    const lines = tail.length > 0 ? ["The end of its stderr:", ...tail.map((line) => `  ${line}`)] : [];
    throw new TaskError([`the ${this.#command.role} (${excerpt(this.#command.text)}) ${fault}`, ...lines].join("\n"));
  }

  /** Tells whether the child was still reading. */
  #send(content: Uint8Array): Promise<boolean> {
    return new Promise((resolve) => this.#pipes.stdin.write(content, (error) => resolve(!error)));
  }

  /** The bytes may be reused once this settles. */
  async write(content: Uint8Array): Promise<void> {
    if (await this.#send(content)) return this.#place.context.heartbeat.beat();
    const advice =
      this.#command.role === "mapper" ? "\nTo allow that, add -D stream.minRecWrittenToEnableSkip_=0." : "";
    await this.#settle(
      this.#command.mayStopReading ? undefined : `stopped reading before the end of its input${advice}`,
    );
  }

  /** As on Hadoop, the child need not read the `last` of its input. */
  async finish(last: Uint8Array): Promise<void> {
    await this.#send(last);
    this.#pipes.stdin.destroy();
    await this.#settle();
    this.#output?.end();
  }
}
