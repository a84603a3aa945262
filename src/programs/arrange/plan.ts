// The last step of a command whose result is shaped: it runs operators on the rows of the step before, and puts them
// in order. Each row stays in its part.
import type { ProgramSpec, Step } from "../../engine/task/step.ts";
import { forAllInputs, type ReadSpec } from "../../formats/spec.ts";
import type { OperatorSpec } from "../../query/spec.ts";

export interface ResultColumn {
  name: string;
  type: "text" | "number";
}

export type ShownColumn = ResultColumn & { cell?: number };

export function withPlaces(columns: ResultColumn[]): ShownColumn[] {
  return columns.map((column, cell) => ({ ...column, cell }));
}

export interface OrderKey {
  name: string;
  /** With "numbers first", all that is no number ties, after the numbers. */
  by: "text" | "number" | "time" | "numbers first";
  descending: boolean;
}

export interface ArrangeSpec {
  /** The cells of the rows that are handed over. */
  columns: ResultColumn[];
  operators?: OperatorSpec[];
  /** Rows that tie keep their order. */
  order: OrderKey[];
  /** Only so many rows, for each value of the first `perCount` keys of the order. */
  top?: number;
  perCount?: number;
  /** The cells to write: one that was handed over by its place, one that an operator makes by its name. */
  shown: ShownColumn[];
  /** The two shown cells from here on hold a pivoted row's column names and its cells, each as a JSON array. */
  packedAt?: number;
}

/** How the input writes numbers and times. A result's keys and kept texts are still written so. */
export type Notation = Pick<ReadSpec, "decimal" | "unit" | "tz" | "year" | "timeFormat">;

/** A step that reads the rows of the one before. */
export function resultStep(program: ProgramSpec, reducers: number, notation?: Notation): Step {
  return { program, formats: forAllInputs({ ...notation, format: "handover" }), reducers, cut: "never" };
}

export function arrangeStep(spec: ArrangeSpec, reducers: number, notation?: Notation): Step {
  const { shown, packedAt, top } = spec;
  return {
    ...resultStep({ name: "arrange", options: spec }, reducers, notation),
    cut: top === undefined ? "anywhere" : "never",
    columns: shown.toSpliced(packedAt ?? 0, packedAt === undefined ? 0 : 2).map(({ name }) => name),
  };
}
