import type { FormatName } from "../formats/registry.ts";
import type { Fields, Job, JobParts, KeyOf, RecordOf, Reduce, Rounds, Suited, Unannotated, ValueOf } from "./types.ts";

/** Always `Wanted`. The other two branches are there for the compiler to infer from. */
type Reducer<A, R, Wanted> = [A] extends [unknown] ? Wanted : A | R;

/**
 * Declares a job. The record's type follows from `format` and `fields`. To type keys and values throughout,
 * annotate one parameter: `map(line, emit: Emit<string, number>)`.
 *
 * `reduce` is a function, an aggregator, or an object or array of aggregators. Left out, every pair is written, sorted.
 */
export function defineJob<
  F extends FormatName = "lines",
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
>(
  job: JobParts<In, K, V, F, S, G> & {
    regex?: Pattern;
    logFormat?: Pattern;
    reduce?: Reducer<A, R, NoInfer<Suited<A, V, Reduce<K, V, G>>>>;
  },
): Job<In, NoInfer<KeyOf<R, K, G>>, NoInfer<ValueOf<R, V>>> {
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
export function chain(...steps: Job[]): Job {
  return { steps } satisfies Chain as unknown as Job;
}

/** For a chain: runs a step again and again, each round on the pairs of the round before. The step may be a chain. */
export function iterate<In, K, V>(step: Job<In, K, V>, rounds: Rounds): Job<In, K, V> {
  return { steps: [step], rounds } satisfies Iteration as unknown as Job;
}
