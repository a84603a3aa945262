// Conditions, as in --where and count:COND: their syntax tree and its parser. `predicate.ts` evaluates a tree.
import { UsageError } from "../core/errors.ts";
import { compileRegex } from "../core/regex.ts";

export interface Comparison {
  kind: "compare";
  field: string;
  operator: "=" | "!=" | "<" | "<=" | ">" | ">=";
  value: string;
}

export interface Match {
  kind: "match";
  field: string;
  regex: string;
}

export type Test = Comparison | Match;

/** Plain data, so that tasks can be given it. */
export type Condition = Test | { kind: "not"; operand: Condition };

export function parseCondition(text: string, option: string): Condition {
  const match = /^(.+?)(\s*)(!=|!~|<=|>=|==?|<|>|~)(.*)$/s.exec(text);
  if (!match) {
    throw new UsageError(
      `${option} needs a condition such as 'status>=500', not "${text}"\nThe operators are = != < <= > >= ~ !~. Quote it for the shell.`,
    );
  }
  const [, name, spaces, operator, rest] = match;
  const [field, value] = [name.trim(), spaces ? rest.trimStart() : rest];
  if (!operator.endsWith("~"))
    return { kind: "compare", field, operator: operator === "==" ? "=" : (operator as Comparison["operator"]), value };
  compileRegex(option, value);
  const test: Match = { kind: "match", field, regex: value };
  return operator === "~" ? test : { kind: "not", operand: test };
}

/** The leaves of the tree. */
function testsOf(condition: Condition): Test[] {
  return condition.kind === "not" ? testsOf(condition.operand) : [condition];
}

export function fieldsOf(condition: Condition): string[] {
  return testsOf(condition).map(({ field }) => field);
}

export function runsJavaScript(condition: Condition): boolean {
  return testsOf(condition).some(({ kind }) => kind === "match");
}
