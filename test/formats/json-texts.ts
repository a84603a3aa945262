// Valid JSON texts for properties, and a model of what a dotted path finds in them.
import fc from "fast-check";
import { damaged, textOf } from "../property.ts";

export const PATHS = [
  "0",
  "a.0",
  "a.1.b",
  "b.0.0",
  "a",
  "b",
  "a.b",
  "a.a",
  "a.b.c",
  "é",
  "d.e",
  "a_key_longer_than_one_vector",
];
/** `d` is never an object's key beside `d.e`, where either could claim the path. */
const KEYS = [
  "0",
  "a",
  "a",
  "b",
  "b",
  "c",
  "\\u0061",
  "é",
  "\\u00e9",
  "d.e",
  "",
  "a_key_longer_than_one_vector",
  'x\\"',
];
export const STRAYS = [...'{}[]",:\\ \t0-.eu\x01\x7f', "null", "\n"];

const string = textOf(
  [
    "x",
    "é",
    "😀",
    " ",
    "{",
    "}",
    ",",
    ":",
    '\\"',
    "\\\\",
    "\\n",
    "\\/",
    "\\b",
    "\\u00e9",
    "\\ud83d\\ude00",
    "\\ud83d",
    "\\u0000",
  ],
  4,
).map((text) => `"${text}"`);
const scalar = fc.oneof(
  string,
  fc.integer().map(String),
  fc.constantFrom("true", "false", "null", "0", "-0", "1.50", "1e5", "-2.5E-3", "12345678901234567890123"),
);

/** JSON with a `%` in the place of each value that changes from line to line. */
const skeletons = (space: fc.Arbitrary<string>) =>
  fc.letrec<{ value: string; object: string; array: string }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      { weight: 4, arbitrary: fc.constant("%") },
      { weight: 2, arbitrary: tie("object") },
      tie("array"),
    ),
    object: fc
      .array(fc.tuple(space, fc.constantFrom(...KEYS), space, tie("value"), space), { maxLength: 4 })
      .map((members) => `{${members.map(([a, key, b, value, c]) => `${a}"${key}"${c}:${b}${value}${c}`).join(",")}}`),
    array: fc
      .tuple(fc.array(tie("value"), { maxLength: 3 }), space)
      .map(([items, gap]) => `[${gap}${items.join(`,${gap}`)}]`),
  }));

/** Most of the texts share a few skeletons, as in a real log. `spaces` may stand between their tokens. */
export function jsonTexts(spaces: readonly string[]): fc.Arbitrary<string[]> {
  const { object, value } = skeletons(fc.constantFrom("", "", "", "", ...spaces));
  const nested = fc.tuple(value, scalar).map(([text, inner]) => text.replaceAll("%", () => inner));
  const quoted = damaged(nested, STRAYS).map((text) => JSON.stringify(text));
  const filling = fc.oneof({ weight: 8, arbitrary: scalar }, nested, quoted);
  return fc
    .tuple(
      fc.array(fc.oneof({ weight: 8, arbitrary: object }, value), { minLength: 1, maxLength: 3 }),
      fc.array(fc.tuple(fc.nat(7), fc.array(filling, { minLength: 1, maxLength: 5 })), { maxLength: 25, size: "max" }),
    )
    .map(([shapes, records]) =>
      records.map(([choice, values]) => {
        let next = 0;
        return (shapes[choice] ?? shapes[0]).replaceAll("%", () => values[next++ % values.length]);
      }),
    );
}

/** The object or array that a value is, or that its text stands for. */
export function opened(value: unknown): any {
  try {
    const parsed = typeof value === "string" ? JSON.parse(value.toWellFormed()) : value;
    return typeof parsed === "object" ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export function valueAt(record: any, path: string): unknown {
  if (typeof record !== "object") return undefined;
  if (path === "d.e" && record?.["d.e"] !== undefined) return record["d.e"];
  return path.split(".").reduce((inner, key) => opened(inner)?.[key], record);
}

export function cellOf(value: unknown): string {
  return typeof value === "string"
    ? value.toWellFormed()
    : value === undefined || value === null
      ? ""
      : JSON.stringify(value);
}

export function cellsAt(record: unknown, paths: readonly string[]): string[] {
  return paths.map((path) => cellOf(valueAt(record, path)));
}

/** A string is its text and anything else is JSON as it was written, so both sides are parsed where they can be. */
export function parsedCell(cell: string): string {
  try {
    return JSON.stringify(JSON.parse(cell));
  } catch {
    return cell;
  }
}
