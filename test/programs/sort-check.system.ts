import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sort } from "../../dist/index.js";
import { cli, folderWith } from "../helpers.ts";
import { byBytes } from "../models.ts";
import { property, textOf } from "../property.ts";
import { sharedFolder } from "../temporary.ts";
import { byNumber, CSV_HEADER, format, sales, written } from "./records.ts";
import { engine, type Engine, textOfLines } from "./sweep.ts";

const folder = sharedFolder();
const PRIMES = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];

function xxh64(text: string): bigint {
  const [p1, p2, p3, p4, p5] = PRIMES;
  const wrap = (value: bigint) => BigInt.asUintN(64, value);
  const turn = (value: bigint, bits: bigint) => wrap(value << bits) | (wrap(value) >> (64n - bits));
  const round = (lane: bigint, word: bigint) => wrap(turn(lane + word * p2, 31n) * p1);
  const bytes = Buffer.from(text);
  let at = 0;
  const take = (size: number) =>
    BigInt(`0x${Buffer.from(bytes.subarray(at, (at += size)).toReversed()).toString("hex")}`);
  let lanes = [p1 + p2, p2, 0n, -p1];
  while (at + 32 <= bytes.length) lanes = lanes.map((lane) => round(lane, take(8)));
  let state = turn(lanes[0], 1n) + turn(lanes[1], 7n) + turn(lanes[2], 12n) + turn(lanes[3], 18n);
  for (const lane of lanes) state = (state ^ round(0n, lane)) * p1 + p4;
  state = (at > 0 ? state : p5) + BigInt(bytes.length);
  while (at + 8 <= bytes.length) state = turn(state ^ round(0n, take(8)), 27n) * p1 + p4;
  if (at + 4 <= bytes.length) state = turn(state ^ (take(4) * p1), 23n) * p2 + p3;
  while (at < bytes.length) state = turn(state ^ (take(1) * p5), 11n) * p1;
  const fold = (value: bigint, bits: bigint) => wrap(value) ^ (wrap(value) >> bits);
  return fold(fold(fold(state, 33n) * p2, 29n) * p3, 32n);
}

function checksumOf(records: string[]): string {
  const total = records.reduce((sum, record) => sum + xxh64(record), 0n);
  return BigInt.asUintN(64, total).toString(16).padStart(16, "0");
}

/** Deals the records out to files, and holds the check against the record that `wrong` names, or none if that is -1. */
async function expectCheck(options: object, settings: Engine, records: string[], wrong: number, header: string[] = []) {
  const { workers, memory, splits, files, gzip } = settings;
  const share = Math.ceil(records.length / files);
  const input = Array.from({ length: files }, (_, file) => {
    const text = textOfLines([...header, ...records.slice(file * share, (file + 1) * share)]);
    writeFileSync(join(folder, `input${file}`), gzip && file === 0 ? gzipSync(text) : text);
    return join(folder, `input${file}`);
  });
  const splitSize = splits && Math.ceil((records.join().length + 1) / splits);
  const { check } = await sort({ ...options, check: true, input, workers, memory, splitSize });
  const above = textOfLines([...header, ...records.slice(wrong - (wrong % share), wrong)]);
  const place = { file: input[Math.floor(wrong / share)], line: above.split("\n").length, text: expect.any(String) };
  expect(check).toEqual({
    isSorted: wrong < 0,
    records: records.length,
    checksum: checksumOf(records),
    outOfOrder: wrong < 0 ? undefined : place,
  });
}

/** Sorts, moves some items, and returns the items with the place of the first that is out of order. */
function disturbed<T>(items: T[], order: (a: T, b: T) => number, moves: [number, number][]): [T[], number] {
  const all = items.toSorted(order);
  for (const [from, to] of moves) all.splice(to % (all.length || 1), 0, ...all.splice(from % (all.length || 1), 1));
  return [all, all.findIndex((item, index) => index > 0 && order(all[index - 1], item) > 0)];
}

const moves = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 2 });
const lines = fc.array(textOf([..."01 \tae\x01é😀"], 4), { maxLength: 40, size: "max" });

property(
  "a check of whole lines agrees with a model, at any split",
  30,
  fc.tuple(lines, fc.boolean(), moves, engine),
  ([all, reverse, moved, settings]) => {
    const order = (a: string, b: string) => (reverse ? byBytes(b, a) : byBytes(a, b));
    return expectCheck({ reverse }, settings, ...disturbed(all, order, moved));
  },
);

property(
  "a check by fields agrees with a model, and counts the lines within quotes",
  25,
  fc.tuple(sales, format, moves, engine),
  ([all, as, moved, settings]) => {
    const [rows, wrong] = disturbed(all, (a, b) => byBytes(a.kind, b.kind) || byNumber(b.amount, a.amount), moved);
    const records = rows.map((sale) => written(sale, as));
    return expectCheck(
      { format: as, by: "kind,amount:num:desc" },
      settings,
      records,
      wrong,
      as === "csv" ? [CSV_HEADER] : [],
    );
  },
);

test.each([511, 512, 513])("a record out of order is found after %i others, where a batch ends", async (wrong) => {
  const records = Array.from({ length: 1500 }, (_, index) => String(index === wrong ? 0 : 1000 + index));
  await expectCheck({}, { workers: 1, memory: "256M", files: 1, gzip: false }, records, wrong);
});

test.each([
  [{ by: "amount:num" }, 3],
  [{ by: "amount:num" }, 40],
  [{ by: "2:num", format: "csv" as const }, 3],
  [{ format: "csv" as const }, 3],
])("the parts of a table sorted with %j have the checksum of the input, in %i parts", async (options, reducers) => {
  const rows = Array.from({ length: 30 }, (_, index) => `"u;${(index * 7) % 30}";${(index * 11) % 30}`);
  const cwd = folderWith({ "in.csv": textOfLines(["user;amount", ...rows]) });
  const [input, output] = [join(cwd, "in.csv"), join(cwd, "out")];
  await sort({ ...options, input, output, reducers });
  const { check, notices } = await sort({ ...options, input: output, check: true });
  expect(check).toEqual({ isSorted: true, records: 30, checksum: checksumOf(rows) });
  expect(notices).toEqual([]);
});

test("the command prints count and checksum either way, and names a record out of order across two parts", () => {
  // The XXH64 of "a" and of "abc" are d24ec4f1a98c6e5b and 44bc2cf5ad770999.
  const stdout = "records\t2\nchecksum\t170af1e7570377f4\n";
  expect(cli("sort --check", {}, { input: "a\r\nabc" })).toMatchObject({ stdout, stderr: "" });
  expect(cli("sort -c out", { "out/part-r-00000": "abc\n", "out/part-r-00001": "a\n" }, { status: 1 })).toMatchObject({
    stdout,
    stderr: "mapfold: out/part-r-00001:1: the first record that is out of order\n  a\n",
  });
});

test("records that --where leaves out are neither checked nor counted", () => {
  const { stdout } = cli("sort -c --by n:num --where n>1 a.csv", { "a.csv": "k,n\na,2\nb,1\nc,3\n" });
  expect(stdout).toBe(`records\t2\nchecksum\t${checksumOf(["a,2", "c,3"])}\n`);
});

test.each(["--output out", "--to a.txt", "--reducers 2", "--route k=a"])("a check refuses %s", (option) => {
  const { stderr } = cli(`sort --check ${option} a.csv`, { "a.csv": "k\na\n" }, { status: 2 });
  expect(stderr).toContain(`leave out ${option.split(" ")[0]}`);
});
