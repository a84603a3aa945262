// The aggregates of `group`, one descriptor each. A descriptor says what to keep for a group, by asking for
// accumulators, and how its cell follows from them. Aggregates that ask for the same accumulator share it.
import { deviationValue, meanValue, type Squares, type Total } from "../encoding/decimal.ts";
import type { RowWriter } from "../output/row-writer.ts";
import type { Condition } from "./condition.ts";

/** Knows the group that is being reduced, and writes one cell of its row. */
export interface Cell {
  write(out: RowWriter): void;
}

export interface Count extends Cell {
  readonly value: number;
}

/** Its `text` is nothing if the group has no value. */
export interface ExactNumber extends Cell, Total {}

export type Kept = "first" | "last" | "earliest" | "latest";

/** What the engine can keep for each group, exactly and under the memory cap. Missing values are left out. */
export interface Accumulators {
  /** Of the records that meet the condition, or of all. */
  records(condition?: Condition): Count;
  numbers(field: string): Count;
  decimal(kind: "sum" | "min" | "max", field: string): ExactNumber;
  distinct(field: string): Count;
  percentile(field: string, percent: number): Cell;
  squares(field: string): Squares;
  /** The first or last in input order, or the earliest or latest in time. */
  text(which: Kept, field: string): Cell;
}

/** One aggregate of a command, such as `p95:ms`. Plain data. */
export interface Aggregate {
  kind: AggregateKind;
  /** The name of its column. */
  name: string;
  field?: string;
  condition?: Condition;
  /** For a percentile. */
  percent?: number;
}

type Argument = Required<Pick<Aggregate, "field" | "condition" | "percent">>;

interface Descriptor {
  /** What follows the colon. */
  takes: "field" | "condition" | "optional condition";
  /** Its cells are text. Otherwise they are numbers. */
  isText?: true;
  /** Its numbers are the nearest doubles. Otherwise they are exact. */
  isDouble?: true;
  /** Its texts are times. */
  isTime?: true;
  /** Its value for no records is 0. Otherwise that is missing. */
  isZeroOfNothing?: true;
  /** Its value for several groups together is the sum of theirs. */
  addsUp?: true;
  cell(group: Accumulators, argument: Argument): Cell;
}

/** A cell that is worked out from accumulators. `compute` gives a number or its text, or nothing for a missing value. */
function computed(compute: () => number | string | undefined): Cell {
  return {
    write(out) {
      const value = compute();
      if (value === undefined) out.missing();
      else if (typeof value === "number") out.double(value);
      else out.literal(value);
    },
  };
}

const DESCRIPTORS = {
  count: {
    takes: "optional condition",
    isZeroOfNothing: true,
    addsUp: true,
    cell: (group, { condition }) => group.records(condition),
  },
  share: {
    takes: "condition",
    isDouble: true,
    cell(group, { condition }) {
      const [met, all] = [group.records(condition), group.records()];
      return computed(() => (all.value > 0 ? met.value / all.value : undefined));
    },
  },
  sum: { takes: "field", isZeroOfNothing: true, addsUp: true, cell: (group, { field }) => group.decimal("sum", field) },
  min: { takes: "field", cell: (group, { field }) => group.decimal("min", field) },
  max: { takes: "field", cell: (group, { field }) => group.decimal("max", field) },
  mean: {
    takes: "field",
    isDouble: true,
    cell(group, { field }) {
      const [total, count] = [group.decimal("sum", field), group.numbers(field)];
      return computed(() => (count.value > 0 ? meanValue(total, count.value) : undefined));
    },
  },
  stddev: {
    takes: "field",
    isDouble: true,
    cell(group, { field }) {
      const [total, squares, count] = [group.decimal("sum", field), group.squares(field), group.numbers(field)];
      return computed(() => (count.value > 1 ? deviationValue(total, squares, count.value) : undefined));
    },
  },
  /** Written with its percent, as in `p99.9`. */
  pNN: { takes: "field", cell: (group, { field, percent }) => group.percentile(field, percent) },
  distinct: { takes: "field", isZeroOfNothing: true, cell: (group, { field }) => group.distinct(field) },
  first: { takes: "field", isText: true, cell: (group, { field }) => group.text("first", field) },
  last: { takes: "field", isText: true, cell: (group, { field }) => group.text("last", field) },
  earliest: { takes: "field", isText: true, isTime: true, cell: (group, { field }) => group.text("earliest", field) },
  latest: { takes: "field", isText: true, isTime: true, cell: (group, { field }) => group.text("latest", field) },
} satisfies Record<string, Descriptor>;

export type AggregateKind = keyof typeof DESCRIPTORS;
export const AGGREGATES: Record<AggregateKind, Descriptor> = DESCRIPTORS;
