// The types that a job file sees. `any` is the default where nothing says more, so that a job needs no annotations.
import type { Aggregator, Vector } from "./aggregators.ts";
import type { JobFormatName, JobFormatOptions } from "./formats.ts";
import type { Fields } from "./records.ts";
import type { Resolved } from "./results.ts";

/** Strings sort by their UTF-8 bytes, numbers and bigints by value, arrays item by item. */
export type Key = string | number | bigint | boolean | null | Date | Uint8Array | readonly Key[];

/** `emit(key)` alone writes only the key. */
export interface Emit<K = any, V = any> {
  (key: K, ...value: undefined extends V ? [value?: V] : [value: V]): void;
}

/** A key's values in input order. They are streamed from disk, so they can be read only once. */
export interface Values<V = any, K = any> extends IterableIterator<V> {
  /** The whole key of the value that was read last. With `groupBy` it changes along the way. */
  readonly key: K;
}

/** A job's own counters, by name. One that nothing has been added to reads as 0. */
export type JobCounters = Readonly<Record<string, number>>;

/** Gets the counters of one round, and says whether that round was the last. */
export type Until = (counters: JobCounters) => unknown;

export interface Rounds {
  max: number;
  until?: Until;
}

export interface Context {
  readonly phase: "map" | "reduce";
  /** From `-D name=value`. */
  readonly params: Readonly<Record<string, string>>;
  /** From `--data FILE.json`, or the option `data`. Each thread has a copy, which it should not change. */
  readonly data: any;
  /** The job's own counters, as all steps before this one have left them. */
  readonly counters: JobCounters;
  /** What the step just before this one has counted by itself. In `iterate`, each round is a further step. */
  readonly previousCounters: JobCounters;
  /** In the map phase: the input, and the byte offset of the record in it. */
  readonly file: string;
  readonly offset: number;
  /** In the reduce phase: the number of the part. */
  readonly partition: number;
  /** Adds to one of the job's counters. */
  count(name: string, amount?: number): void;
  /** In `map`: calls the record bad. That stops the job, unless bad records are being left out. */
  reject(reason: string): void;
  /** A further output, in files `name-m-00000` or `name-r-NNNNN`. The name has ASCII letters and digits only. */
  output(name: string): { emit: Emit };
}

type FirstItems<K, N, Items extends unknown[] = []> = Items["length"] extends N
  ? Items
  : K extends readonly [infer Item, ...infer Rest]
    ? FirstItems<Rest, N, [...Items, Item]>
    : K;

/** What `reduce` gets as its key. */
export type GroupKey<K, G> = 0 extends 1 & K
  ? any
  : G extends 1
    ? (K & readonly unknown[])[0]
    : G extends number
      ? FirstItems<K, G>
      : K;

/** How an input is read. */
export interface Reading<F = JobFormatName, S = Fields | undefined> extends Omit<JobFormatOptions, "format"> {
  format?: F;
  /** Types the record, which then has only these fields. */
  fields?: S;
}

export type MapFunction<In, K, V> = (record: In, emit: Emit<K, V>, context: Context) => unknown;
export type Combine<K, V> = (key: K, values: Values<V, K>, emit: Emit<K, V>) => unknown;
export type Partition<K, V> = (key: K, value: V, reducers: number) => number;

/** All of a job but its inputs, `map` and `reduce`. */
export interface JobParts<K, V, G = number | undefined> {
  /** Runs any number of times on a key's values before the shuffle, in input order. */
  combine?: NoInfer<Combine<K, V>> | Aggregators<never>;
  /**
   * A function runs on each emit, and returns a part from 0 to `reducers - 1`. "range" makes parts of similar size that
   * are in order end to end.
   */
  partition?: NoInfer<Partition<K, Assumed<V>>> | "range";
  /** Names the columns of the output, and makes an object's members cells. */
  columns?: readonly string[];
  /** The number of parts. 0 is a job with no shuffle: what `map` emits is the output. */
  reducers?: number;
  /** Tuple keys are sorted whole, but partitioned and grouped by so many of their first items. */
  groupBy?: G;
  /** The direction of each item of the key. */
  order?: readonly ("asc" | "desc")[];
  /** Nothing that the job keeps between keys or records affects its result, so threads may share any of the work. */
  stateless?: boolean;
  /** Before and after each task, map and reduce. */
  setup?(context: Context): unknown;
  cleanup?(emit: Emit, context: Context): unknown;
}

export type Reduce<K, V, G> = (key: GroupKey<K, G>, values: Values<V, K>, emit: Emit, context: Context) => unknown;

/** An aggregator, or an object or array of them, each of which sees every value. */
export type Aggregators<V> =
  | Aggregator<V, unknown>
  | readonly Aggregator<V, unknown>[]
  | { readonly [name: string]: Aggregator<V, unknown> };

/** The values that an aggregator takes, or that several all do. */
type Accepted<A> = [A] extends [Aggregator<infer V, unknown>]
  ? V
  : [A] extends [readonly Aggregator<infer V, unknown>[]]
    ? V
    : [A] extends [Record<string, Aggregator<infer V, unknown>>]
      ? V
      : unknown;

/** The value type of a job whose `emit` has no annotation. Bigints or missing values for `sum` need one. */
export type Unannotated<A, V = Accepted<A>> = {} extends V
  ? any
  : string extends V
    ? V
    : number | Vector extends V
      ? number | Vector
      : number extends V
        ? number
        : V;

/** The compiler can't see which of the two an `emit` with no annotation is given, so what follows assumes numbers. */
export type Assumed<V> = 0 extends 1 & V ? V : [V, number | Vector] extends [number | Vector, V] ? number : V;

/** What `reduce` must be, given what it is. A text takes its place to make the compiler's message plain. */
export type Suited<A, V, ReduceFunction> = [A] extends [Aggregators<never>]
  ? [V] extends [Accepted<A>]
    ? A
    : "an aggregator that takes the values which map emits"
  : ReduceFunction | Aggregator<never, unknown>;

type ResultOf<A, V> =
  A extends Aggregator<never, infer Result>
    ? Resolved<Result, V>
    : { -readonly [Name in keyof A]: ResultOf<A[Name], V> };

/** The type of `emit` in a `reduce` function, as a pair. */
type Emitted<R> = R extends (key: any, values: any, emit: Emit<infer K, infer V>, context: any) => unknown
  ? [unknown extends K ? any : K, unknown extends V ? any : V]
  : [any, any];

/** The keys and values that a job with this `reduce` gives. */
export type KeyOf<R, K, G> = R extends undefined ? K : R extends Function ? Emitted<R>[0] : GroupKey<K, G>;
export type ValueOf<R, V> = R extends undefined ? V : R extends Function ? Emitted<R>[1] : ResultOf<R, Assumed<V>>;

declare const types: unique symbol;

/** Takes records of type `In`, and gives pairs of `K` and `V`. */
export interface Job<In = any, K = any, V = any> {
  readonly [types]: (record: In) => [K, V];
}

/** Stands for the record of a job with named inputs. `Records` has that of each. */
export interface Named<Records> {
  readonly [types]: Records;
}

/** Records, or those of each of several files. */
type InFiles<In> = Iterable<In> | { readonly [file: string]: Iterable<In> };

/** What `testJob` takes. */
export type TestRecords<In> = 0 extends 1 & In
  ? InFiles<any> | Record<string, InFiles<any>>
  : [In] extends [Named<infer Records>]
    ? { readonly [Name in keyof Records]: InFiles<Records[Name]> }
    : InFiles<In>;

/** A job as the engine sees it. With `inputs`, only they have a `map`: see `mappersOf`. */
export interface Definition extends Reading, JobParts<any, any> {
  map: MapFunction<any, any, any>;
  inputs?: Record<string, Reading & Pick<Definition, "map">>;
  reduce?: Reduce<any, any, undefined> | Aggregators<any>;
}
