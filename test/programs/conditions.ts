// Random conditions on sales, each as its text and as a plain function.
import fc from "fast-check";
import type { Sale } from "./records.ts";

export interface RandomCondition {
  text: string;
  holds(sale: Sale): boolean;
  /** How loosely it binds: 2 for `or`, 1 for `and`. */
  looseness: number;
}

const quoted = (text: string, quote: string) => quote + text.replaceAll(quote, quote + quote) + quote;
const isPlain = (text: string) => /^[\p{L}\d][\p{L}\d ]*$/u.test(text);
const spelled = (text: string, quote: string) => (quote || !isPlain(text) ? quoted(text, quote || '"') : text);

const space = fc.constantFrom("", " ");
const quote = fc.constantFrom("", "", '"', "'");
const field = fc.constantFrom("user" as const, "kind" as const);
const value = fc.constantFrom("", "a", "a b", "ab", "007", "7", "é", "😀", 'x,"y"', "男", "女", "other", "a or b");
const ORDERS: Record<string, (a: any, b: any) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const order = fc.constantFrom(...Object.keys(ORDERS));
const valueOf = (text: string, mark: string) => spelled(text, / or /.test(text) ? "'" : mark);

const test: fc.Arbitrary<Omit<RandomCondition, "looseness">> = fc.oneof(
  fc.tuple(field, space, fc.constantFrom("=", "==", "!="), value, quote).map(([name, gap, operator, text, mark]) => ({
    text: name + gap + operator + gap + valueOf(text, mark),
    holds: (sale: Sale) => (sale[name] === text) === (operator !== "!="),
  })),
  fc
    .tuple(field, fc.boolean(), fc.array(value, { minLength: 1, maxLength: 12 }), quote, space)
    .map(([name, not, list, mark, gap]) => ({
      text: `${name}${not ? " not" : ""} in ${list.map((text) => valueOf(text, mark)).join(`,${gap}`)}`,
      holds: (sale: Sale) => list.includes(sale[name]) !== not,
    })),
  fc.tuple(space, order, fc.constantFrom(-1, 0, 1, 500.5, 1500)).map(([gap, operator, bound]) => ({
    text: `amount${gap}${operator}${gap}${bound}`,
    holds: ({ amount }: Sale) => amount !== "" && ORDERS[operator](Number(amount), bound),
  })),
  fc.tuple(order, fc.constantFrom("2024-02-29 23:00", "2024-03-01 00:30")).map(([operator, bound]) => ({
    text: `time${operator}${bound}`,
    holds: ({ time }: Sale) => ORDERS[operator](Date.parse(time), Date.parse(`${bound}Z`)),
  })),
  fc
    .tuple(field, fc.boolean(), fc.constantFrom("^a", "^(a|7)$", "[)(]|\\d", "^.$", "(a or b|é)"))
    .map(([name, not, source]) => ({
      text: `${name}${not ? "!~" : "~"}${source}`,
      holds: (sale: Sale) => new RegExp(source, "u").test(sale[name]) !== not,
    })),
);

const within = ({ text, looseness }: RandomCondition, most: number) => (looseness > most ? `(${text})` : text);

export const condition = fc.letrec<{ any: RandomCondition }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    test.map((leaf) => ({ ...leaf, looseness: 0 })),
    tie("any").map((inner) => ({
      text: `not ${within(inner, 0)}`,
      holds: (sale: Sale) => !inner.holds(sale),
      looseness: 0,
    })),
    fc.tuple(tie("any"), fc.constantFrom(" and ", " && ", "&&"), tie("any")).map(([a, word, b]) => ({
      text: within(a, 1) + word + within(b, 1),
      holds: (sale: Sale) => a.holds(sale) && b.holds(sale),
      looseness: 1,
    })),
    fc.tuple(tie("any"), fc.constantFrom(" or ", " || ", " OR "), tie("any")).map(([a, word, b]) => ({
      text: a.text + word + b.text,
      holds: (sale: Sale) => a.holds(sale) || b.holds(sale),
      looseness: 2,
    })),
  ),
})).any;
