import fc from "fast-check";
import { expect } from "vitest";
import { group } from "../../dist/index.js";
import { formatDecimal } from "../../src/encoding/decimal.ts";
import { groupBy, hadoopPart } from "../models.ts";
import { property, seededRandom } from "../property.ts";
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

const NUMBER_AGGREGATES = Object.keys(AGGREGATES).filter((name) => !/^(first|last|earliest|latest)/.test(name));

property(
  "so do many small groups of numbers, which the kernels write",
  6,
  fc.tuple(fc.nat(), fc.shuffledSubarray(NUMBER_AGGREGATES, { minLength: 4 }), engine),
  async ([seed, agg, settings]) => {
    const random = seededRandom(seed);
    const all = Array.from({ length: 150 }, (_, key) =>
      Array.from({ length: [1, 2, 3, 47, 48, 49, 200][random(7)] }, () => ({
        kind: random(9) ? `k${key}` : `k\\${key}`,
        user: random(5) ? `u${random(20)}` : "",
        amount: random(8) ? ((random(key % 2 ? 5000 : 1101) - 1000) / 100).toFixed(2) : "",
        time: "",
      })),
    )
      .flat()
      .map((sale) => ({ sale, place: random(2 ** 30) }))
      .sort((a, b) => a.place - b.place)
      .map(({ sale }) => sale);
    const lines = all.map((sale) => written(sale, "csv"));
    const { parts } = await partsOf(group, { format: "csv", by: "kind", agg }, settings, lines, CSV_HEADER);
    expect(parts).toEqual([textOf(model(all, ["kind"], agg))]);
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

/** Texts on both sides of the length that a group's state has room for, which differ only near their ends. */
const keptRow = fc.record({
  key: fc.nat(5),
  text: fc.tuple(fc.constantFrom(0, 0, 44, 45, 46, 47, 300), fc.stringMatching(/^[ab]{0,3}$/)),
  second: fc.option(fc.nat(2)),
  zeros: fc.constantFrom(1, 2, 15, 16, 17, 18, 19, 30),
});

property(
  "a kept text is the right one, whether it and its rivals are short or long",
  8,
  fc.tuple(fc.array(keptRow, { minLength: 20, maxLength: 90, size: "max" }), engine),
  async ([drawn, settings]) => {
    const rows = drawn.map(({ key, text: [front, end], second, zeros }) => ({
      k: String(key),
      v: "x".repeat(front) + end,
      t: second === null ? "" : `2024-03-01T10:00:0${second}.${"0".repeat(zeros)}Z`,
    }));
    const options = { format: "jsonl", by: "k", agg: "first:v,last:v,earliest:t,latest:t" };
    const { parts } = await partsOf(
      group,
      options,
      settings,
      rows.map((row) => JSON.stringify(row)),
    );
    const expected = [...groupBy(rows, ({ k }) => k)].map(([key, members]) => {
      const texts = members.map(({ v }) => v).filter(Boolean);
      const times = members
        .map(({ t }) => t)
        .filter(Boolean)
        .sort();
      return [key, texts[0], texts.at(-1), times[0], times.at(-1)].map((cell) => cell ?? "");
    });
    expect(parts).toEqual([textOf(expected.sort())]);
  },
);

/** A group's numbers lie close together, at a size where doubles may or may not hold their sums and squares exactly. */
const closeNumbers = fc
  .record({
    power: fc.nat(19),
    places: fc.nat(11),
    sign: fc.constantFrom(1n, -1n),
    offsets: fc.array(fc.bigInt(-999n, 999n), { minLength: 2, maxLength: 6 }),
  })
  .map(({ power, places, sign, offsets }) => ({
    places,
    all: offsets.map((offset) => sign * 3n * 10n ** BigInt(power) + offset),
  }));

property(
  "means and variances are the doubles nearest to the exact ones",
  3,
  fc.array(closeNumbers, { minLength: 300, maxLength: 300 }),
  async (groups) => {
    const keyOf = (index: number) => String(1000 + index);
    const lines = groups.flatMap(({ all, places }, index) =>
      all.map((digits) => `${keyOf(index)},${formatDecimal({ digits, places }, index % 2 === 0)}`),
    );
    const nearest = (top: bigint, bottom: bigint, places: number) =>
      Number(`${(top * 10n ** 90n) / bottom}e-${90 + places}`);
    const expected = groups.map(({ all, places }, index) => {
      const count = BigInt(all.length);
      const [total, squares] = [1n, 2n].map((power) => all.reduce((sum, each) => sum + each ** power, 0n));
      const variance = nearest(count * squares - total * total, count * (count - 1n), 2 * places);
      return [keyOf(index), String(nearest(total, count, places)), String(Math.sqrt(variance))];
    });
    const options = { format: "csv", decimal: "point", by: "k", agg: "mean:n,stddev:n" };
    expect((await outputOf(group, options, ["k,n", ...lines])).text).toBe(textOf(expected));
  },
);
