import { getSystemErrorMap } from "node:util";

/** Where a record is. `line` counts from 1. */
export interface RecordPlace {
  file: string;
  line: number;
  text: string;
}

/** The base of every error that mapfold raises. The message is complete: what failed, where, and what to do. */
export class MapfoldError extends Error {
  override name = "MapfoldError";
  /** The input record at fault, if there is one. */
  record?: RecordPlace;
}

/** The options are wrong. Nothing was run. */
export class UsageError extends MapfoldError {
  override name = "UsageError";
}

/** The job file can't be loaded, or what it exports is no job. Nothing was run. */
export class JobDefinitionError extends MapfoldError {
  override name = "JobDefinitionError";
}

/** An input is missing, unreadable, corrupt, or changed while it was read. */
export class InputError extends MapfoldError {
  override name = "InputError";
}

/** A record does not fit its format, or the job rejected it. */
export class BadRecordError extends MapfoldError {
  override name = "BadRecordError";
}

/** The job's own code threw or misused the API. The message has the frames of the job's files. */
export class JobCodeError extends MapfoldError {
  override name = "JobCodeError";
}

/** The output or a scratch file can't be written or read back. */
export class OutputError extends MapfoldError {
  override name = "OutputError";
}

/** The job needs more than the memory cap or another stated limit allows. */
export class LimitError extends MapfoldError {
  override name = "LimitError";
}

/** A task died or hung on every attempt. */
export class TaskError extends MapfoldError {
  override name = "TaskError";
}

/** The input has disproved what the plan guessed of it. The job then begins again, so no user sees this. */
export class WrongGuess extends MapfoldError {
  override name = "WrongGuess";
}

const CLASSES = {
  MapfoldError,
  UsageError,
  JobDefinitionError,
  InputError,
  BadRecordError,
  JobCodeError,
  OutputError,
  LimitError,
  TaskError,
  WrongGuess,
};

/** An error as plain data, because a thrown one loses its class on the way out of a thread. */
export interface Failure {
  name: keyof typeof CLASSES;
  message: string;
}

export function toFailure(thrown: unknown): Failure {
  const error = shortageOf(thrown) ?? thrown;
  if (error instanceof MapfoldError) return { name: error.name as Failure["name"], message: error.message };
  return { name: "MapfoldError", message: `internal error: ${error instanceof Error ? error.stack : String(error)}` };
}

export function fromFailure({ name, message }: Failure): MapfoldError {
  return new CLASSES[name](message);
}

/** The same error, which another bundle has made, as an instance of this bundle's class. */
export function withOwnClass(error: MapfoldError): MapfoldError {
  return Object.setPrototypeOf(error, (CLASSES[error.name as Failure["name"]] ?? MapfoldError).prototype);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** What the system can run short of: how Node reports that, and the flag of `ulimit` that limits it. */
const RESOURCES = [
  { name: "open files", flag: "-n", sign: /^(ERR_WORKER_INIT_FAILED .*)?E[MN]FILE\b/ },
  { name: "threads or processes", flag: "-u", sign: /^ERR_WORKER_INIT_FAILED .*EAGAIN|^EAGAIN spawn/ },
  {
    name: "memory",
    flag: "-v",
    sign: /^ENOMEM |could not allocate memory|Cannot allocate Wasm|buffer allocation failed/,
  },
];

function lackingResource(error: unknown) {
  if (!(error instanceof Error) || error instanceof MapfoldError) return undefined;
  return RESOURCES.find(({ sign }) => sign.test(`${errorCode(error)} ${error.message}`));
}

const limitAdvice = (flag: string) => `(raise the limit with ulimit ${flag}, or use fewer --workers)`;

/** The error to report, if this one means that the system refuses threads, memory or open files. */
export function shortageOf(error: unknown): LimitError | undefined {
  const lacking = lackingResource(error);
  if (!lacking) return undefined;
  return new LimitError(`the system allows no more ${lacking.name} ${limitAdvice(lacking.flag)}`, { cause: error });
}

/** The cause in the system's words ("no space left on device"), without Node's code and call name. */
export function causeOf(error: unknown): string {
  const { errno, message, syscall } = error as NodeJS.ErrnoException;
  if (syscall === "uv_cwd" && errorCode(error) === "ENOENT") return "the current folder has been removed";
  const cause = (syscall && errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message;
  const lacking = lackingResource(error);
  return lacking ? `${cause} ${limitAdvice(lacking.flag)}` : cause;
}

/** Runs `action`, and turns a system error into `Class`, worded "`what`: cause`advice`". */
export function explained<T>(Class: typeof MapfoldError, what: string, action: () => T, advice = ""): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof MapfoldError || errorCode(error) === undefined) throw error;
    throw new Class(`${what}: ${causeOf(error)}${advice}`, { cause: error });
  }
}
