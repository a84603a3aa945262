// The examples that compute something, each against a plain version of its algorithm on random data.
import { join } from "node:path";
import { expect, test } from "vitest";
import { streamJob } from "#dist/index.js";
import { type Files, folderWith, ROOT } from "../helpers.ts";
import { seededRandom } from "../property.ts";

const DIGITS = 9;
const total = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const near = (number: number) => expect.closeTo(number, DIGITS);
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

async function pairsOf(example: string, files: Files, optionsIn: (folder: string) => object) {
  const options = { workers: 2, splitSize: "2K", ...optionsIn(folderWith(files)) };
  const pairs = [];
  for await (const pair of streamJob(join(ROOT, "examples", example), options)) pairs.push(pair);
  return pairs;
}

test("page-rank", async () => {
  const random = seededRandom(1);
  // The nodes from 80 on dangle.
  const edges = times(600, () => [random(80), random(100)]);
  const nodes = [...new Set(edges.flat())].sort((a, b) => a - b);
  const degreeOf = (node: number) => edges.filter(([from]) => from === node).length;
  let ranks = new Map(nodes.map((node) => [node, 1]));
  for (let round = 0; round < 10; round++) {
    const lost = total(nodes.map((node) => (degreeOf(node) === 0 ? ranks.get(node)! : 0)));
    const received = (node: number) =>
      total(edges.filter(([, to]) => to === node).map(([from]) => ranks.get(from)! / degreeOf(from)));
    ranks = new Map(nodes.map((node) => [node, 0.15 + 0.85 * (received(node) + lost / nodes.length)]));
  }
  const files = { edges: edges.map((edge) => `${edge.join("\t")}\n`).join("") };
  const pairs = await pairsOf("page-rank.ts", files, (input) => ({ input }));
  expect(pairs).toEqual([...ranks].map(([node, rank]) => [node, near(rank)]));
  expect(total(pairs.map(([, rank]) => rank))).toEqual(near(nodes.length));
});

test("k-means", async () => {
  const random = seededRandom(2);
  const points = times(400, (index) => times(3, (axis) => ((index + axis) % 4) * 10 + random(20_000) / 1000));
  const data = points
    .slice(0, 20)
    .filter((_, index) => index % 4 < 2)
    .slice(0, 5);
  let [centres, clusters, rounds] = [data, [] as number[][][], 0];
  for (let before; String(before) !== String(centres); rounds++) {
    const distances = (point: number[]) =>
      centres.map((centre) => Math.hypot(...centre.map((x, axis) => x - point[axis])));
    const nearest = points.map(distances).map((all) => all.indexOf(Math.min(...all)));
    clusters = centres.map((_, cluster) => points.filter((__, index) => nearest[index] === cluster));
    before = centres;
    centres = clusters.map((own) => times(3, (axis) => total(own.map((point) => point[axis])) / own.length));
  }
  expect(rounds).toBeGreaterThan(3);
  const pairs = await pairsOf("k-means.ts", { "points.csv": `x,y,z\n${points.join("\n")}\n` }, (input) => ({
    input,
    data,
  }));
  expect(pairs).toEqual(centres.map((centre, cluster) => [cluster, [clusters[cluster].length, centre.map(near)]]));
});

test("tf-idf", async () => {
  const random = seededRandom(3);
  // The first is empty, and still counts as a file.
  const texts = times(9, (index) => times(index * 7, () => `w${random(20) + 10}`));
  let folder = "";
  const files = Object.fromEntries(texts.map((words, index) => [index, words.join(index % 2 ? "\n" : ", ")]));
  const pairs = await pairsOf("tf-idf.ts", files, (input) => ({ input: (folder = input) }));
  const expected = [...new Set(texts.flat())].sort().flatMap((word) => {
    const rarity = Math.log(texts.length / texts.filter((words) => words.includes(word)).length);
    return texts.flatMap((words, index) => {
      const share = words.filter((other) => other === word).length / words.length;
      return share > 0 ? [[word, { file: join(folder, String(index)), weight: near(share * rarity) }]] : [];
    });
  });
  expect(pairs).toEqual(expected);
});

test("join", async () => {
  const random = seededRandom(4);
  const users = times(300, (index) => ({ user: `u${(index * 7) % 400}`, name: `n${index}` }));
  const orders = times(900, (index) => ({ order: `${index}`, user: `u${random(400)}`, amount: `${random(99)}.50` }));
  const table = (rows: object[]) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].join("\n")}\n`;
  const pairs = await pairsOf("join.ts", { users: table(users), orders: table(orders) }, (folder) => ({
    input: { orders: join(folder, "orders"), users: join(folder, "users") },
  }));
  const expected = users
    .toSorted((a, b) => (a.user < b.user ? -1 : 1))
    .flatMap(({ user, name }) =>
      orders.filter((row) => row.user === user).map(({ order, amount }) => [user, { name, order, amount }]),
    );
  expect(pairs).toEqual(expected);
});
