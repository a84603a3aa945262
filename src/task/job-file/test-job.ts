// Runs a job on records in memory, in the calling thread, so that a unit test or a debugger can follow it.
import { BadRecordError } from "../../core/errors.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { compareItems, readKey } from "../../encoding/keys.ts";
import { readValue, writeValue } from "../../encoding/values.ts";
import { aggregatorsOf, checkedSteps } from "../../job/check.ts";
import type { Context, Definition, Emit } from "../../job/types.ts";
import { Aggregation, isMissing, type SpreadValues } from "./aggregation.ts";
import { createContext } from "./job-context.ts";
import { KeyLayout } from "./key-layout.ts";
import { GroupValues } from "./values.ts";

export interface TestOptions {
  params?: Record<string, string>;
  /** What `context.file` says. */
  file?: string;
  /** Filled with the job's counters, and with the pairs of its named outputs. */
  counters?: Record<string, number>;
  outputs?: Record<string, [unknown, unknown][]>;
}

type Pair = [unknown, unknown];

/** Encoded, so that a test sees the order and the copies that a real shuffle gives. */
interface Shuffled {
  key: Buffer;
  value: Buffer;
}

function encoded(write: (out: Cursor) => void): Buffer {
  const out = new Cursor();
  write(out);
  return Buffer.from(out.bytes.subarray(0, out.at));
}

const keyOf = ({ key }: Shuffled, groupBy?: number) => readKey(new Cursor(key), 0, key.length, groupBy);
const valueOf = ({ value }: Shuffled) => readValue(new Cursor(value), 0, value.length);
const copyOf = (value: unknown) => valueOf({ key: Buffer.alloc(0), value: encoded((out) => writeValue(out, value)) });
const collectorOf =
  (pairs: Pair[]): Emit =>
  (key, value) =>
    void pairs.push([copyOf(key), copyOf(value)]);

function grouped(pairs: Shuffled[], layout?: KeyLayout): Shuffled[][] {
  const prefixOf = ({ key }: Shuffled) => key.subarray(0, layout?.groupEnd(key, 0, key.length));
  const groups: Shuffled[][] = [];
  for (const pair of pairs.sort((a, b) => Buffer.compare(a.key, b.key))) {
    const group = groups.at(-1);
    if (group && prefixOf(group[0]).equals(prefixOf(pair))) group.push(pair);
    else groups.push([pair]);
  }
  return groups;
}

function valuesOf(group: Shuffled[]): GroupValues {
  let index = -1;
  return new GroupValues({
    nextPair: () => ++index < group.length,
    key: () => keyOf(group[Math.max(0, index)]),
    value: () => valueOf(group[index]),
  });
}

/** Folds two halves and merges them, so that a test exercises `merge` too. */
function aggregate(aggregation: Aggregation, values: unknown[]): unknown {
  const [states, later] = [aggregation.init(), aggregation.init()];
  values.forEach((value, index) => aggregation.add(index < values.length / 2 ? states : later, value));
  if (values.length > 1) aggregation.merge(states, copyOf(later) as unknown[]);
  const sorted = aggregation.spreads ? values.filter((value) => !isMissing(value)).sort(compareItems) : [];
  let index = -1;
  const spread: SpreadValues = {
    count: 1,
    get isNew() {
      return index === 0 || compareItems(sorted[index - 1], sorted[index]) !== 0;
    },
    next: () => ++index < sorted.length,
    value: () => sorted[index],
  };
  return aggregation.result(states, spread);
}

function contextFor(
  phase: Context["phase"],
  partition: number,
  options: TestOptions,
  recordNumber?: () => number,
): Context {
  const { params = {}, file = "", counters = {}, outputs = {} } = options;
  const reject = (reason: string) => {
    throw new BadRecordError(`record ${recordNumber!() + 1}: ${reason}`);
  };
  return createContext({
    phase,
    params,
    partition,
    record: recordNumber && { file: () => file, offset: recordNumber, reject },
    count: (name, amount) => (counters[name] = (Object.hasOwn(counters, name) ? counters[name] : 0) + amount),
    openOutput: (name) => collectorOf((outputs[name] = Object.hasOwn(outputs, name) ? outputs[name] : [])),
  });
}

async function runStep(job: Definition, records: unknown[], options: TestOptions): Promise<Pair[]> {
  const aggregators = aggregatorsOf(job);
  const aggregation = aggregators && new Aggregation(aggregators);
  const layout = new KeyLayout(job, aggregation?.spreads ?? false);
  const reducers = job.partition || job.reducers === 0 ? (job.reducers ?? 1) : 1;
  const parts = Array.from({ length: reducers }, (): Shuffled[] => []);
  const result: Pair[] = [];
  const emitResult = collectorOf(result);
  const shuffled = (key: unknown, value: unknown) => ({
    key: encoded((out) => layout.write(out, key)),
    value: encoded((out) => writeValue(out, value)),
  });
  const emitMapped: Emit = (key, value) => {
    if (reducers === 0) return emitResult(key, value);
    aggregation?.check(value);
    parts[reducers > 1 ? layout.chosenPartition(key, value, reducers) : 0].push(shuffled(key, value));
  };

  let index = 0;
  const mapContext = contextFor("map", 0, options, () => index);
  await job.setup?.(mapContext);
  for (; index < records.length; index++) await job.map(records[index], emitMapped, mapContext);
  await job.cleanup?.(emitMapped, mapContext);

  for (const [partition, mapped] of parts.entries()) {
    const pairs = job.combine ? [] : mapped;
    for (const group of job.combine ? grouped(mapped) : []) {
      await job.combine!(keyOf(group[0]), valuesOf(group), (key, value) => void pairs.push(shuffled(key, value)));
    }
    const context = contextFor("reduce", partition, options);
    await job.setup?.(context);
    for (const group of grouped(pairs, layout)) {
      const key = keyOf(group[0], job.groupBy);
      if (aggregation) emitResult(key, aggregate(aggregation, group.map(valueOf)));
      else if (typeof job.reduce === "function") await job.reduce(key, valuesOf(group), emitResult, context);
      else for (const pair of group) emitResult(keyOf(pair), valueOf(pair));
    }
    await job.cleanup?.(emitResult, context);
  }
  return result;
}

export async function runInMemory(job: unknown, records: Iterable<unknown>, options: TestOptions): Promise<Pair[]> {
  let result = [...records];
  for (const step of checkedSteps(job, "the job")) result = await runStep(step, result, options);
  return result as Pair[];
}
