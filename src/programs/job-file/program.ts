// Runs one step of a job file as a program.
import { learnShapes } from "../../encoding/dictionary.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import type { ReduceTask } from "../../engine/task/task.ts";
import { areIntermediate } from "../../formats/spec.ts";
import { WholeFileReader } from "../../input/whole-files.ts";
import { aggregatorsOf } from "../../job/aggregated.ts";
import type { Definition, Reduce } from "../../job/types.ts";
import { takesKeyBytes } from "../../output/pair-writer.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { Aggregation } from "./aggregation.ts";
import { CombinedPairs } from "./combined-pairs.ts";
import { Emitter } from "./emitter.ts";
import { Groups } from "./groups.ts";
import { type ContextHost, type Given, noRecordToReject } from "./job-context.ts";
import { jobError } from "./job-error.ts";
import { JobScope } from "./job-scope.ts";
import { KeyLayout, showKey } from "./key-layout.ts";
import { copyGroup, groupPacker } from "./plain-rows.ts";
import type { Use } from "./record-use.ts";
import { type Choosing, openRecords } from "./records.ts";
import { GroupValues } from "./values.ts";

export interface JobFileSpec {
  /** What to call the job in messages. The module that exports it is the file `module`, and its data the file `data`. */
  name: string;
  step: number;
  params: Record<string, string>;
  /** For the step that reads the input: which of the named ones, and how its records are chosen. */
  input?: string;
  choosing?: Choosing;
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** Runs some of the job's code, and blames the job for what it throws. */
async function asJob(action: () => unknown, where = () => ""): Promise<void> {
  try {
    await action();
  } catch (error) {
    throw jobError(error, where());
  }
}

export class JobProgram implements Program {
  readonly #job: Definition;
  readonly #choosing: Choosing | undefined;
  readonly #use: Use | undefined;
  readonly #given: Given;
  readonly #aggregation: Aggregation | undefined;
  readonly #layout: KeyLayout;

  constructor(job: Definition, given: Given, choosing: Choosing | undefined, use: Use | undefined) {
    this.#job = job;
    this.#use = use;
    this.#choosing = choosing;
    this.#given = given;
    const aggregators = aggregatorsOf(job);
    this.#aggregation = aggregators && new Aggregation(aggregators);
    this.#layout = new KeyLayout(job, this.#aggregation?.spreads ?? false);
  }

  groupBytes(key: Buffer): number {
    return this.#layout.groupEnd(key, 0, key.length);
  }

  createMapper(task: MapContext): Mapper {
    const job = this.#job;
    const [reader, makeRecords] = openRecords(task, job, this.#choosing, this.#use);
    const { rows } = reader;
    const { heartbeat } = task;
    const readsInput = !areIntermediate(task.task.step.formats);
    const record: ContextHost["record"] = {
      file() {
        reader.log?.traits.add("name");
        return rows.file;
      },
      offset: () =>
        reader instanceof WholeFileReader
          ? 0
          : mapper.currentRow < 0
            ? reader.position
            : rows.offsetOf(mapper.currentRow),
      reject(reason) {
        if (mapper.currentRow < 0) throw noRecordToReject();
        rows.reject(mapper.currentRow, reason);
      },
    };
    const scope = new JobScope(task, this.#given, readsInput ? record : undefined);
    const { context, guard } = scope;
    const emitter = task.partitions > 0 ? new Emitter(task, job, this.#layout, this.#aggregation) : undefined;
    const emit = emitter ? guard.guarded(emitter) : scope.emitToOutput();

    /** Stays synchronous for as long as `map` does. */
    const mapFrom = (records: unknown[], first: number): PromiseLike<unknown> | undefined => {
      for (let row = first; row < records.length; row++) {
        mapper.currentRow = row;
        heartbeat.beat();
        const returned = job.map(records[row], emit, context);
        if (returned === undefined) continue;
        if (isThenable(returned)) return returned;
        guard.mapReturned(returned);
      }
      mapper.currentRow = -1;
      return undefined;
    };
    const mapper = {
      reader,
      currentRow: -1,
      start: () => asJob(() => job.setup?.(context)),
      async map() {
        const records = makeRecords();
        try {
          for (let pending = mapFrom(records, 0); pending; pending = mapFrom(records, mapper.currentRow + 1))
            guard.mapReturned(await pending);
        } catch (error) {
          if (emitter?.isCombining) mapper.currentRow = -1;
          throw jobError(error, readsInput ? "" : `in map, at the pair ${showKey(records[mapper.currentRow])}: `);
        }
      },
      finish: () =>
        asJob(async () => {
          await job.cleanup?.(emit, context);
          await scope.end();
          task.soughtMembers = this.#aggregation?.parts.soughtMembers;
          if (emitter) emitter.finish();
          else task.counters.mapOutputRecords = task.output().rowCount;
        }),
    };
    return mapper;
  }

  async reduce(pairs: Pairs, task: TaskContext<ReduceTask>): Promise<void> {
    const job = this.#job;
    const aggregation = this.#aggregation;
    const reduce = typeof job.reduce === "function" ? (job.reduce as Reduce<unknown, unknown, undefined>) : undefined;
    const scope = new JobScope(task, this.#given);
    const emit = scope.emitToOutput();
    const groups = new Groups(pairs, this.#layout, task.heartbeat);
    const row = task.output();
    const showsNoKeys = !reduce && !aggregation?.hasCustom && !task.task.step.columns;
    const pack = showsNoKeys && !this.#layout.hasGroups ? groupPacker(pairs, aggregation, row) : undefined;
    let key: unknown;
    learnShapes(task.task.dictionary ?? []);

    await asJob(() => job.setup?.(scope.context));
    await asJob(
      async () => {
        while (groups.nextGroup()) {
          task.counters.reduceInputGroups += 1 + (pack && groups.mayBePacked ? groups.skipGroups(pack) : 0);
          if (showsNoKeys && groups.hasPlainKey && takesKeyBytes(row)) {
            copyGroup(groups, aggregation, row);
            continue;
          }
          key = groups.key(job.groupBy);
          if (aggregation && !aggregation.isCombiner) {
            emit(key, groups.aggregate(aggregation));
            continue;
          }
          const group = aggregation ? new CombinedPairs(groups, aggregation) : groups;
          if (reduce) {
            const values = new GroupValues(group);
            const returned = reduce.call(job, key, values, emit, scope.context);
            if (returned !== undefined)
              scope.guard.reduceReturned(isThenable(returned) ? await returned : returned, reduce);
            values.close();
          } else while (group.nextPair()) emit(job.groupBy ? group.key() : key, group.value());
        }
      },
      () => `in reduce, at the key ${showKey(key)}: `,
    );
    await asJob(async () => {
      await job.cleanup?.(emit, scope.context);
      await scope.end();
    });
  }
}
