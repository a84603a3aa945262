// A random job and its input, as plain data.

export type AggregatorName =
  | "sum"
  | "count"
  | "min"
  | "max"
  | "mean"
  | "first"
  | "last"
  | "distinct"
  | "median"
  | "p99"
  | "top3"
  | "own";

export interface StepSpec {
  /** "list" is a function that shows every value and whole key; "head" reads one value only; "number" keeps state. */
  reduce: undefined | "list" | "head" | "number" | AggregatorName | AggregatorName[];
  combine: boolean;
  partition: undefined | "key" | "value";
  reducers: number;
  groupBy: number | undefined;
  order: ("asc" | "desc")[] | undefined;
  stateless: boolean;
  isAsync: boolean;
  /** Several aggregators each take a part of their own of the value. */
  takesParts?: boolean;
  /** In place of the function that `combine` stands for. */
  combiner?: "sum" | "min" | "max" | "first" | "last";
  /** It is run through `iterate`: `max` times, or until a round's numbers add up to a multiple of `untilMultipleOf`. */
  rounds?: { max: number; untilMultipleOf?: number };
}

/** Where a worker can die. */
export type Point = "setup" | "map" | "combine" | "reduce" | "cleanup";

export type Format = "lines" | "csv" | "jsonl";

export interface JobSpec {
  format: Format;
  /** A record picks from these by number. */
  keys: unknown[];
  values: unknown[];
  /** After the first step, each one's keys are short texts, and its values are numbers. */
  steps: StepSpec[];
  hasNamedOutputs: boolean;
  /** In place of `format`: that of each named input. The files are dealt to them in turn. */
  inputFormats?: Format[];
}

export interface Row {
  key: number;
  value: number;
  /** How many pairs it gives. */
  times: number;
  note: string;
  /** Who calls it a bad record. */
  fault?: "format" | "job";
}

export interface InputSpec {
  rows: Row[];
  newline: "\n" | "\r\n";
  endsInNewline: boolean;
  gzip: boolean;
}

export interface Case {
  job: JobSpec;
  inputs: InputSpec[];
  options: { workers: number; memory: string; splitSize?: number };
}
