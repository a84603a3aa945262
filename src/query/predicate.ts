// Evaluates a condition on a batch of rows, a column at a time.
//
// As in JavaScript, the right side of `and` and `or` counts only where the left has not decided. So in
// `kind=size and value>5`, a value that is no number is a bad record only for that kind.
import { UsageError } from "../core/errors.ts";
import { Matcher } from "../formats/matcher.ts";
import { orderedNumberOf, orderedNumbers } from "../formats/numbers.ts";
import type { Parser } from "../formats/parser.ts";
import { regexPlanOf } from "../formats/regex-plans.ts";
import { orderedTimeOf, orderedTimes } from "../formats/times.ts";
import { constantColumn } from "../kernels/columns.ts";
import { ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS, type Address, type Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateColumn } from "../kernels/memory.ts";
import type { Comparison, Condition, Junction, Match } from "./condition.ts";
import { equalityTest } from "./equality.ts";
import { allocateMask, invertMask, joinMasks, markFilled } from "./masks.ts";
import type { Scope } from "./scope.ts";
import { decodable } from "./texts.ts";
import { cached } from "./value-cache.ts";

const ACCEPTED = {
  "<": ACCEPTS_LESS,
  "<=": ACCEPTS_LESS | ACCEPTS_EQUAL,
  ">": ACCEPTS_GREATER,
  ">=": ACCEPTS_GREATER | ACCEPTS_EQUAL,
};

export interface Predicate {
  /** After `evaluate`: the mask of the rows that meet the condition. */
  met: Address;
  evaluate: Parser;
}

function comparisonTest({ field, operator, bound }: Comparison, { rows }: Scope, cells: Column, met: Address): Parser {
  const number = orderedNumberOf(bound);
  const ordered = number ?? orderedTimeOf(bound, rows);
  if (!ordered)
    throw new UsageError(`${field}${operator} compares with a number or a date such as 2024-03-01, not "${bound}"`);
  const { column, parse } = (number ? orderedNumbers : orderedTimes)(rows, field, cells);
  const [start, length] = allocateBytes(ordered);
  return () => {
    if (!parse()) return false;
    kernel.compareCells(column, rows.count, start, length, ACCEPTED[operator], met);
    return true;
  };
}

function matchTest({ field, regex }: Match, { rows }: Scope, cells: Column, met: Address): Parser {
  const matcher = new Matcher(regexPlanOf(rows.spec, regex));
  // In the cache, an answer is a cell of one byte, or an empty one.
  const [answers, yes] = [allocateColumn(), constantColumn("1")];
  const match = cached([cells], [answers], ([texts], [results], count) => {
    matcher.match(decodable(field, texts, count), count, met);
    kernel.maskCells(results, yes, met, count);
  });
  return () => {
    match(rows.count);
    markFilled(met, answers, rows.count);
    return true;
  };
}

function junctionTest({ kind, operands }: Junction, scope: Scope, met: Address, active: Address | undefined): Parser {
  const { rows } = scope;
  const [undecided, answers] = [allocateMask(), allocateMask()];
  const first = evaluator(operands[0], scope, met, active);
  const others = operands.slice(1).map((operand) => evaluator(operand, scope, answers, undecided));
  return () =>
    first() &&
    others.every((evaluate) => {
      kernel.copyBytes(undecided, met, rows.count);
      if (kind === "or") invertMask(undecided, rows.count);
      if (active) joinMasks("and", undecided, active, rows.count);
      if (!evaluate()) return false;
      joinMasks(kind, met, answers, rows.count);
      return true;
    });
}

/** The answer counts only for the rows in the mask `active`, if there is one. */
function evaluator(condition: Condition, scope: Scope, met: Address, active?: Address): Parser {
  const { rows } = scope;
  if ("operands" in condition) return junctionTest(condition, scope, met, active);
  if (condition.kind === "not") {
    const evaluate = evaluator(condition.operand, scope, met, active);
    return () => evaluate() && (invertMask(met, rows.count), true);
  }
  if (condition.kind === "equals") {
    const test = equalityTest(condition, scope, met);
    return () => (test(), true);
  }
  const column = rows.field(condition.field);
  const cells = active ? allocateColumn() : column;
  const test =
    condition.kind === "matches"
      ? matchTest(condition, scope, cells, met)
      : comparisonTest(condition, scope, cells, met);
  return () => {
    if (active) kernel.maskCells(cells, column, active, rows.count);
    return test();
  };
}

export function createPredicate(condition: Condition, scope: Scope): Predicate {
  const met = allocateMask();
  return { met, evaluate: evaluator(condition, scope, met) };
}
