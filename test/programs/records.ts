// Records for the sweeps, and the options that group, sort and dedupe share, each with its model.
import fc from "fast-check";

export interface Sale {
  user: string;
  kind: string;
  /** Two decimal places, or missing. */
  amount: string;
  time: string;
}

const sale: fc.Arbitrary<Sale> = fc.record({
  user: fc.constantFrom(
    "",
    "a",
    "a b",
    "ab",
    "a\0",
    "a\x01",
    "007",
    "7",
    "é",
    "\uff5e",
    "😀",
    'x,"y"',
    "x\ty\nz\\",
    "\ufeffa",
  ),
  kind: fc.constantFrom("男", "女", "other", ""),
  amount: fc.oneof(
    fc.constantFrom("", "1.00", "-1.00"),
    fc.integer({ min: -5000, max: 200_000 }).map((cents) => (cents / 100).toFixed(2)),
  ),
  time: fc.nat(4 * 3600).map((second) => new Date(Date.UTC(2024, 1, 29, 22, 0, second)).toISOString()),
});

export const sales = fc.array(sale, { maxLength: 60, size: "max" }).map((all) => [...all, ...all.slice(0, 5)]);
export const format = fc.constantFrom("csv" as const, "jsonl" as const);
export const CSV_HEADER = "user,kind,amount,time";

export function written({ user, kind, amount, time }: Sale, as: "csv" | "jsonl"): string {
  if (as === "jsonl") return JSON.stringify({ user, kind, amount, time });
  return [/[",\n]/.test(user) ? `"${user.replaceAll('"', '""')}"` : user, kind, amount, time].join();
}

export const CONDITIONS: Record<string, (sale: Sale) => boolean> = {
  "amount>=1": ({ amount }) => amount !== "" && Number(amount) >= 1,
  "amount<500.5": ({ amount }) => amount !== "" && Number(amount) < 500.5,
  "kind!=other": ({ kind }) => kind !== "other",
  "kind=": ({ kind }) => kind === "",
  "user!~^a": ({ user }) => !user.startsWith("a"),
  "time<2024-03-01": ({ time }) => time < "2024-03",
};

export const refining = fc.record({
  where: fc.subarray(Object.keys(CONDITIONS), { maxLength: 2 }),
  route: fc.constantFrom(undefined, undefined, "kind=男,女"),
});

/** The records of each part. */
export function refined(all: Sale[], { where, route }: { where: string[]; route?: string }): Sale[][] {
  const kept = all.filter((record) => where.every((condition) => CONDITIONS[condition](record)));
  const partOf = ({ kind }: Sale) => (kind === "男" ? 0 : kind === "女" ? 1 : 2);
  return route ? [0, 1, 2].map((part) => kept.filter((record) => partOf(record) === part)) : [kept];
}

export function byFields<T>(...orders: ((a: T, b: T) => number)[]): (a: T, b: T) => number {
  return (a, b) => orders.reduce((order, compare) => order || compare(a, b), 0);
}

/** Numbers in order, a missing one first. */
export function byNumber(a: string, b: string): number {
  return a === "" || b === "" ? a.length - b.length : Number(a) - Number(b);
}
