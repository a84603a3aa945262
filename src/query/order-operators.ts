// Puts a query's operators in the order in which they must run.
import { UsageError } from "../core/errors.ts";
import { fieldsOf } from "./condition.ts";
import type { Maker, OperatorSpec, RowTest } from "./spec.ts";

export function fieldsReadBy(operator: OperatorSpec): string[] {
  switch (operator.kind) {
    case "extract":
      return [operator.field];
    case "compute":
      return operator.inputs.map(({ field }) => field);
    case "lookup":
      return [operator.on];
    case "where":
      return fieldsOf(operator.condition);
    case "window":
      return operator.fields;
  }
}

export function isMaker(operator: OperatorSpec): operator is Maker {
  return operator.kind !== "where" && operator.kind !== "window";
}

export function fieldsMadeBy(maker: Maker): string[] {
  if (maker.kind === "lookup") return maker.fields;
  return maker.kind === "extract" ? maker.names : [maker.name];
}

export interface OrderedOperators {
  operators: OperatorSpec[];
  /** The fields that must be there before the first operator. */
  inputFields: string[];
}

/**
 * The tests keep their order. A field is made as late as it can be, so that a row which a test has dropped can't fail
 * in it. Only a lookup comes first, since its misses are counted among all records. Where a field's maker reads that
 * same field, it gets the value from before.
 */
export function orderOperators(makers: Maker[], tests: RowTest[], usedAfter: readonly string[]): OrderedOperators {
  const operators: OperatorSpec[] = [];
  const inputFields = new Set<string>();
  const made = new Set<string>();
  const waiting: Maker[] = [];

  const provide = (field: string, user?: OperatorSpec) => {
    const own = makers.filter((maker) => fieldsMadeBy(maker).includes(field));
    for (const maker of own.includes(user as Maker) ? own.slice(0, own.indexOf(user as Maker)) : own) place(maker);
    if (!made.has(field)) inputFields.add(field);
  };
  const place = (operator: OperatorSpec) => {
    if (operators.includes(operator)) return;
    const circle = waiting.includes(operator as Maker) ? waiting.slice(waiting.indexOf(operator as Maker)) : [];
    if (circle.length > 0 && circle.every(({ kind }) => kind === "compute"))
      throw new UsageError(`${circle.flatMap(fieldsMadeBy).join(" and ")} are made from each other`);
    if (circle.length > 0) return;
    if (isMaker(operator)) waiting.push(operator);
    for (const field of fieldsReadBy(operator)) provide(field, operator);
    operators.push(operator);
    if (isMaker(operator)) for (const field of fieldsMadeBy(waiting.pop()!)) made.add(field);
  };

  for (const operator of [...makers.filter(({ kind }) => kind === "lookup"), ...tests, ...makers]) place(operator);
  const unmade = usedAfter.filter((field) => !made.has(field));
  return { operators, inputFields: [...new Set([...unmade, ...inputFields])] };
}
