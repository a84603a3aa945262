// The operator of --lookup.
import { UNWANTED } from "../../formats/rows.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateWords } from "../../kernels/memory.ts";
import type { Scope } from "../scope.ts";
import type { Lookup } from "../spec.ts";
import { HeldTable } from "./held-table.ts";
import { MatchedRows } from "./matched-rows.ts";

interface RowFinder {
  start(): Promise<void>;
  /** Returns a list with the address of each record's packed row, or 0. The rows last as long as the batch. */
  find(keys: Column, count: number): Address;
}

export function lookupOperator(spec: Lookup, { rows, reader, counters, files, notice }: Scope) {
  const { table, fields } = spec;
  const finder: RowFinder =
    "runs" in spec.rows ? new MatchedRows(spec.rows, reader!) : new HeldTable(table, spec.rows, files.lookup);
  const keys = rows.field(spec.on);
  const targets = allocateWords(table.kept.map(({ field }) => (fields.includes(field) ? rows.field(field) : UNWANTED)));
  for (const { field, mark } of table.kept) if (fields.includes(field)) rows.madeFields.set(field, mark);
  return {
    start() {
      for (const text of spec.notices) notice(table.name, text);
      return finder.start();
    },
    run() {
      const found = finder.find(keys, rows.count);
      counters.lookupMisses += kernel.unpackRows(found, rows.count, targets, table.kept.length);
    },
  };
}
