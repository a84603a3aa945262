// Checks what a job file exports before any work starts, since nothing has type-checked it.
import { MAX_REDUCERS, MAX_ROUNDS } from "../core/limits.ts";
import type { Option } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";
import { faultOfCombiner } from "./aggregated.ts";
import { JOB_FORMAT_OPTIONS, type JobFormatOptions } from "./formats.ts";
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

const isAggregators = (value: unknown) => isAggregator(value) || isAllOf(value, isAggregator);
const REDUCER: Rule = [
  "a function, an aggregator such as sum, or an object or array of aggregators",
  (value) => typeof value === "function" || isAggregators(value),
];

/** What a named input has, beside the format options. */
const INPUT_RULES = {
  fields: [
    `an object whose values are ${FIELD_TYPES.map((type) => `"${type}"`).join(", ")}`,
    (value) => !Array.isArray(value) && isAllOf(value, (type) => FIELD_TYPES.includes(type as string)),
  ],
  map: ofType("function"),
} satisfies Record<string, Rule>;

const RULES: Record<Exclude<keyof Definition, keyof JobFormatOptions>, Rule> = {
  ...INPUT_RULES,
  inputs: ["an object with { map, … } for each name", (value) => !Array.isArray(value) && isAllOf(value, isObject)],
  reduce: REDUCER,
  combine: REDUCER,
  partition: ['a function, or "range"', (value) => typeof value === "function" || value === "range"],
  reducers: wholeNumber(0, MAX_REDUCERS),
  groupBy: wholeNumber(1, 100),
  order: [
    'an array of "asc" and "desc"',
    (value) => Array.isArray(value) && value.every((item) => item === "asc" || item === "desc"),
  ],
  columns: [
    "an array of different names",
    (value) =>
      Array.isArray(value) &&
      isAllOf(value, (name) => typeof name === "string") &&
      new Set(value).size === value.length,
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

function faultOfProperty(owner: string, rules: Record<string, Rule>, name: string, value: unknown): string | undefined {
  const known = Object.keys({ ...JOB_FORMAT_OPTIONS, ...rules });
  if (!known.includes(name)) return `${owner} has no property "${name}".${suggestion(name, known)}`;
  if (value === undefined) return undefined;
  if (name in JOB_FORMAT_OPTIONS) return faultOfOption(JOB_FORMAT_OPTIONS[name as keyof JobFormatOptions], name, value);
  const [expected, holds] = rules[name];
  if (!holds(value)) return `${name} must be ${expected}`;
  if (/Generator/.test(Object.prototype.toString.call(value)))
    return `${name} is a generator, which would never run; call emit(key, value) in place of yield`;
  return undefined;
}

function faultOfProperties(owner: string, rules: Record<string, Rule>, given: Record<string, unknown>) {
  const faults = Object.entries(given).map(([name, value]) => faultOfProperty(owner, rules, name, value));
  return faults.find(Boolean) ?? (given.map || given.inputs ? undefined : "it has no map function");
}

function faultOfReading(job: Record<string, unknown>, isFirstStep: boolean): string | undefined {
  const given = (names: string[]) => names.find((name) => job[name] !== undefined);
  const reading = ["fields", ...Object.keys(JOB_FORMAT_OPTIONS)];
  const early = !isFirstStep && given(["inputs", ...reading]);
  if (early) return `only the first step reads input, so only it can have ${early}`;
  const beside = job.inputs && given(["map", ...reading]);
  if (beside) return `it has inputs, so ${beside} belongs in each of them`;
  for (const [name, input] of Object.entries(job.inputs ?? {})) {
    const fault = faultOfProperties("an input", INPUT_RULES, input as Record<string, unknown>);
    if (fault) return `in the input ${name}, ${fault}`;
  }
  return undefined;
}

function faultOfReducing(job: Record<string, unknown>): string | undefined {
  for (const name of ["reduce", "combine"]) {
    const given = job[name];
    if (typeof given === "function" && ["top", "percentile", "aggregator"].includes(given.name) && given.length === 1)
      return `${name} is ${given.name} itself; call it, as in ${given.name}(…)`;
  }
  const { reduce, combine } = job;
  if (combine && isObject(reduce) && combine !== reduce)
    return "an aggregator combines by itself, so leave out combine";
  return isObject(combine) ? faultOfCombiner(combine) : undefined;
}

export function faultOfJob(job: unknown, isFirstStep: boolean): string | undefined {
  if (!isObject(job)) return `it is ${job === null ? "null" : `a ${typeof job}`}, not what defineJob({ … }) returns`;
  return faultOfProperties("a job", RULES, job) ?? faultOfReading(job, isFirstStep) ?? faultOfReducing(job);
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
