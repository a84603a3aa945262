import fc from "fast-check";
import { expect } from "vitest";
import { WrongGuess } from "../../src/core/errors.ts";
import { property } from "../property.ts";
import { readCut } from "./read.ts";

const WHOLE = { splitBytes: 2 ** 30, readBytes: 2 ** 30 };

const inner = fc.constantFrom<unknown>(1, "{}", null, [{ z: 1 }], {}, { x: 1 }, { y: 1 }, { x: 1, y: { z: 1 } });
const record = fc.dictionary(fc.constantFrom("a", "b", "a.x"), inner, { maxKeys: 2, noNullPrototype: true });

const pathsOf = (object: object, prefix = ""): string[] =>
  Object.entries(object).flatMap(([key, value]) =>
    JSON.stringify(value).startsWith('{"') ? pathsOf(value, `${prefix}${key}.`) : prefix + key,
  );

property(
  "a guess of the fields is refused exactly when a record has another",
  300,
  fc.tuple(
    fc.array(record, { minLength: 1, maxLength: 3 }),
    fc.oneof(
      record,
      inner.map((a) => ({ a })),
    ),
    fc.nat(20),
  ),
  async ([usual, odd, place]) => {
    const guessedFields = [...new Set(usual.flatMap((each) => pathsOf(each)))];
    // The odd record differs from the first in some values, and may well fit its skeleton.
    const changed = { ...usual[0], ...odd };
    const records = Array.from({ length: 21 }, (_, row) => (row === place ? changed : usual[row % usual.length]));
    const text = records.map((each) => `${JSON.stringify(each)}\n`).join("");
    const error = await readCut(text, { format: "jsonl", guessedFields }, guessedFields, WHOLE).then(
      () => undefined,
      (thrown) => thrown,
    );
    const isRight = pathsOf(changed).every((field) => guessedFields.includes(field));
    expect(error).toEqual(isRight ? undefined : expect.any(WrongGuess));
  },
);
