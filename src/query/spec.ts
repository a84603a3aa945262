// A query as tasks get it: plain data that says which operators a batch of rows goes through.
import type { Condition } from "./condition.ts";

/** Adds the named groups of a regular expression as fields. */
export interface Extract {
  kind: "extract";
  field: string;
  regex: string;
  names: string[];
}

/** What a plan must know of a lookup table. */
export interface LookupShape {
  names: readonly string[];
  keyCell: number;
  rowCount: number;
  /** For each column. */
  textBytes: number[];
}

/** Adds fields from the matching row of a table, which is the program's file "lookup". */
export interface Lookup {
  kind: "lookup";
  on: string;
  encoding?: string;
  shape: LookupShape;
  /** Each field that the table supplies, and the number of its column there. */
  fields: [string, number][];
}

/** Keeps the rows that meet a condition. */
export interface Where {
  kind: "where";
  condition: Condition;
}

export type OperatorSpec = Extract | Lookup | Where;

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
