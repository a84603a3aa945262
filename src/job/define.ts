import type { FormatName } from "../core/format-options.ts";
import type {
  Accepted,
  Aggregators,
  Fields,
  GroupKey,
  Job,
  JobParts,
  RecordOf,
  Reduce,
  ResultOf,
  Unannotated,
} from "./types.ts";

type Count = number | undefined;
type Named = Fields | undefined;

/**
 * Declares a job. The record's type follows from `format` and `fields`. To type keys and values throughout,
 * annotate one parameter: `map(line, emit: Emit<string, number>)`.
 *
 * `reduce` is a function, an aggregator, or an object of aggregators. Left out, every pair is written, sorted.
 */
export function defineJob<
  F extends FormatName = "lines",
  const S extends Named = undefined,
  In = RecordOf<F, S>,
  K = any,
  V = any,
  const G extends Count = undefined,
>(job: JobParts<In, K, V, F, S, G> & { reduce?: undefined }): Job<In, NoInfer<K>, NoInfer<V>>;
export function defineJob<
  F extends FormatName = "lines",
  const S extends Named = undefined,
  In = RecordOf<F, S>,
  K = any,
  V = any,
  const G extends Count = undefined,
  OutK = any,
  OutV = any,
>(
  job: JobParts<In, K, V, F, S, G> & { reduce: Reduce<NoInfer<K>, NoInfer<V>, NoInfer<G>, OutK, OutV> },
): Job<In, NoInfer<OutK>, NoInfer<OutV>>;
export function defineJob<
  A extends Aggregators<never>,
  F extends FormatName = "lines",
  const S extends Named = undefined,
  In = RecordOf<F, S>,
  K = any,
  V extends Accepted<A> = Unannotated<A>,
  const G extends Count = undefined,
>(job: JobParts<In, K, V, F, S, G> & { reduce: A }): Job<In, NoInfer<GroupKey<K, G>>, NoInfer<ResultOf<A, V>>>;
export function defineJob(job: object): Job {
  return job as Job;
}

/** The steps of a chain, as the engine finds them. */
export interface Chain {
  steps: unknown[];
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
