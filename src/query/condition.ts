// The syntax tree of a condition, as in --where, --having and count:COND. It is plain data, so tasks can be given it.
// `parse-condition.ts` makes one, and `predicate.ts` evaluates it.

export interface Value {
  text: string;
  /** Written without quotes. Only then can it be a number that has other spellings, or a network. */
  isBare: boolean;
}

/** The field has one of the values: `=` and `in`. */
export interface Equality {
  kind: "equals";
  field: string;
  values: Value[];
  /** Written with `in`. */
  isList: boolean;
}

/** Of numbers or times. */
export interface Comparison {
  kind: "compares";
  field: string;
  operator: "<" | "<=" | ">" | ">=";
  bound: string;
}

export interface Match {
  kind: "matches";
  field: string;
  regex: string;
}

export type Test = Equality | Comparison | Match;
export type Junction = { kind: "and" | "or"; operands: Condition[] };
export type Condition = Test | Junction | { kind: "not"; operand: Condition };

/** The leaves of the tree. */
function testsOf(condition: Condition): Test[] {
  if ("operands" in condition) return condition.operands.flatMap(testsOf);
  return condition.kind === "not" ? testsOf(condition.operand) : [condition];
}

export function fieldsOf(condition: Condition): string[] {
  return testsOf(condition).map(({ field }) => field);
}

export function regexesOf(condition: Condition): string[] {
  return testsOf(condition).flatMap((test) => (test.kind === "matches" ? [test.regex] : []));
}

export function runsJavaScript(condition: Condition): boolean {
  return regexesOf(condition).length > 0;
}

/** Conditions that must all be met for this one to be. */
export function conjunctsOf(condition: Condition): Condition[] {
  return condition.kind === "and" ? condition.operands.flatMap(conjunctsOf) : [condition];
}

/** An address and the length of its prefix, if the value has the form of a network. */
export function networkOf({ text, isBare }: Value): { address: string; bits: number } | undefined {
  const [, address, bits] = (isBare && /^(\d+(?:\.\d+)+|[\da-f]*:[\da-f]*:[\da-f:.]*)\/(\d+)$/i.exec(text)) || [];
  return address ? { address, bits: Number(bits) } : undefined;
}
