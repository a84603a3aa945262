// Cuts the input into map tasks as Hadoop does, since a command can tell: each task gets a process of its own.
import { explained, InputError, LimitError, UsageError } from "../../core/errors.ts";
import { readFully, withFile } from "../../core/files.ts";
import { totalBytes } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import type { FixedTask } from "../../engine/task/step.ts";
import type { Input, Split } from "../../input/input.ts";
import type { Configuration } from "./configuration.ts";

/** The block size of Hadoop's local file system. */
const BLOCK_BYTES = 32 * MIB;
/** The last split of a file may be this much larger than the others. */
const SLOP = 1.1;
const MAX_TASKS = 100_000;
const LF = 0x0a;
const CR = 0x0d;

export const INPUT_FORMATS = [
  "TextInputFormat",
  "KeyValueTextInputFormat",
  "NLineInputFormat",
  "CombineTextInputFormat",
] as const;

type InputFormat = (typeof INPUT_FORMATS)[number];
type Cut = Omit<FixedTask, "number">;

function splitBytesOf(inputs: Input[], configuration: Configuration): number {
  const goal = totalBytes(inputs) / (configuration.count("mapreduce.job.maps", 1) || 1);
  const least = configuration.count("mapreduce.input.fileinputformat.split.minsize", 1);
  return Math.max(1, least, Math.min(Math.floor(goal), BLOCK_BYTES));
}

function* cutBySize(input: Input, splitBytes: number, delimiter = "\n"): Generator<Split> {
  if (input.access === "stream") return yield { input, start: 0, end: Infinity };
  // The record after a delimiter that lies across a boundary belongs to the earlier split.
  const reach = Buffer.byteLength(delimiter) - 1;
  let start = 0;
  for (let boundary = 0; (input.bytes - boundary) / splitBytes > SLOP; boundary += splitBytes) {
    const end = Math.min(boundary + splitBytes + reach, input.bytes);
    yield { input, start, end };
    start = end;
  }
  yield { input, start, end: input.bytes };
}

/** Where every `lines`-th line begins. */
function lineStarts(fd: number, size: number, lines: number): number[] {
  const starts: number[] = [];
  const block = Buffer.allocUnsafe(MIB);
  for (let position = 0, line = 0, before = LF; position < size && starts.length <= MAX_TASKS; position += MIB) {
    const length = readFully(fd, block.subarray(0, size - position), position);
    for (let at = 0; at < length; before = block[at++]) {
      const isStart = before === LF || (before === CR && block[at] !== LF);
      if (isStart && line++ % lines === 0) starts.push(position + at);
    }
  }
  return starts;
}

function cutByLines(input: Input, lines: number): Cut[] {
  if (input.access === "stream")
    throw new UsageError(`NLineInputFormat can't cut ${input.name}\nUnpack it to UTF-8 text first.`);
  const starts = explained(InputError, `can't read ${input.name}`, () =>
    withFile(input.path, "r", (fd) => lineStarts(fd, input.bytes, lines)),
  );
  // A split owns the line that begins at its end, so each ends a byte early.
  return starts.map((start, index) => ({
    splits: [
      {
        input,
        start: Math.max(0, start - 1),
        end: index + 1 < starts.length ? starts[index + 1] - 1 : input.bytes,
      },
    ],
    knownStart: start || undefined,
  }));
}

export function lengthOf({ input, start, end }: Split): number {
  return Math.min(end, input.bytes) - start;
}

/** Gathers neighbouring splits until a task has `mostBytes` or more. */
function* combined(inputs: Input[], mostBytes: number, delimiter: string | undefined): Generator<Cut> {
  let [splits, bytes]: [Split[], number] = [[], 0];
  for (const input of inputs) {
    for (const split of cutBySize(input, mostBytes, delimiter)) {
      splits.push(split);
      if ((bytes += lengthOf(split)) < mostBytes) continue;
      yield { splits };
      [splits, bytes] = [[], 0];
    }
  }
  if (splits.length > 0) yield { splits };
}

export function recordDelimiterOf(format: InputFormat, configuration: Configuration): string | undefined {
  const applies = format === "TextInputFormat" || format === "CombineTextInputFormat";
  return applies ? configuration.text("textinputformat.record.delimiter") : undefined;
}

function* cutsOf(
  inputs: Input[],
  format: InputFormat,
  configuration: Configuration,
  ownBytes?: number,
): Generator<Cut> {
  const delimiter = recordDelimiterOf(format, configuration);
  if (format === "CombineTextInputFormat") {
    const mostBytes = ownBytes ?? configuration.count("mapreduce.input.fileinputformat.split.maxsize", 0);
    yield* combined(inputs, mostBytes || Infinity, delimiter);
  } else if (format === "NLineInputFormat") {
    const lines = configuration.count("mapreduce.input.lineinputformat.linespermap", 1, 1);
    for (const input of inputs) yield* cutByLines(input, lines);
  } else {
    const splitBytes = ownBytes ?? splitBytesOf(inputs, configuration);
    for (const input of inputs) for (const split of cutBySize(input, splitBytes, delimiter)) yield { splits: [split] };
  }
}

/** The tasks stay in input order, but are numbered from the longest down. `ownBytes` is the value of `--split-size`. */
export function planTasks(
  inputs: Input[],
  format: InputFormat,
  configuration: Configuration,
  ownBytes?: number,
): FixedTask[] {
  const tasks: FixedTask[] = [];
  for (const cut of cutsOf(inputs, format, configuration, ownBytes)) {
    if (tasks.push({ ...cut, number: 0 }) > MAX_TASKS)
      throw new LimitError(
        `a streaming job can have ${MAX_TASKS} map tasks at most\nUse larger splits, or CombineTextInputFormat for many small files.`,
      );
  }
  const lengths = new Map(tasks.map((task) => [task, task.splits.reduce((sum, split) => sum + lengthOf(split), 0)]));
  tasks.toSorted((a, b) => lengths.get(b)! - lengths.get(a)!).forEach((task, number) => (task.number = number));
  return tasks;
}
