// Writes the job that a spec describes. The engine and the model run this same code, each with its own aggregators.
import type * as mapfold from "mapfold";
import type { Context, Emit, Values } from "mapfold";
import type { AggregatorName, Format, JobSpec, Point, StepSpec } from "./spec.ts";

type Api = typeof mapfold;
/** Called whenever the job's code is. */
export type Visit = (point: Point) => void;

const MODULUS = 1_000_003;

/** JSON that also tells apart what plain JSON does not. */
export function show(item: unknown): string {
  if (item instanceof Uint8Array) return `<${[...item]}>`;
  if (item instanceof Date) return `@${item.getTime()}`;
  if (Array.isArray(item)) return `[${item.map(show)}]`;
  if (typeof item === "object" && item) return `{${Object.entries(item).map(show)}}`;
  return typeof item === "string" ? JSON.stringify(item) : `${item}${typeof item === "bigint" ? "n" : ""}`;
}

const digestOf = (item: unknown) => [...show(item)].reduce((hash, c) => (hash * 33 + c.codePointAt(0)!) % MODULUS, 7);

/** A digest of a sequence: joining two is associative, and notices any change of order. */
type Trace = [hash: number, scale: number];
const joined = (a: Trace, b: Trace): Trace => [(a[0] * b[1] + b[0]) % MODULUS, (a[1] * b[1]) % MODULUS];
const traceOf = (value: any): Trace => value?.trace ?? [digestOf(value), 31];
const traceOfAll = (values: Iterable<unknown>) => Array.from(values, traceOf).reduce(joined);

function aggregatorNamed(name: AggregatorName, api: Api, visit: Visit): unknown {
  if (name === "median" || name === "p99") return api.percentile(name === "median" ? 50 : 99);
  if (name === "top3") return api.top(3);
  if (name !== "own") return api[name];
  return api.aggregator({
    init: (): Trace => [0, 1],
    add: (trace, value) => (visit("combine"), joined(trace, traceOf(value))),
    merge: joined,
    result: (trace) => (visit("reduce"), trace[0]),
  });
}

/** Parts that differ, and that every aggregator of the whole value can take. */
const PARTS = [
  (value: unknown) => (digestOf(value) % 3 === 0 ? null : value),
  (value: unknown) => value,
  (value: unknown) => digestOf(value) / 10,
  (value: unknown) => (digestOf(value) % 2 === 0 ? undefined : digestOf(value)),
];

function reduceOf(step: StepSpec, spec: JobSpec, api: Api, visit: Visit) {
  const { reduce } = step;
  if (reduce === undefined) return { combine: step.combiner && api[step.combiner] };
  if (Array.isArray(reduce)) {
    const members = reduce.map((name, index) => {
      const whole = aggregatorNamed(name, api, visit) as typeof api.first;
      return [name, step.takesParts ? whole.of(PARTS[index]) : whole];
    });
    return { reduce: Object.fromEntries(members) };
  }
  if (reduce !== "list" && reduce !== "head" && reduce !== "number")
    return { reduce: aggregatorNamed(reduce, api, visit) };
  let groups = 0;
  const read = (values: Values) => {
    if (step.combine) return traceOfAll(values);
    if (reduce === "head") return values.next().value;
    return Array.from(values, (value) => [show(values.key), value]);
  };
  const combine = (key: unknown, values: Values, emit: Emit) => {
    visit("combine");
    emit(key, { trace: traceOfAll(values) });
  };
  return {
    combine: step.combine ? combine : step.combiner && api[step.combiner],
    stateless: step.stateless && reduce !== "number",
    reduce: timed(step, (key: unknown, values: Values, emit: Emit, context: Context) => {
      visit("reduce");
      emit(key, read(values));
      if (reduce === "number") groups++;
      context.count("groups");
      if (spec.hasNamedOutputs && step === spec.steps.at(-1)) context.output("groups").emit(key);
    }),
    ...(reduce === "number" && {
      setup() {
        visit("setup");
        groups = 0;
      },
      cleanup: timed(step, (emit: Emit, context: Context) => {
        visit("cleanup");
        if (context.phase === "reduce") emit(`groups in part ${context.partition}`, groups);
      }),
    }),
  };
}

function timed<A extends unknown[]>(step: StepSpec, action: (...args: A) => void) {
  return step.isAsync ? (...args: A) => Promise.resolve().then(() => action(...args)) : action;
}

/** `shift` makes the values of each named input differ. */
function firstMap(spec: JobSpec, format: Format, shift: number) {
  return (record: any, emit: Emit, context: Context) => {
    const [key, value, times] =
      format === "lines" ? record.split(" ").map(Number) : [record.key, record.value, record.times];
    if (!(times >= 0)) return context.reject("no times");
    context.count(`times ${Math.min(times, 3)}`);
    context.count("offsets", context.offset);
    if (spec.hasNamedOutputs && key % 3 === 0) context.output(`keys${key % 2}`).emit(key, context.offset);
    for (let turn = 0; turn < times; turn++)
      emit(spec.keys[(key + turn) % spec.keys.length], spec.values[(value + turn + shift) % spec.values.length]);
  };
}

function laterMap(pair: unknown, emit: Emit, { counters, previousCounters, count }: Context) {
  const digest = digestOf([pair, counters.groups ?? 0, previousCounters.tenths ?? 0]);
  count("digests", digest);
  count("tenths", digest / 10);
  emit(`k${digest % 7}`, digest);
}

function readingOf(spec: JobSpec, mapWith: (map: typeof laterMap) => unknown) {
  const reading = (format: Format, shift = 0) => ({
    format,
    fields: format === "lines" ? undefined : { key: "number", value: "number", times: "number" },
    map: mapWith(firstMap(spec, format, shift)),
  });
  if (!spec.inputFormats) return reading(spec.format);
  return {
    inputs: Object.fromEntries(spec.inputFormats.map((format, index) => [`in${index}`, reading(format, index)])),
  };
}

export function buildSteps(spec: JobSpec, api: Api, visit: Visit = () => {}): any[] {
  return spec.steps.map((step, index) => {
    const { reducers, groupBy, order, partition, rounds } = step;
    const mapWith = (map: typeof laterMap) =>
      timed(step, (record: unknown, emit: Emit, context: Context) => {
        visit("map");
        map(record, emit, context);
      });
    const job: any = {
      ...(index === 0 ? readingOf(spec, mapWith) : { map: mapWith(laterMap) }),
      reducers,
      groupBy,
      order,
      partition:
        partition &&
        ((key: unknown, value: unknown, parts: number) => digestOf(partition === "key" ? key : value) % parts),
      setup: timed(step, () => visit("setup")),
      // A cleanup keeps a part from being cut into ranges.
      cleanup: step.stateless ? undefined : () => visit("cleanup"),
      ...reduceOf(step, spec, api, visit),
    };
    if (!rounds) return job;
    const { max, untilMultipleOf: divisor } = rounds;
    return api.iterate(job, { max, until: divisor ? ({ digests = 0 }) => digests % divisor === 0 : undefined });
  });
}
