// An operator works on a batch of rows, a column at a time: it adds fields, or takes rows out. The rows may be records
// of the input or rows of a result.
import { compileRegex } from "../core/regex.ts";
import type { Counters } from "../core/stats.ts";
import { parseAll } from "../formats/parser.ts";
import { matchGroups } from "../formats/plain.ts";
import type { Rows } from "../formats/rows.ts";
import { kernel } from "../kernels/kernel.ts";
import { LookupTable } from "./lookup.ts";
import { createPredicate } from "./predicate.ts";
import type { Extract, Lookup, OperatorSpec, Where } from "./spec.ts";

/** What operators work on, and report to. */
export interface Scope {
  rows: Rows;
  counters: Counters;
  /** The program's files. */
  files: Record<string, string>;
  notice(file: string, text: string | undefined): void;
}

export interface Operator {
  /** Runs once, before the first batch. */
  start?(): Promise<void>;
  run(): void;
}

function extract({ field, regex: source, names }: Extract, { rows }: Scope): Operator {
  const regex = compileRegex("--extract", source);
  const [texts, ...columns] = [field, ...names].map((name) => rows.field(name));
  return { run: () => matchGroups(regex, texts, rows.count, names, columns) };
}

function lookup(spec: Lookup, { rows, counters, files, notice }: Scope): Operator {
  const table = new LookupTable({ ...spec, file: files.lookup }, (header, { name }) => notice(name, header.notice));
  const keys = rows.field(spec.on);
  const targets = spec.fields.map(([field]) => rows.field(field));
  return {
    start: () => table.fill(),
    run: () => (counters.lookupMisses += table.lookUp(keys, rows.count, targets)),
  };
}

function where({ condition }: Where, { rows }: Scope): Operator {
  const { met, evaluate } = createPredicate(rows, condition);
  return {
    run() {
      parseAll([evaluate]);
      kernel.dropUnmet(met, rows.count);
      rows.settle();
    },
  };
}

const OPERATORS = { extract, lookup, where } satisfies Record<OperatorSpec["kind"], unknown>;

/** One operator that runs these in turn. */
export function createOperators(specs: readonly OperatorSpec[], scope: Scope): Required<Operator> {
  const operators = specs.map((spec) => OPERATORS[spec.kind](spec as never, scope));
  return {
    async start() {
      for (const operator of operators) await operator.start?.();
    },
    run() {
      for (const operator of operators) operator.run();
    },
  };
}
