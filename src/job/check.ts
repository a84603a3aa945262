// Checks what a job file exports before any work starts, since nothing has type-checked it.
import { MAX_REDUCERS, MAX_ROUNDS } from "../core/limits.ts";
import type { Option } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";
import { FORMAT_OPTIONS, type FormatOptions } from "../formats/options.ts";
import type { AggregatorSpec } from "./aggregators.ts";
import type { Definition, Rounds } from "./types.ts";

type Rule = [expected: string, holds: (value: unknown) => boolean];

const FIELD_TYPES = ["text", "number", "bigint", "time"];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;
const isAggregator = (value: unknown) => isObject(value) && isObject(value.aggregates);
const isAllOf = (value: unknown, holds: (member: unknown) => boolean) =>
  isObject(value) && Object.keys(value).length > 0 && Object.values(value).every(holds);
const ofType = (type: string): Rule => [`a ${type}`, (value) => typeof value === type];
const wholeNumber = (least: number, most: number): Rule => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
];

const RULES: Record<Exclude<keyof Definition, keyof FormatOptions>, Rule> = {
  fields: [
    `an object whose values are ${FIELD_TYPES.map((type) => `"${type}"`).join(", ")}`,
    (value) => !Array.isArray(value) && isAllOf(value, (type) => FIELD_TYPES.includes(type as string)),
  ],
  map: ofType("function"),
  reduce: [
    "a function, an aggregator such as sum, or an object or array of aggregators",
    (value) => typeof value === "function" || isAggregator(value) || isAllOf(value, isAggregator),
  ],
  combine: ofType("function"),
  partition: ofType("function"),
  reducers: wholeNumber(0, MAX_REDUCERS),
  groupBy: wholeNumber(1, 100),
  order: [
    'an array of "asc" and "desc"',
    (value) => Array.isArray(value) && value.every((item) => item === "asc" || item === "desc"),
  ],
  stateless: ofType("boolean"),
  setup: ofType("function"),
  cleanup: ofType("function"),
};

/** A format option is checked as it is on the command line. */
function faultOfOption(option: Option, name: string, value: unknown): string | undefined {
  try {
    option.parse(value as never, name);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function faultOfProperty(name: string, value: unknown, isFirstStep: boolean): string | undefined {
  const known = Object.keys({ ...FORMAT_OPTIONS, ...RULES });
  if (!known.includes(name)) return `a job has no property "${name}".${suggestion(name, known)}`;
  if (value === undefined) return undefined;
  if (!isFirstStep && (name === "fields" || name in FORMAT_OPTIONS))
    return `only the first step reads input, so only it can have ${name}`;
  if (name in FORMAT_OPTIONS) return faultOfOption(FORMAT_OPTIONS[name as keyof FormatOptions], name, value);
  const [expected, holds] = RULES[name as keyof typeof RULES];
  if (!holds(value)) return `${name} must be ${expected}`;
  if (/Generator/.test(Object.prototype.toString.call(value)))
    return `${name} is a generator, which would never run; call emit(key, value) in place of yield`;
  return undefined;
}

export function faultOfJob(job: unknown, isFirstStep: boolean): string | undefined {
  if (!isObject(job)) return `it is ${job === null ? "null" : `a ${typeof job}`}, not what defineJob({ … }) returns`;
  for (const [name, value] of Object.entries(job)) {
    const fault = faultOfProperty(name, value, isFirstStep);
    if (fault) return fault;
  }
  if (!job.map) return "it has no map function";
  if (
    typeof job.reduce === "function" &&
    ["top", "percentile", "aggregator"].includes(job.reduce.name) &&
    job.reduce.length === 1
  ) {
    return `reduce is ${job.reduce.name} itself; call it, as in ${job.reduce.name}(…)`;
  }
  if (job.combine && isObject(job.reduce)) return "an aggregator combines by itself, so leave out combine";
  return undefined;
}

const ITERATION_RULES: Record<keyof Rounds, Rule> = {
  max: wholeNumber(1, MAX_ROUNDS),
  until: ["a function", (value) => value === undefined || typeof value === "function"],
};

export function faultOfIteration(rounds: unknown): string | undefined {
  if (!isObject(rounds)) return "iterate needs the most rounds to run, as in iterate(step, { max: 10 })";
  const known = Object.keys(ITERATION_RULES);
  const unknown = Object.keys(rounds).find((name) => !known.includes(name));
  if (unknown) return `iterate has no option "${unknown}".${suggestion(unknown, known)}`;
  for (const [name, [expected, holds]] of Object.entries(ITERATION_RULES))
    if (!holds(rounds[name])) return `the ${name} of iterate must be ${expected}`;
  return undefined;
}

/** A job's aggregators, with their names if they are in an object or an array. */
export interface Aggregated {
  names?: string[] | "by position";
  specs: AggregatorSpec[];
}

/** Nothing if `reduce` is a function or left out. */
export function aggregatorsOf({ reduce }: Definition): Aggregated | undefined {
  if (!isObject(reduce)) return undefined;
  const specOf = (member: unknown) => (member as { aggregates: AggregatorSpec }).aggregates;
  return "kind" in (specOf(reduce) ?? {})
    ? { specs: [specOf(reduce)] }
    : { names: Array.isArray(reduce) ? "by position" : Object.keys(reduce), specs: Object.values(reduce).map(specOf) };
}
