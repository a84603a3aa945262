// The aggregates of `group`, one descriptor each. A descriptor says what an aggregate takes and gives, and asks for its
// cell. Cells that need the same accumulator share it.
import type { GroupCell } from "../kernels/exports.ts";
import type { RowWriter } from "../output/row-writer.ts";
import type { Condition } from "./condition.ts";

/** Knows the group that is being reduced, and writes one cell of its row. */
export interface Cell {
  write(out: RowWriter): void;
  /** The kernels' `GroupCell`, if they can write it too, for the usual groups. */
  forKernel?(): Partial<Record<keyof typeof GroupCell.offsets, number>>;
}

export type Kept = "first" | "last" | "earliest" | "latest";

/** Makes cells, and keeps for each group what they need, exactly and under the memory cap. Missing values are left out. */
export interface CellMaker {
  /** Of the records that meet the condition, or of all. */
  records(condition?: Condition): Cell;
  share(condition: Condition): Cell;
  decimal(kind: "sum" | "min" | "max", field: string): Cell;
  mean(field: string): Cell;
  deviation(field: string): Cell;
  distinct(field: string): Cell;
  percentile(field: string, percent: number): Cell;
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
  cell(group: CellMaker, argument: Argument): Cell;
}

const DESCRIPTORS = {
  count: {
    takes: "optional condition",
    isZeroOfNothing: true,
    addsUp: true,
    cell: (group, { condition }) => group.records(condition),
  },
  share: { takes: "condition", isDouble: true, cell: (group, { condition }) => group.share(condition) },
  sum: { takes: "field", isZeroOfNothing: true, addsUp: true, cell: (group, { field }) => group.decimal("sum", field) },
  min: { takes: "field", cell: (group, { field }) => group.decimal("min", field) },
  max: { takes: "field", cell: (group, { field }) => group.decimal("max", field) },
  mean: { takes: "field", isDouble: true, cell: (group, { field }) => group.mean(field) },
  stddev: { takes: "field", isDouble: true, cell: (group, { field }) => group.deviation(field) },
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
