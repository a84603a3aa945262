// A query as tasks get it: plain data that says which operators a batch of rows goes through.
import type { Condition } from "./condition.ts";
import type { JoinedRows, LookupTable, TableSize } from "./lookup/table.ts";

/** Adds the named groups of a regular expression as fields. */
export interface Extract {
  kind: "extract";
  field: string;
  regex: string;
  names: string[];
}

/** Adds fields from the matching row of a table, which is the program's file "lookup". */
export interface Lookup {
  kind: "lookup";
  /** The record's field that has the key. */
  on: string;
  table: LookupTable;
  /** The fields that the table supplies. */
  fields: string[];
  /** The remarks on the table. */
  notices: string[];
  /** Each worker holds the table, or else a join has found each record's row beforehand. */
  rows: TableSize | JoinedRows;
}

/** Keeps the rows that meet a condition. */
export interface Where {
  kind: "where";
  condition: Condition;
}

/** Keeps the rows whose time is from `since` on, and before `until`. */
export interface TimeWindow {
  kind: "window";
  /** The first of these that a row has is its time. */
  fields: string[];
  /** The one to name in messages. */
  name: string;
  since?: string;
  until?: string;
}

/** As the user wrote it. */
export interface NamedExpression {
  name: string;
  source: string;
}

export interface ComputeInput {
  field: string;
  use: "number" | "truth" | "text";
  /** The expression allows for a missing value, as in `bytes ?? 0`. Otherwise a missing number makes the result so. */
  isOptional: boolean;
}

/** Adds a field that JavaScript works out. */
export interface Compute {
  kind: "compute";
  name: string;
  /** The source of a function. It takes a function to pass each number through that it needs, and then the inputs. */
  code: string;
  inputs: ComputeInput[];
  /** As far as the expression's form shows. It may show neither. */
  givesNumbers: boolean;
  givesText: boolean;
  /** It works out a number from nothing but numbers. */
  isArithmetic: boolean;
}

/** The operators that add fields, and those that take rows out. */
export type Maker = Extract | Lookup | Compute;
export type RowTest = Where | TimeWindow;
export type OperatorSpec = Maker | RowTest;

/** The rows whose field has the nth value go to part n, and all others to the last part. */
export interface Route {
  field: string;
  values: string[];
}

export interface Query {
  /** What the scanner must read. */
  inputFields: string[];
  /** In the order in which they run. */
  operators: OperatorSpec[];
  route?: Route;
}
