import type { JobFormatName } from "./formats.ts";
import type { Fields, RecordOf, RecordOfInput } from "./records.ts";
import type { Job, JobParts, KeyOf, MapFunction, Named, Reading, Reduce, Rounds } from "./types.ts";
import type { Suited, Unannotated, ValueOf } from "./types.ts";

/** Always `Wanted`. The other two branches are there for the compiler to infer from. */
type Reducer<A, R, Wanted> = [A] extends [unknown] ? Wanted : A | R;

/**
 * The compiler infers `I` from the inputs' formats and fields, and only then types each `map`. An annotation on the
 * first one's `emit` gives `K` and `V` for all.
 */
type NamedInputs<I, K, V> = {
  [Name in keyof I]: {
    [Option in keyof I[Name]]: Option extends keyof Reading
      ? I[Name][Option] & Reading[Option]
      : Option extends "map"
        ? I[Name][Option]
        : never;
  } & {
    map: MapFunction<NoInfer<RecordOfInput<I[Name]>>, K, V>;
  };
};

/** A job has either a `map` or named inputs. */
type Mapping<I> = [keyof I] extends [never] ? { map: unknown } : { map?: undefined };

type RecordFor<In, I> = [keyof I] extends [never] ? In : Named<{ -readonly [Name in keyof I]: RecordOfInput<I[Name]> }>;

/** What `defineJob` returns. It has the properties that it was given, so `defineJob({ ...job, reducers: 3 })` is typed. */
export type DefinedJob<In, K, V, F, S, G, R, I> = Job<
  RecordFor<In, I>,
  NoInfer<KeyOf<R, K, G>>,
  NoInfer<ValueOf<R, V>>
> &
  Reading<F, S> &
  JobParts<K, V, G> &
  ([keyof I] extends [never] ? { map: MapFunction<In, K, V> } : { inputs: NamedInputs<I, K, V> }) & { reduce: R };

/**
 * Declares a job. The record's type follows from `format` and `fields`. To type keys and values throughout,
 * annotate one parameter: `map(line, emit: Emit<string, number>)`.
 *
 * `reduce` is a function, an aggregator, or an object or array of aggregators. Left out, every pair is written, sorted.
 */
export function defineJob<
  F extends JobFormatName = "lines",
  const S extends Fields | undefined = undefined,
  // Whether the job has `regex` or `logFormat`, which imply a format.
  Pattern extends string = never,
  In = RecordOf<[Pattern] extends [never] ? F : "regex", S>,
  // `reduce` is inferred twice: as A before `map` is checked, which finds only aggregators, and as R at the end.
  const A = undefined,
  K = any,
  V = Unannotated<A>,
  const G extends number | undefined = undefined,
  const R = undefined,
  const I = {},
>(
  job: Reading<F, S> &
    JobParts<K, V, G> & {
      regex?: Pattern;
      logFormat?: Pattern;
      map?: MapFunction<In, K, V>;
      /** Each has its own format and `map`. A key's values come in the order of the inputs. */
      inputs?: NamedInputs<I, K, V>;
      reduce?: Reducer<A, R, NoInfer<Suited<A, V, Reduce<K, V, G>>>>;
    } & NoInfer<Mapping<I>>,
): DefinedJob<In, K, V, F, S, G, R, I> {
  return job as never;
}

/** The steps of a chain, as the engine finds them. */
export interface Chain {
  steps: unknown[];
}

export interface Iteration extends Chain {
  rounds: Rounds;
}

type Next<K, V, OutK, OutV> = Job<NoInfer<[key: K, value: V]>, OutK, OutV>;

/** A job whose steps feed each other: each later `map` gets the `[key, value]` pairs of the step before. */
export function chain<In, K1, V1, K2, V2>(a: Job<In, K1, V1>, b: Next<K1, V1, K2, V2>): Job<In, K2, V2>;
export function chain<In, K1, V1, K2, V2, K3, V3>(
  a: Job<In, K1, V1>,
  b: Next<K1, V1, K2, V2>,
  c: Next<K2, V2, K3, V3>,
): Job<In, K3, V3>;
export function chain<In, K1, V1, K2, V2, K3, V3>(
  a: Job<In, K1, V1>,
  b: Next<K1, V1, K2, V2>,
  c: Next<K2, V2, K3, V3>,
  ...rest: Job<[any, any]>[]
): Job<In>;
export function chain<In, K, V>(only: Job<In, K, V>): Job<In, K, V>;
export function chain<In, Steps extends Job<[any, any]>[]>(
  first: Job<In>,
  ...steps: number extends Steps["length"] ? Steps : never
): Job<In>;
export function chain(...steps: Job[]): Job {
  return { steps } satisfies Chain as unknown as Job;
}

/** For a chain: runs a step again and again, each round on the pairs of the round before. The step may be a chain. */
export function iterate<In, K, V>(step: Job<In, K, V>, rounds: Rounds): Job<In, K, V> {
  return { steps: [step], rounds } satisfies Iteration as unknown as Job;
}
