// Random questions for `group`, with every option that shapes a result, and a plain model of them.
import fc from "fast-check";
import { expect } from "vitest";
import { group } from "../../dist/index.js";
import { byBytes, groupBy } from "../models.ts";
import { property } from "../property.ts";
import { condition } from "./conditions.ts";
import { AGGREGATES, textOf } from "./group-model.ts";
import { byFields, byNumber, CSV_HEADER, format, type Sale, sales, written } from "./records.ts";
import { engine, partsOf } from "./sweep.ts";

type Row = Record<string, string>;

const HOUR_MS = 3_600_000;
const hourOf = (ms: number) => new Date(ms).toISOString().replace(".000", "");
const KEYS: Record<string, { of(sale: Sale): string; next?(name: string): string }> = {
  kind: { of: ({ kind }) => kind },
  initial: { of: ({ user }) => (/^\w/.exec(user)?.[0] ?? "").toUpperCase() },
  "time:1h": { of: ({ time }) => `${time.slice(0, 13)}:00:00Z`, next: (name) => hourOf(Date.parse(name) + HOUR_MS) },
  "amount:400": {
    of: ({ amount }) => amount && String(Math.floor(Number(amount) / 400) * 400),
    next: (name) => String(Number(name) + 400),
  },
};
const nameOf = (key: string) => key.split(":")[0];
const byColumn = (name: string) => (a: Row, b: Row) =>
  (["kind", "initial", "time"].includes(name) ? byBytes : byNumber)(a[name], b[name]);
const ofKeys = (names: string[]) => (row: Row) => JSON.stringify(names.map((name) => row[name]));

const question = fc.record({
  by: fc.shuffledSubarray(Object.keys(KEYS), { minLength: 1, maxLength: 3 }),
  aggregate: fc.constantFrom("count", "sum:amount", "max:amount", "distinct:user", "share:amount>=1"),
  where: fc.option(condition, { freq: 2 }),
  fill: fc.boolean(),
  pivot: fc.option(fc.nat(2), { freq: 2 }),
  calc: fc.boolean(),
  least: fc.constantFrom(undefined, undefined, 1, 2),
  order: fc.array(fc.tuple(fc.nat(3), fc.boolean()), { maxLength: 2 }),
  top: fc.constantFrom(undefined, 1, 3),
  per: fc.option(fc.nat(2), { freq: 2 }),
});

function filled(rows: Row[], by: string[], key: string, empty: string): Row[] {
  const name = nameOf(key);
  const present = rows.filter((row) => row[name]).sort(byColumn(name));
  const range: string[] = present.length > 0 ? [present[0][name]] : [];
  while (range.at(-1) !== present.at(-1)?.[name]) range.push(KEYS[key].next!(range.at(-1)!));
  const lines = groupBy(rows, ofKeys(by.map(nameOf).filter((other) => other !== name)));
  return [...lines.values()].flatMap((line) => [
    ...line,
    ...range
      .filter((bucket) => !line.some((row) => row[name] === bucket))
      .map((bucket) => ({ ...line[0], [name]: bucket, n: empty })),
  ]);
}

export function shapingProperty(runs: number): void {
  property(
    "a shaped result agrees with its model",
    runs,
    fc.tuple(sales, format, question, engine),
    async ([all, as, asked, settings]) => {
      const { by, aggregate, where, calc, least, top } = asked;
      const valueOf = (members: Sale[]) => String(AGGREGATES[aggregate](members) ?? "");
      const fill = asked.fill && by.some((key) => KEYS[key].next);
      const pivot = asked.pivot === null ? undefined : nameOf(by[asked.pivot % by.length]);
      const keys = by.map(nameOf).filter((name) => name !== pivot);
      const order = asked.order.map(([index, descending]) => ({ name: keys[index] ?? "n", descending }));
      const per = top && asked.per !== null ? keys[asked.per % keys.length] : undefined;

      const groups = groupBy(all.filter(where?.holds ?? Boolean), (sale) =>
        JSON.stringify(by.map((key) => KEYS[key].of(sale))),
      );
      let rows: Row[] = [...groups.values()].map((members) => ({
        ...Object.fromEntries(by.map((key) => [nameOf(key), KEYS[key].of(members[0])])),
        n: valueOf(members),
      }));
      for (const key of by) if (fill && KEYS[key].next) rows = filled(rows, by, key, valueOf([]));
      const values = pivot ? [...new Set(rows.toSorted(byColumn(pivot)).map((row) => row[pivot]))] : ["n"];
      if (pivot) {
        rows = [...groupBy(rows, ofKeys(keys)).values()].map((line) => {
          const numbers = line.filter(({ n }) => n).map(({ n }) => Number(n));
          const summary = /^(count|sum)/.test(aggregate)
            ? numbers.reduce((a, b) => a + Math.round(100 * b), 0) / 100
            : Math.max(...numbers);
          const cells = values.map((value) => [
            `=${value}`,
            line.find((row) => row[pivot] === value)?.n ?? valueOf([]),
          ]);
          return { ...line[0], ...Object.fromEntries(cells), n: numbers.length > 0 ? String(summary) : "" };
        });
      }
      const ranking = top && order.length === 0 ? [{ name: "n", descending: true }] : order;
      rows = rows
        .map((row) => ({ ...row, twice: row.n && String(2 * Number(row.n)) }))
        .filter(({ n }) => least === undefined || (n !== "" && Number(n) >= least))
        .sort(
          byFields(
            ...(per ? [byColumn(per)] : []),
            ...ranking.map(
              ({ name, descending }) =>
                (a: Row, b: Row) =>
                  (descending ? -1 : 1) * byColumn(name)(a, b),
            ),
            ...keys.map(byColumn),
          ),
        );
      rows = [...groupBy(rows, ofKeys(per ? [per] : [])).values()].flatMap((section) => section.slice(0, top));
      const cells = [...keys, ...values.map((value) => (pivot ? `=${value}` : value)), ...(calc ? ["twice"] : [])];
      const header = [...keys, ...(pivot && rows.length === 0 ? [] : values), ...(calc ? ["twice"] : [])];

      const options = {
        format: as,
        by,
        agg: `n=${aggregate}`,
        let: 'initial=(/^\\w/.exec(user)?.[0] ?? "").toUpperCase()',
        where: where?.text,
        calc: calc ? "twice=n + n" : undefined,
        having: least === undefined ? undefined : `n>=${least}`,
        order: order.map(({ name, descending }) => name + (descending ? ":desc" : "")),
        header: true,
      };
      const lines = all.map((sale) => written(sale, as));
      const { parts } = await partsOf(
        group,
        { ...options, fill, pivot, top, per },
        settings,
        lines,
        as === "csv" ? CSV_HEADER : undefined,
      );
      expect(parts).toEqual([textOf([header, ...rows.map((row) => cells.map((name) => row[name]))])]);
    },
  );
}
