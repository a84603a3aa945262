import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, readLine } from "./read.ts";

const PATHS = ["a", "b", "a.b", "a.a", "a.b.c", "é", "d.e", "a_key_longer_than_one_vector"];
/** `d` is never an object's key beside `d.e`, where either could claim the path. */
const KEYS = ["a", "a", "b", "b", "c", "\\u0061", "é", "\\u00e9", "d.e", "", "a_key_longer_than_one_vector", 'x\\"'];
const STRAYS = [...'{}[]",:\\ \t0-.eu\x01\x7f', "null", "\n"];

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
const space = fc.constantFrom("", "", "", "", " ", "\t ");

/** JSON with a `%` in the place of each value that changes from line to line. */
const { object: skeleton, value: anySkeleton } = fc.letrec<{ value: string; object: string; array: string }>((tie) => ({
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

const filling = fc.oneof(
  { weight: 8, arbitrary: scalar },
  anySkeleton.map((text) => text.replaceAll("%", "1")),
);

/** Most lines share a few skeletons, as in a real log. */
const log = fc
  .tuple(
    fc.array(fc.oneof({ weight: 8, arbitrary: skeleton }, anySkeleton), { minLength: 1, maxLength: 3 }),
    fc.array(fc.tuple(fc.nat(7), fc.array(filling, { minLength: 1, maxLength: 5 })), { maxLength: 25, size: "max" }),
  )
  .chain(([skeletons, lines]) =>
    fc.tuple(
      ...lines.map(([choice, values]) => {
        let next = 0;
        const text = (skeletons[choice] ?? skeletons[0]).replaceAll("%", () => values[next++ % values.length]);
        return damaged(fc.constant(text), STRAYS);
      }),
    ),
  )
  .map((lines) => lines.join("\n"));

function valueAt(value: any, path: string): unknown {
  if (path === "d.e" && value?.["d.e"] !== undefined) return value["d.e"];
  return path.split(".").reduce((inner, key) => (typeof inner === "object" ? inner?.[key] : undefined), value);
}

/** A string is its text and anything else is JSON as it was written, so both sides are parsed where they can be. */
function parsedCell(cell: string): string {
  try {
    return JSON.stringify(JSON.parse(cell));
  } catch {
    return cell;
  }
}

property(
  "scanner jsonl",
  1000,
  fc.tuple(log, fc.shuffledSubarray(PATHS), fc.nat(3), cutting),
  ([text, wanted, split, cuts]) => {
    const expected = byLine(text, (line) => {
      if (/^[ \t]*$/.test(line)) return undefined;
      try {
        const record = JSON.parse(line);
        return wanted
          .map((path) => valueAt(record, path) ?? "")
          .map((value) => (typeof value === "string" ? value.toWellFormed() : JSON.stringify(value)));
      } catch {
        return "bad";
      }
    });
    // Each split learns its skeleton anew, so most cases have just one.
    const splitBytes = split === 0 ? cuts.splitBytes : 2 ** 30;
    return expectReading(text, { format: "jsonl" }, wanted, { ...cuts, splitBytes }, expected, (cells) =>
      cells.map(parsedCell),
    );
  },
);

test.each([
  ['{"a":NaN}', "not valid JSON: it has no NaN or Infinity; write null"],
  ["// exported", "not valid JSON: it has no comments or code fences"],
  ['{"a":1,}', "not valid JSON: a comma has no value after it"],
  ['{"a":":NaN,"', "not valid JSON"],
])("the reason for %s", async (line, reason) => {
  expect(await readLine(line, { format: "jsonl" }, ["a"])).toBe(reason);
});
