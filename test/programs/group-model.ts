// A plain model of `group`.
import { byBytes, groupBy } from "../models.ts";
import { byFields, byNumber, CONDITIONS, type Sale } from "./records.ts";
import { textOfLines } from "./sweep.ts";

export const KEYS: Record<string, (sale: Sale) => string> = {
  user: ({ user }) => user,
  kind: ({ kind }) => kind,
  "time:1h": ({ time }) => `${time.slice(0, 13)}:00:00Z`,
};

const present = (rows: Sale[], field: keyof Sale) => rows.map((row) => row[field]).filter(Boolean);
const amounts = (rows: Sale[]) =>
  present(rows, "amount")
    .map(Number)
    .sort((a, b) => a - b);
const cents = (rows: Sale[]) => amounts(rows).reduce((total, amount) => total + Math.round(amount * 100), 0);
const percentile = (percent: number) => (rows: Sale[]) =>
  amounts(rows).at(Math.ceil((percent * amounts(rows).length) / 100) - 1);

export const AGGREGATES: Record<string, (rows: Sale[]) => string | number | undefined> = {
  count: (rows) => rows.length,
  "count:amount>=1": (rows) => rows.filter(CONDITIONS["amount>=1"]).length,
  "sum:amount": (rows) => (cents(rows) / 100).toFixed(amounts(rows).length > 0 ? 2 : 0),
  "min:amount": (rows) => amounts(rows)[0],
  "max:amount": (rows) => amounts(rows).at(-1),
  "mean:amount": (rows) => (amounts(rows).length > 0 ? cents(rows) / (100 * amounts(rows).length) : undefined),
  "p50:amount": percentile(50),
  "p95:amount": percentile(95),
  "share:amount>=1": (rows) =>
    rows.length > 0 ? rows.filter(CONDITIONS["amount>=1"]).length / rows.length : undefined,
  "stddev:amount": (rows) => {
    const all = amounts(rows).map((amount) => Math.round(amount * 100));
    const spread = all.length * all.reduce((total, each) => total + each * each, 0) - cents(rows) ** 2;
    return all.length > 1 ? Math.sqrt(spread / (all.length * (all.length - 1) * 100 ** 2)) : undefined;
  },
  "earliest:time": (rows) => present(rows, "time").sort()[0],
  "latest:time": (rows) => present(rows, "time").sort().at(-1),
  "distinct:user": (rows) => new Set(present(rows, "user")).size,
  "first:user": (rows) => present(rows, "user")[0],
  "last:amount": (rows) => present(rows, "amount").at(-1),
};

const escaped = (cell: string) => cell.replace(/[\t\n\\]/g, (plain) => JSON.stringify(plain).slice(1, -1));

export function model(rows: Sale[], by: string[], agg: string[], top?: number): string[][] {
  const table = [...groupBy(rows, (row) => JSON.stringify(by.map((key) => KEYS[key](row))))]
    .map(([key, members]): string[] => [
      ...JSON.parse(key),
      ...agg.map((name) => String(AGGREGATES[name](members) ?? "")),
    ])
    .sort(byFields(...by.map((_, cell) => (a: string[], b: string[]) => byBytes(a[cell], b[cell]))));
  return top ? table.sort((a, b) => byNumber(b[by.length], a[by.length])).slice(0, top) : table;
}

export const textOf = (table: string[][]) => textOfLines(table.map((row) => row.map(escaped).join("\t")));
