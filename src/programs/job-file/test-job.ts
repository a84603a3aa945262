// Runs a job on records in memory, in the calling thread, so that a unit test or a debugger can follow it.
import { BadRecordError, JobCodeError, UsageError } from "../../core/errors.ts";
import { type CountersBefore, Schedule } from "../../core/schedule.ts";
import { addToCounter, type UserCounters } from "../../core/user-counters.ts";
import { aggregatorsOf } from "../../job/aggregated.ts";
import { checkInputNames } from "../../job/input-names.ts";
import { checkedSteps, type JobStep, mappersOf } from "../../job/steps.ts";
import type { Context, Definition, Emit, Until } from "../../job/types.ts";
import { Aggregation } from "./aggregation.ts";
import { checkedCells } from "./columns.ts";
import { callCombine, EmitGuard } from "./emit-guard.ts";
import { type ContextHost, countersForJob, createContext } from "./job-context.ts";
import { KeyLayout } from "./key-layout.ts";
import { aggregate, collectorOf, type Pair, Part, withValues } from "./test-shuffle.ts";

export interface TestOptions {
  params?: Record<string, string>;
  data?: unknown;
  /** What `context.file` says, for records that are not given by file. */
  file?: string;
  /** Filled with the job's counters, and with the pairs of its named outputs. */
  counters?: Record<string, number>;
  outputs?: Record<string, [unknown, unknown][]>;
  /** Filled with the records that the job rejects. Without it, the first of them fails the job. */
  rejects?: { record: unknown; reason: string }[];
}

type StepOptions = TestOptions & { readsInput: boolean; countersBefore: CountersBefore; ownCounters: UserCounters };

/** The records of one map task, by file. `job` has the `map` for them. */
interface TestInput {
  job: Definition;
  files: [name: string, records: unknown[]][];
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
  { params = {}, data, outputs = {}, countersBefore, ownCounters }: StepOptions,
  record?: ContextHost["record"],
): Context {
  return createContext({
    phase,
    params,
    data,
    countersBefore,
    partition,
    record,
    count: (name, amount) => addToCounter(ownCounters, name, amount),
    openOutput: (name) =>
      guard.guarded({ emit: collectorOf((outputs[name] = Object.hasOwn(outputs, name) ? outputs[name] : [])) }),
  });
}

async function mapAll({ job, files }: TestInput, collect: Emit, options: StepOptions): Promise<void> {
  const guard = new EmitGuard();
  const emit = guard.guarded({ emit: collect });
  let [file, records] = files[0] ?? ["", []];
  let index = 0;
  const record: ContextHost["record"] = {
    file: () => file,
    offset: () => index,
    reject(reason) {
      if (!options.rejects) throw new BadRecordError(`record ${index + 1}${file && ` of ${file}`}: ${reason}`);
      options.rejects.push({ record: records[index], reason });
    },
  };
  const context = contextFor(guard, "map", 0, options, options.readsInput ? record : undefined);
  await job.setup?.(context);
  for ([file, records] of files) {
    for (index = 0; index < records.length; index++) {
      const returned = job.map(records[index], emit, context);
      if (returned !== undefined) guard.mapReturned(await returned);
    }
  }
  await job.cleanup?.(emit, context);
  await guard.end();
  checkEmits([guard]);
}

async function combined(job: Definition, mapped: Part, layout: KeyLayout, aggregation?: Aggregation): Promise<Part> {
  const { combine } = job;
  if (typeof combine !== "function" && !aggregation?.isCombiner) return mapped;
  const part = new Part(layout);
  for (const { key, pairs } of mapped.groups(true)) {
    if (typeof combine !== "function") part.add(key, aggregate(aggregation!, pairs));
    else if (combine.constructor === Function)
      await withValues(pairs, (values) => callCombine(job, key, values, part.add));
    else await withValues(pairs, (values) => combine.call(job, key, values, part.add));
  }
  return part;
}

async function runStep(job: Definition, inputs: TestInput[], options: StepOptions): Promise<Pair[]> {
  const { reduce } = job;
  const aggregators = aggregatorsOf(job);
  const aggregation = aggregators && new Aggregation(aggregators);
  const layout = new KeyLayout(job, aggregation?.spreads ?? false);
  const reducers = layout.choosesParts || job.reducers === 0 ? (job.reducers ?? 1) : 1;
  const parts = Array.from({ length: reducers }, () => new Part(layout));
  const result: Pair[] = [];
  const emitResult = collectorOf(result);
  const emitMapped: Emit = (key, emitted) => {
    const value = aggregation?.parts.pick ? aggregation.parts.pick(emitted) : emitted;
    aggregation?.check(value);
    parts[reducers > 1 ? layout.chosenPartition(key, emitted, reducers) : 0].add(key, value);
  };
  for (const input of inputs) await mapAll(input, reducers === 0 ? emitResult : emitMapped, options);

  const guards: EmitGuard[] = [];
  for (const [partition, mapped] of parts.entries()) {
    const guard = new EmitGuard();
    const emit = guard.guarded({ emit: emitResult });
    const part = await combined(job, mapped, layout, aggregation);
    const context = contextFor(guard, "reduce", partition, options);
    await job.setup?.(context);
    for (const { key, pairs } of part.groups(false)) {
      if (aggregation && !aggregation.isCombiner) emit(key, aggregate(aggregation, pairs));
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

const isList = (given: unknown): given is Iterable<unknown> => Symbol.iterator in Object(given);

function filesOf(given: unknown, name: string): TestInput["files"] {
  const files = isList(given) ? [[name, given] as const] : Object.entries(given ?? { [name]: given });
  return files.map(([file, records]) => {
    if (isList(records) && (typeof records !== "string" || records === given)) return [file, [...records]];
    throw new UsageError(`testJob needs an array of records${file && ` for ${file}`}`);
  });
}

function inputsOf(job: Definition, given: unknown, { file }: TestOptions): TestInput[] {
  if (!job.inputs) return [{ job, files: filesOf(given, file ?? "") }];
  const named: Record<string, unknown> = isList(given) ? {} : Object(given);
  checkInputNames(Object.keys(job.inputs), Object.keys(named), (name) => `{ ${name}: […] }`);
  return [...mappersOf(job)].map(([name, own]) => ({ job: own, files: filesOf(named[name!], file ?? name!) }));
}

export async function runInMemory(job: unknown, records: unknown, options: TestOptions): Promise<Pair[]> {
  const steps = checkedSteps(job, "the job");
  const schedule = new Schedule<Until, JobStep>(steps);
  let result: Pair[] = [];
  for (let readsInput = true; schedule.step; readsInput = false) {
    const step = schedule.step.job;
    const inputs = inputsOf(step, readsInput ? records : result, options);
    const ownCounters: UserCounters = new Map();
    result = await runStep(step, inputs, { ...options, readsInput, countersBefore: schedule.counters, ownCounters });
    await schedule.advance(ownCounters, (until, round) => until(countersForJob(round)));
  }
  const { columns } = steps.at(-1)!.job;
  if (columns) for (const [key, value] of result) checkedCells(key, value, columns);
  const { counters = {} } = options;
  for (const [name, amount] of Object.entries(schedule.counters.all))
    counters[name] = (Object.hasOwn(counters, name) ? counters[name] : 0) + amount;
  return result;
}
