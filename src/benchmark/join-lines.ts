// A table of users, and logs whose records name them. Made with the same size or rows, they belong together.
import { clock } from "./log-lines.ts";
import { listOf, type Random } from "./random.ts";
import type { Shape } from "./shape.ts";
import { withHeader } from "./table-lines.ts";

/** Less than any row of the table has, so that a log also names some users who are not in it. */
const BYTES_PER_USER = 80;
/** The same margin, where the table is given in rows. */
const USERS_PER_ROW = 1.1;
const REGULARS = 50_000;
const PLANS = ["free", "free", "free", "basic", "basic", "pro", "team"];
/** Multiplying by an odd number shuffles the 32-bit numbers, so each user has an id of their own, in no order. */
const SCATTER = 0x9e3779b1;

function userId(number: number): string {
  return `u${(Math.imul(number + 1, SCATTER) >>> 0).toString(16).padStart(8, "0")}`;
}

/** The table numbers its users from 1, so with `keys` a table of that many rows has all of them. */
function anyUser(random: Random, shape: Shape): number {
  if (shape.keys !== undefined) return random.between(1, shape.keys);
  return random.below("rows" in shape ? shape.rows * USERS_PER_ROW : shape.sizeBytes / BYTES_PER_USER);
}

export function userLines(random: Random): () => string {
  const names = listOf(20_000, () => random.word(4, 10));
  const teams = listOf(2000, () => random.word(5, 10));
  return withHeader("user,name,email,team,plan,token", (row) => {
    const [first, last, team] = [random.pick(names), random.pick(names), random.popular(teams)];
    return `${userId(row)},${first} ${last},${first}.${last}@${team}.example,${team},${random.pick(PLANS)},${random.hex(16)}`;
  });
}

function visits(random: Random, userNumber: () => number): () => string {
  const paths = listOf(2000, () => `/${random.word(4, 8)}/${random.word(4, 11)}`);
  const tick = clock(random, (date) => date.toISOString().replace(".000", ""));
  return () =>
    `{"time":"${tick().second}","user":"${userId(userNumber())}","path":"${random.popular(paths)}",` +
    `"trace":"${random.hex(16)}","bytes":${random.below(90_000)}}`;
}

export function visitLines(random: Random, shape: Shape): () => string {
  return visits(random, () => anyUser(random, shape));
}

export function regularVisitLines(random: Random, shape: Shape): () => string {
  const regulars = listOf(REGULARS, () => anyUser(random, shape));
  return visits(random, () => random.popular(regulars));
}
