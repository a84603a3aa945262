import fc from "fast-check";
import { expect } from "vitest";
import { group } from "../../dist/index.js";
import { formatDecimal } from "../../src/encoding/decimal.ts";
import { hadoopPart } from "../models.ts";
import { property } from "../property.ts";
import { AGGREGATES, KEYS, model, textOf } from "./group-model.ts";
import { CSV_HEADER, format, refined, refining, sales, written } from "./records.ts";
import { engine, outputOf, partsOf } from "./sweep.ts";

const query = fc.record({
  by: fc.shuffledSubarray(Object.keys(KEYS)),
  agg: fc.shuffledSubarray(Object.keys(AGGREGATES), { minLength: 1 }),
  top: fc.constantFrom(undefined, undefined, 1, 4),
});

property(
  "group agrees with its model",
  50,
  fc.tuple(sales, format, query, refining, engine),
  async ([all, as, { by, agg, top }, refine, settings]) => {
    if (/^(first|last|earliest|latest)/.test(agg[0])) top = undefined;
    const lines = all.map((sale) => written(sale, as));
    const { parts } = await partsOf(
      group,
      { format: as, by, agg, top, ...refine },
      settings,
      lines,
      as === "csv" ? CSV_HEADER : undefined,
    );
    const expected = refined(all, refine).map((rows) => model(rows, by, agg, top));
    if (by.length === 0 && !refine.route && expected[0].length === 0)
      expected[0].push(agg.map((name) => String(AGGREGATES[name]([]) ?? "")));
    expect(parts).toEqual(expected.map(textOf));
  },
);

property("a group's part is Hadoop's for its key", 5, fc.tuple(sales, engine), async ([all, settings]) => {
  const agg = ["count", "distinct:user", "p50:amount"];
  const lines = all.map((sale) => written(sale, "jsonl"));
  const { parts } = await partsOf(group, { format: "jsonl", by: "user", agg, reducers: 5 }, settings, lines);
  const table = model(all, ["user"], agg);
  expect(parts).toEqual(
    [0, 1, 2, 3, 4].map((part) => textOf(table.filter(([user]) => hadoopPart(Buffer.from(user), 5) === part))),
  );
});

/** Numbers of any length, as their shortest text. Many share a long front. */
const longNumber = fc
  .tuple(fc.boolean(), fc.constantFrom(0, 0, 0, 9, 30, 600), fc.bigInt(0n, 99_999n), fc.nat(6))
  .map(([isNegative, front, last, places]) => {
    const digits = (isNegative ? -1n : 1n) * (BigInt("7".repeat(front) + "00000") + last);
    return { value: digits * 10n ** BigInt(6 - places), text: formatDecimal({ digits, places }, true) };
  });

property(
  "a percentile is the value at its rank, for numbers of any sign and length",
  5,
  fc.array(fc.array(longNumber, { minLength: 1, maxLength: 80, size: "max" }), { minLength: 9, maxLength: 9 }),
  async (groups) => {
    const percents = [1, 25, 50, 90, 100];
    const lines = groups.flatMap((numbers, key) => [`${key},`, ...numbers.map(({ text }) => `${key},${text}`)]);
    const options = { format: "csv", decimal: "point", by: "k", agg: percents.map((percent) => `p${percent}:n`) };
    const expected = groups.map((numbers, key) => {
      const sorted = numbers.toSorted((a, b) => Number(a.value > b.value) - Number(a.value < b.value));
      return [String(key), ...percents.map((percent) => sorted[Math.ceil((percent * sorted.length) / 100) - 1].text)];
    });
    expect((await outputOf(group, options, ["k,n", ...lines])).text).toBe(textOf(expected));
  },
);
