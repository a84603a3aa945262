// Spark's driver, as a child process that takes requests. See driver/Driver.java.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { causeOf, InputError, OutputError, UsageError } from "../core/errors.ts";
import { HAS_PROCESS_GROUPS, signalProgram, startProgram } from "../core/platform/processes.ts";
import type { Logger } from "../engine/coordinator/options.ts";
import { printToStderr } from "../engine/task/stderr.ts";
import { exitError, stageError } from "./diagnose.ts";
import { decodeMessage, encodeMessage, type Message, type Request } from "./message.ts";
import { NO_SPARK_ADVICE, type Submission } from "./submit.ts";

const REPLY_MARK = "@mapfold ";
const KEPT_LOG_LINES = 300;
/** How long Spark gets to cancel its tasks and remove the work folder. */
const EXIT_WAIT_MS = 60_000;
const READING_OPS = ["read", "find", "list", "match", "locate"];

interface Pending {
  op: string;
  resolve(reply: Message): void;
  reject(error: unknown): void;
  onResult?(task: number, record: Buffer): void;
}

export class Driver {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #logger: Logger | undefined;
  readonly #exited: Promise<void>;
  readonly #pending = new Map<number, Pending>();
  readonly #log: string[] = [];
  #nextId = 0;
  #hasAnswered = false;
  #hasWarned = false;
  #failure: { error: unknown } | undefined;

  constructor({ command, args, env }: Submission, scratch: string, signal: AbortSignal, logger: Logger | undefined) {
    this.#logger = logger;
    // In a group of its own Ctrl-C does not reach it, so it can end in good order. It does that when its stdin ends,
    // even if this process is killed.
    const child = (this.#child = startProgram(command, [...args, scratch], { env }) as ChildProcessWithoutNullStreams);
    child.stdin.on("error", () => {});
    for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => this.#read(line));
    child.on("error", (error) =>
      this.#fail(new UsageError(`can't run ${command}: ${causeOf(error)}\n${NO_SPARK_ADVICE}`)),
    );
    // What is left of its group would hold the pipes open.
    child.on("exit", () => this.#signalGroup("SIGKILL"));
    this.#exited = new Promise((resolve) =>
      child.on("close", (status, killer) => resolve(this.#fail(exitError(this.#log, killer ?? `status ${status}`)))),
    );
    signal.addEventListener("abort", () => this.#fail(signal.reason));
  }

  #signalGroup(name: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.#child;
    const isRunning = exitCode === null && signalCode === null;
    if (pid && (isRunning || HAS_PROCESS_GROUPS)) signalProgram(pid, name);
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    for (const { reject } of this.#pending.values()) reject(this.#failure.error);
    this.#pending.clear();
  }

  #read(line: string): void {
    if (!line.startsWith(REPLY_MARK)) return this.#noteLog(line);
    this.#hasAnswered = true;
    const reply = decodeMessage(Buffer.from(line.slice(REPLY_MARK.length), "base64"));
    const { id, task, error } = reply.fields;
    const pending = this.#pending.get(id);
    if (!pending) return;
    if (task !== undefined) return pending.onResult!(task, reply.body);
    this.#pending.delete(id);
    if (error === undefined) pending.resolve(reply);
    else if (pending.onResult) pending.reject(stageError(error));
    else pending.reject(new (READING_OPS.includes(pending.op) ? InputError : OutputError)(error));
  }

  #noteLog(line: string): void {
    if (!line.trim()) return;
    this.#logger?.debug({ from: "spark" }, line);
    if (!/^\s+at /.test(line) && this.#log.push(line) > KEPT_LOG_LINES) this.#log.shift();
    if (this.#hasWarned || !line.includes("has not accepted any resources")) return;
    this.#hasWarned = true;
    printToStderr("mapfold: waiting for Spark, which has no executor for this job yet\n");
  }

  /** The id names the request's records in later requests. `onResult` gets the first record of each of its tasks. */
  send(request: Request, body?: Uint8Array, onResult?: Pending["onResult"]): { id: number; reply: Promise<Message> } {
    const id = this.#nextId++;
    const reply = new Promise<Message>((resolve, reject) => {
      if (this.#failure) throw this.#failure.error;
      this.#pending.set(id, { op: request.op, resolve, reject, onResult });
      this.#child.stdin.write(encodeMessage({ ...request, id }, body));
    });
    return { id, reply };
  }

  readonly call = (request: Request, body?: Uint8Array): Promise<Message> => this.send(request, body).reply;

  /** Cancels whatever runs, and waits until Spark has gone. */
  async close(): Promise<void> {
    this.#child.stdin.end();
    if (!this.#hasAnswered) this.#signalGroup("SIGTERM");
    const timer = setTimeout(() => this.#signalGroup("SIGKILL"), EXIT_WAIT_MS);
    await this.#exited;
    clearTimeout(timer);
  }
}
