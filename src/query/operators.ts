// An operator works on a batch of rows, a column at a time: it adds fields, or takes rows out. The rows may be records
// of the input or rows of a result.
import { Matcher } from "../formats/matcher.ts";
import { parseAll } from "../formats/parser.ts";
import { regexPlanOf } from "../formats/regex-plans.ts";
import { constantColumn } from "../kernels/columns.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { computeOperator } from "./compute.ts";
import { lookupOperator } from "./lookup/operator.ts";
import { allocateMask } from "./masks.ts";
import { createPredicate } from "./predicate.ts";
import type { Scope } from "./scope.ts";
import type { Extract, OperatorSpec, Where } from "./spec.ts";
import { decodable } from "./texts.ts";
import { cached } from "./value-cache.ts";
import { windowOperator } from "./window.ts";

export interface Operator {
  /** Runs once, before the first batch. */
  start?(): Promise<void>;
  run(): void;
}

function extract({ field, regex, names }: Extract, { rows }: Scope): Operator {
  const [texts, ...columns] = [field, ...names].map((name) => rows.field(name));
  const groups = new Map(names.map((name) => [name, allocateColumn()]));
  const matcher = new Matcher(regexPlanOf(rows.spec, regex), groups);
  const [answers, empty] = [allocateMask(), constantColumn("")];
  const match = cached([texts], columns, ([cells], results, count) => {
    matcher.match(decodable(field, cells, count), count, answers);
    results.forEach((column, index) => {
      kernel.maskCells(column, groups.get(names[index])!, answers, count);
      kernel.fillEmptyCells(column, empty, count);
    });
  });
  for (const name of names) rows.madeFields.set(name, undefined);
  return { run: () => match(rows.count) };
}

function where({ condition }: Where, scope: Scope): Operator {
  const { rows } = scope;
  const { met, evaluate } = createPredicate(condition, scope);
  return {
    run() {
      parseAll([evaluate]);
      kernel.dropUnmet(met, rows.count);
      rows.settle();
    },
  };
}

const OPERATORS = {
  extract,
  lookup: lookupOperator,
  compute: computeOperator,
  where,
  window: windowOperator,
} satisfies Record<OperatorSpec["kind"], unknown>;

/** One operator that runs these in turn. */
export function createOperators(specs: readonly OperatorSpec[], scope: Scope): Required<Operator> {
  const operators = specs.map((spec): Operator => OPERATORS[spec.kind](spec as never, scope));
  return {
    async start() {
      for (const operator of operators) await operator.start?.();
    },
    run() {
      for (const operator of operators) operator.run();
    },
  };
}
