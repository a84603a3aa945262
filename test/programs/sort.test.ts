import fc from "fast-check";
import { expect, test } from "vitest";
import { dedupe, sort } from "../../dist/index.js";
import { byBytes, groupBy } from "../models.ts";
import { property, seededRandom, textOf } from "../property.ts";
import { byFields, byNumber, CSV_HEADER, format, refined, refining, type Sale, sales, written } from "./records.ts";
import { engine, partsOf, textOfLines } from "./sweep.ts";

const ORDERS: Record<string, (a: Sale, b: Sale) => number> = {
  user: (a, b) => byBytes(a.user, b.user),
  "user:desc": (a, b) => byBytes(b.user, a.user),
  kind: (a, b) => byBytes(a.kind, b.kind),
  "amount:num": (a, b) => byNumber(a.amount, b.amount),
  "amount:num:desc": (a, b) => byNumber(b.amount, a.amount),
  "time:time:desc": (a, b) => Date.parse(b.time) - Date.parse(a.time),
};

const headerOf = (as: string) => (as === "csv" ? CSV_HEADER : undefined);
const withHeader = (as: string, parts: string[][]) =>
  parts.map((lines, part) => textOfLines(as === "csv" && part === 0 ? [CSV_HEADER, ...lines] : lines));

const sortKeys = fc.shuffledSubarray(Object.keys(ORDERS), { minLength: 1, maxLength: 3 });

property(
  "sort --by agrees with a stable sort",
  25,
  fc.tuple(sales, format, sortKeys, refining, engine),
  async ([all, as, by, refine, settings]) => {
    const write = (rows: Sale[]) => rows.map((sale) => written(sale, as));
    const { parts } = await partsOf(sort, { format: as, by, ...refine }, settings, write(all), headerOf(as));
    const order = byFields(...by.map((key) => ORDERS[key]));
    expect(parts).toEqual(
      withHeader(
        as,
        refined(all, refine).map((rows) => write(rows.sort(order))),
      ),
    );
  },
);

const lines = fc.array(textOf([..."0019-. \tae\0é😀\uff5e"], 4), { maxLength: 60, size: "max" });
const flags = fc.record({ numeric: fc.boolean(), reverse: fc.boolean(), reducers: fc.constantFrom(1, 4) });

/** As `sort -n` reads it, times 10^400. */
function leadingNumber(line: string): bigint {
  const [, sign, whole, fraction = ""] = /^[ \t]*(-?)(\d*)(?:\.(\d*))?/.exec(line)!;
  return BigInt(sign + whole + fraction.padEnd(400, "0"));
}

property(
  "sort of whole lines agrees with a stable sort",
  20,
  fc.tuple(lines, flags, engine),
  async ([all, options, settings]) => {
    const { parts } = await partsOf(sort, options, settings, all);
    const order = options.numeric ? (a: string, b: string) => Number(leadingNumber(a) - leadingNumber(b)) : byBytes;
    expect(parts).toHaveLength(options.reducers);
    expect(parts.join("")).toBe(textOfLines(all.toSorted((a, b) => (options.reverse ? order(b, a) : order(a, b)))));
  },
);

const dedupeOptions = fc.record({
  by: fc.shuffledSubarray(["user", "kind", "amount"] as const, { maxLength: 2 }),
  count: fc.boolean(),
  keepOrder: fc.boolean(),
});

property(
  "dedupe agrees with its model",
  30,
  fc.tuple(sales, format, dedupeOptions, refining, engine),
  async ([all, as, options, refine, settings]) => {
    const write = (sale: Sale) => written(sale, as);
    const { parts } = await partsOf(
      dedupe,
      { format: as, ...options, ...refine },
      settings,
      all.map(write),
      headerOf(as),
    );
    const keys = options.by.length > 0 ? options.by.map((field) => (sale: Sale) => sale[field]) : [write];
    const expected = refined(all, refine).map((rows) => {
      let keyless = 0;
      const keyOf = (sale: Sale) =>
        as === "csv" && keys.every((key) => key(sale) === "")
          ? `${keyless++}`
          : JSON.stringify(keys.map((key) => key(sale)));
      const groups = [...groupBy(rows, keyOf).values()];
      if (!options.keepOrder)
        groups.sort(byFields(...keys.map((key) => (a: Sale[], b: Sale[]) => byBytes(key(a[0]), key(b[0])))));
      return groups.map((members) => write(members[0]) + (options.count ? `\t${members.length}` : ""));
    });
    expect(parts).toEqual(withHeader(as, expected));
  },
);

test("a sort of more than a worker can hold", async () => {
  const random = seededRandom(1);
  const all = Array.from({ length: 70_000 }, () => String(random(2 ** 32)).padEnd(1000, "."));
  const { parts, stats } = await partsOf(
    sort,
    {},
    { workers: 1, memory: "256M", splits: 1, files: 1, gzip: false },
    all,
  );
  expect(parts[0] === textOfLines(all.toSorted())).toBe(true);
  expect(stats.counters.spills).toBeGreaterThan(1);
});
