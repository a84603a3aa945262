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
}

/** Where a worker can die. */
export type Point = "setup" | "map" | "combine" | "reduce" | "cleanup";

export interface JobSpec {
  format: "lines" | "csv" | "jsonl";
  /** A record picks from these by number. */
  keys: unknown[];
  values: unknown[];
  /** After the first step, each one's keys are short texts, and its values are numbers. */
  steps: StepSpec[];
  hasNamedOutputs: boolean;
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
