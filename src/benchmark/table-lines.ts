import { listOf, type Random } from "./random.ts";

const SEXES = ["男", "女", "男", "女", "男", "女", "未知"];
const WIDE_COLUMNS = 200;

/** The header comes together with the first row, so that it does not count as one. */
export function withHeader(header: string, row: (rowNumber: number) => string): () => string {
  let rowNumber = 0;
  return () => (++rowNumber === 1 ? `${header}\n${row(rowNumber)}` : row(rowNumber));
}

function amount(random: Random): string {
  return `${random.below(2000)}.${random.below(10)}${random.below(10)}`;
}

/** A user always has the same sex. One item in fifty has a comma in its name, and so is quoted. */
export function salesLines(random: Random): () => string {
  const users = listOf(1_000_000, (index) => [`u${index.toString(36)}${random.word(4)}`, random.pick(SEXES)].join());
  const items = listOf(5000, (index) =>
    index % 50 === 0 ? `"${random.word(6)}, ${random.word(5)}"` : random.word(5, 12),
  );
  return withHeader(
    "order,user,sex,item,quantity,amount",
    (order) => `${order},${random.pick(users)},${random.pick(items)},${random.between(1, 9)},${amount(random)}`,
  );
}

/** Columns `c1` to `c200`: the odd ones hold words, the even ones whole numbers. */
export function wideLines(random: Random): () => string {
  const words = listOf(5000, () => random.word(3, 9));
  const cell = (index: number) => (index % 2 === 0 ? random.pick(words) : random.below(10_000));
  return withHeader(listOf(WIDE_COLUMNS, (index) => `c${index + 1}`).join(), () => listOf(WIDE_COLUMNS, cell).join());
}

function keyedAmounts(random: Random, key: () => string): () => string {
  return withHeader("key,amount", () => `${key()},${amount(random)}`);
}

export function longKeyLines(random: Random): () => string {
  const prefix = listOf(20, () => `/${random.word(9)}`).join("");
  const keys = listOf(100_000, () => [prefix, random.word(20, 100)].join("/"));
  return keyedAmounts(random, () => random.pick(keys));
}

export function fewKeyLines(random: Random): () => string {
  const keys = ["north", "east", "south", "west"];
  return keyedAmounts(random, () => random.pick(keys));
}

export function distinctKeyLines(random: Random): () => string {
  return keyedAmounts(random, () => random.hex(12));
}

/** The shape of the One Billion Row Challenge: 413 stations, some with names that are not ASCII. */
export function measurementLines(random: Random): () => string {
  const stations = listOf(413, (index) => ({
    name: random.word(3, 11) + (index % 9 ? "" : random.pick([" City", "é", "ão"])) + index.toString(36),
    meanTenths: random.between(-50, 250),
  }));
  return () => {
    const { name, meanTenths } = random.pick(stations);
    return `${name};${((meanTenths + random.below(300) - random.below(300)) / 10).toFixed(1)}`;
  };
}
