// Runs a job on records in memory, in the calling thread, so that a unit test or a debugger can follow it.
import { BadRecordError, JobCodeError } from "../../core/errors.ts";
import { type CountersBefore, Schedule } from "../../core/schedule.ts";
import { addToCounter, type UserCounters } from "../../core/user-counters.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { compareItems, readKey } from "../../encoding/keys.ts";
import { readValue, writeValue } from "../../encoding/values.ts";
import { aggregatorsOf } from "../../job/check.ts";
import { checkedSteps, type JobStep } from "../../job/steps.ts";
import type { Context, Definition, Emit, Until } from "../../job/types.ts";
import { Aggregation, isMissing, type SpreadValues } from "./aggregation.ts";
import { callCombine, EmitGuard } from "./emit-guard.ts";
import { type ContextHost, countersForJob, createContext } from "./job-context.ts";
import { KeyLayout } from "./key-layout.ts";
import { GroupValues } from "./values.ts";

export interface TestOptions {
  params?: Record<string, string>;
  /** What `context.file` says. */
  file?: string;
  /** Filled with the job's counters, and with the pairs of its named outputs. */
  counters?: Record<string, number>;
  outputs?: Record<string, [unknown, unknown][]>;
  /** Filled with the records that the job rejects. Without it, the first of them fails the job. */
  rejects?: { record: unknown; reason: string }[];
}

type StepOptions = TestOptions & { readsInput: boolean; countersBefore: CountersBefore; ownCounters: UserCounters };
type Pair = [unknown, unknown];

const scratch = new Cursor();

/** What would arrive if the value were shuffled. */
function copyOf(value: unknown): unknown {
  scratch.at = 0;
  writeValue(scratch, value);
  return readValue(scratch, 0, scratch.at);
}

const collectorOf =
  (pairs: Pair[]): Emit =>
  (key, value) =>
    void pairs.push([copyOf(key), copyOf(value)]);

/** A part's pairs. Keys are encoded as in a real shuffle, with a character for each byte, so they sort the same. */
class Part {
  readonly #layout: KeyLayout;
  readonly #values = new Map<string, unknown[]>();

  constructor(layout: KeyLayout) {
    this.#layout = layout;
  }

  readonly add: Emit = (key, value) => {
    scratch.at = 0;
    this.#layout.write(scratch, key);
    const encoded = scratch.bytes.toString("latin1", 0, scratch.at);
    const values = this.#values.get(encoded);
    if (values) values.push(copyOf(value));
    else this.#values.set(encoded, [copyOf(value)]);
  };

  /** In order. With `byWholeKey`, `groupBy` does not count. */
  groups(byWholeKey: boolean): { key: unknown; pairs: Pair[] }[] {
    const groups = [];
    let lastPrefix: string | undefined;
    for (const encoded of [...this.#values.keys()].sort()) {
      // It has been there before, so it fits.
      const length = scratch.bytes.write(encoded, "latin1");
      const prefix = byWholeKey ? encoded : encoded.slice(0, this.#layout.groupEnd(scratch.bytes, 0, length));
      if (prefix !== lastPrefix) {
        const key = readKey(scratch, 0, length, byWholeKey ? undefined : this.#layout.groupBy);
        groups.push({ key, pairs: [] as Pair[] });
      }
      lastPrefix = prefix;
      const wholeKey = readKey(scratch, 0, length);
      for (const value of this.#values.get(encoded)!) groups.at(-1)!.pairs.push([wholeKey, value]);
    }
    return groups;
  }
}

/** Calls `reduce` or `combine` with values that can be read once, as in a real run. */
async function withValues(pairs: Pair[], call: (values: GroupValues) => unknown): Promise<unknown> {
  let index = -1;
  const values = new GroupValues({
    nextPair: () => ++index < pairs.length,
    key: () => pairs[Math.max(0, index)][0],
    value: () => pairs[index][1],
  });
  const returned = await call(values);
  values.close();
  return returned;
}

/** Folds two halves and merges them, so that a test exercises `merge` too. */
function aggregate(aggregation: Aggregation, pairs: Pair[]): unknown {
  const values = pairs.map(([, value]) => value);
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

/** Fails as a real run does if the tasks of a phase have emitted nothing by mistake. */
function checkEmits(guards: EmitGuard[]): void {
  const mistake = guards.find((guard) => guard.mistake)?.mistake;
  if (mistake && !guards.some((guard) => guard.hasEmitted)) throw new JobCodeError(mistake);
}

function contextFor(
  guard: EmitGuard,
  phase: Context["phase"],
  partition: number,
  { params = {}, outputs = {}, countersBefore, ownCounters }: StepOptions,
  record?: ContextHost["record"],
): Context {
  return createContext({
    phase,
    params,
    countersBefore,
    partition,
    record,
    count: (name, amount) => addToCounter(ownCounters, name, amount),
    openOutput: (name) =>
      guard.guarded({ emit: collectorOf((outputs[name] = Object.hasOwn(outputs, name) ? outputs[name] : [])) }),
  });
}

async function mapAll(job: Definition, records: unknown[], collect: Emit, options: StepOptions): Promise<void> {
  const guard = new EmitGuard();
  const emit = guard.guarded({ emit: collect });
  let index = 0;
  const record: ContextHost["record"] = {
    file: () => options.file ?? "",
    offset: () => index,
    reject(reason) {
      if (!options.rejects) throw new BadRecordError(`record ${index + 1}: ${reason}`);
      options.rejects.push({ record: records[index], reason });
    },
  };
  const context = contextFor(guard, "map", 0, options, options.readsInput ? record : undefined);
  await job.setup?.(context);
  for (; index < records.length; index++) {
    const returned = job.map(records[index], emit, context);
    if (returned !== undefined) guard.mapReturned(await returned);
  }
  await job.cleanup?.(emit, context);
  await guard.end();
  checkEmits([guard]);
}

async function runStep(job: Definition, records: unknown[], options: StepOptions): Promise<Pair[]> {
  const { reduce, combine } = job;
  const aggregators = aggregatorsOf(job);
  const aggregation = aggregators && new Aggregation(aggregators);
  const layout = new KeyLayout(job, aggregation?.spreads ?? false);
  const reducers = job.partition || job.reducers === 0 ? (job.reducers ?? 1) : 1;
  const parts = Array.from({ length: reducers }, () => new Part(layout));
  const result: Pair[] = [];
  const emitResult = collectorOf(result);
  const emitMapped: Emit = (key, value) => {
    aggregation?.check(value);
    parts[reducers > 1 ? layout.chosenPartition(key, value, reducers) : 0].add(key, value);
  };
  await mapAll(job, records, reducers === 0 ? emitResult : emitMapped, options);

  const guards: EmitGuard[] = [];
  for (const [partition, mapped] of parts.entries()) {
    const guard = new EmitGuard();
    const emit = guard.guarded({ emit: emitResult });
    const part = combine ? new Part(layout) : mapped;
    for (const { key, pairs } of combine ? mapped.groups(true) : []) {
      await withValues(pairs, (values) =>
        combine!.constructor === Function
          ? callCombine(job, key, values, part.add)
          : combine!.call(job, key, values, part.add),
      );
    }
    const context = contextFor(guard, "reduce", partition, options);
    await job.setup?.(context);
    for (const { key, pairs } of part.groups(false)) {
      if (aggregation) emit(key, aggregate(aggregation, pairs));
      else if (typeof reduce !== "function") for (const pair of pairs) emit(...pair);
      else
        guard.reduceReturned(await withValues(pairs, (values) => reduce.call(job, key, values, emit, context)), reduce);
    }
    await job.cleanup?.(emit, context);
    await guard.end();
    guards.push(guard);
  }
  checkEmits(guards);
  return result;
}

export async function runInMemory(job: unknown, records: Iterable<unknown>, options: TestOptions): Promise<Pair[]> {
  let result = [...records];
  const schedule = new Schedule<Until, JobStep>(checkedSteps(job, "the job"));
  for (let readsInput = true; schedule.step; readsInput = false) {
    const ownCounters: UserCounters = new Map();
    const countersBefore = schedule.counters;
    result = await runStep(schedule.step.job, result, { ...options, readsInput, countersBefore, ownCounters });
    await schedule.advance(ownCounters, (until, round) => until(countersForJob(round)));
  }
  const { counters = {} } = options;
  for (const [name, amount] of Object.entries(schedule.counters.all))
    counters[name] = (Object.hasOwn(counters, name) ? counters[name] : 0) + amount;
  return result as Pair[];
}
