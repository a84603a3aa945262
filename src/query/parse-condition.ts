// Reads the text of a condition. What it does not understand is refused, with a mark under the place.
//
//   COND = TEST | not COND | COND and COND | COND or COND | ( COND )        `and` binds tighter than `or`
//   TEST = FIELD (= != < <= > >= ~ !~) VALUE | FIELD [not] in VALUE,VALUE,…
import { isIP } from "node:net";
import { UsageError } from "../core/errors.ts";
import { compileRegex } from "../core/regex.ts";
import { type Comparison, type Condition, networkOf, type Test, type Value } from "./condition.ts";

const JUNCTIONS = { or: /\s*(?:\|\||(?:or|OR)(?=[\s(]|$))/y, and: /\s*(?:&&|(?:and|AND)(?=[\s(]|$))/y };
/** What ends a bare value, besides a bracket that it did not open. */
const JUNCTION_AHEAD = /\s*(?:&&|\|\|)|(?:\s+|(?<=\s))(?:and|or|AND|OR)(?=[\s(])|(?<=\w)\s+(?:and|or)$/y;
const NOT = /\s*(?:(?:not|NOT)(?=\s*\(|\s+[^\s=!<>~])|!(?=\())/y;
const OPERATOR = /\s*(===|!==|=~|=>|=<(?=\s|-?\d)|<>|!=|!~|<=|>=|==?|<|>|~)/y;
/** In `time in ms>5`, the word belongs to the field's name. */
const IN = /\s+((?:not|NOT)\s+)?(?:in|IN)(?=[\s([])(?!\s+(?:(?! and | or | AND | OR )[\w ()%])+!?[=<>~][^,]*$)/y;
const QUOTED = /\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)')/y;
const RIGHT_OPERATORS: Record<string, string> = {
  "===": "=",
  "!==": "!=",
  "=~": "~",
  "=>": ">=",
  "=<": "<=",
  "<>": "!=",
};
const ADDRESS_BITS = { 4: 32, 6: 128 } as Record<number, number | undefined>;

const negated = (operand: Condition, isNegated = true): Condition => (isNegated ? { kind: "not", operand } : operand);

class ConditionParser {
  readonly #text: string;
  readonly #option: string;
  #at = 0;
  /** The test before the one that is being read, for advice. */
  #previous: Test | undefined;

  constructor(text: string, option: string) {
    this.#text = text;
    this.#option = option;
  }

  parse(): Condition {
    const condition = this.#junction("or");
    if (this.#sees(/\s*\)/y)) this.#refuse("this bracket was not opened", "A value that has one needs quotes.");
    if (!this.#sees(/\s*$/y))
      this.#refuse(
        "expected and, or, or the end",
        `A value that has quotes in it goes in the other kind: '"GET" 200'.`,
      );
    return condition;
  }

  #sees(pattern: RegExp, at = this.#at): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#text);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = this.#sees(pattern);
    if (match) this.#at += match[0].length;
    return match;
  }

  #refuse(problem: string, advice?: string, at = this.#at): never {
    const before = this.#text.slice(0, at + this.#sees(/\s*/y, at)![0].length);
    const lines = [`${this.#option}: ${problem}`, `  ${this.#text}`, `  ${" ".repeat([...before].length)}^`];
    throw new UsageError([...lines, ...(advice ? [advice] : [])].join("\n"));
  }

  #junction(kind: "or" | "and"): Condition {
    const operands: Condition[] = [];
    do operands.push(kind === "or" ? this.#junction("and") : this.#operand());
    while (this.#take(JUNCTIONS[kind]));
    return operands.length > 1 ? { kind, operands } : operands[0];
  }

  #operand(): Condition {
    if (this.#take(NOT)) return negated(this.#operand());
    const opening = this.#at;
    if (!this.#take(/\s*\(/y)) return this.#test();
    const inner = this.#junction("or");
    if (!this.#take(/\s*\)/y)) this.#refuse("this bracket is not closed", undefined, opening);
    return inner;
  }

  /** Two quotes in a row stand for one. A backslash is itself, as regular expressions and paths need. */
  #quoted(): string | undefined {
    const match = this.#take(QUOTED);
    if (!match && this.#sees(/\s*["']/y)) this.#refuse("this quote is not closed");
    return match ? (match[1]?.replaceAll('""', '"') ?? match[2].replaceAll("''", "'")) : undefined;
  }

  /** Passes bare text up to `end`, a junction, or a bracket that it did not open. */
  #bare(end?: RegExp, isRegex = false): string {
    const start = this.#at;
    for (let depth = 0; this.#at < this.#text.length;) {
      if (end && this.#sees(end)) break;
      if (this.#sees(JUNCTION_AHEAD) && !(isRegex && depth > 0)) break;
      if (isRegex && this.#take(/\\.|\[(?:\\.|[^\]\\])*\]/sy)) continue;
      depth += { "(": 1, ")": -1 }[this.#text[this.#at]] ?? 0;
      if (depth < 0) break;
      this.#at++;
    }
    return this.#text.slice(start, this.#at);
  }

  #test(): Condition {
    const start = this.#at;
    const field = this.#quoted() ?? this.#bare(new RegExp(`${OPERATOR.source}|${IN.source}`, "y")).trim();
    const list = this.#take(IN);
    const operatorAt = this.#at;
    const [spaced, operator] = (!list && this.#take(OPERATOR)) || [];
    if (!field || !(list || operator)) this.#refuseTest(field, start);
    if (operator! in RIGHT_OPERATORS) {
      const advice = "A value that begins with such a sign needs quotes.";
      this.#refuse(`there is no operator ${operator}; write ${RIGHT_OPERATORS[operator!]}`, advice, operatorAt);
    }
    const test: Test = list
      ? { kind: "equals", field, values: this.#list(), isList: true }
      : this.#withValue(field, operator!, spaced !== operator);
    this.#previous = test;
    return negated(test, list ? list[1] !== undefined : operator!.startsWith("!"));
  }

  #refuseTest(text: string, at: number): never {
    const previous = this.#previous;
    const advice =
      previous?.kind === "equals" && text
        ? `For either value, write: ${previous.field} in ${previous.values[0].text},${text}\nA value that has "and" or "or" in it needs quotes.`
        : previous
          ? `Each side of "and" and "or" names its field. A value or name that has such a word in it needs quotes.`
          : "The operators are = != < <= > >= ~ !~ and in. Quote the condition for the shell.";
    this.#refuse("this needs a condition such as 'status>=500'", advice, at);
  }

  #withValue(field: string, operator: string, isSpaced: boolean): Test {
    if (operator.endsWith("~")) return { kind: "matches", field, regex: this.#regex(isSpaced) };
    const value = this.#value();
    if (!/^[<>]/.test(operator)) return { kind: "equals", field, values: [value], isList: false };
    if (!value.text) this.#refuse(`${field}${operator} compares with a number or a date`);
    return { kind: "compares", field, operator: operator as Comparison["operator"], bound: value.text };
  }

  #value(end?: RegExp): Value {
    const quoted = this.#quoted();
    return { text: quoted ?? this.#bare(end).trim(), isBare: quoted === undefined };
  }

  /** Spaces at its ends are part of it, as in `_record~ 500 `, unless they plainly set it off. */
  #regex(isSpaced: boolean): string {
    let regex = this.#quoted();
    if (regex === undefined) {
      regex = this.#bare(undefined, true);
      if (isSpaced || /^\s+\^/.test(regex)) regex = regex.trimStart();
      if (this.#at < this.#text.length) regex = regex.trimEnd();
    }
    compileRegex(this.#option, regex);
    return regex;
  }

  /** It may stand in brackets, as in SQL or JavaScript. */
  #list(): Value[] {
    const opening = this.#at;
    const bracket = this.#take(/\s*([([])/y)?.[1];
    const values: Value[] = [];
    do {
      const start = this.#at;
      const value = this.#value(bracket === "[" ? /[,\]]/y : /,/y);
      if (value.isBare && !value.text) this.#refuse("the list needs a value here", 'For a missing value, write "".');
      const network = networkOf(value);
      if (network && !(network.bits <= ADDRESS_BITS[isIP(network.address)]!))
        this.#refuse(
          "this is no network such as 10.0.0.0/8 or 2001:db8::/32",
          "To compare it as text, quote it.",
          start,
        );
      values.push(value);
    } while (this.#take(/\s*,/y));
    if (bracket && !this.#take(bracket === "[" ? /\s*\]/y : /\s*\)/y))
      this.#refuse("this bracket is not closed", undefined, opening);
    return values;
  }
}

export function parseCondition(text: string, option: string): Condition {
  return new ConditionParser(text, option).parse();
}
