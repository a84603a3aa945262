import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filter } from "#dist/index.js";
import { sum } from "../../src/core/sum.ts";
import { cli, folderWith } from "../helpers.ts";
import { property, seededRandom, textOf } from "../property.ts";
import { query } from "./duckdb.ts";

process.env.TZ = "UTC";

const read = (cwd: string, select = "*") => query(`select ${select} from '${join(cwd, "r.parquet")}'`);

/** Writes these texts as a column, and gives what DuckDB reads. */
async function roundTrip(cells: string[]) {
  const cwd = folderWith({ "a.jsonl": cells.map((v) => `${JSON.stringify({ v })}\n`).join("") });
  await filter({ input: join(cwd, "a.jsonl"), fields: "v", to: join(cwd, "r.parquet") });
  const { types, rows } = await read(cwd);
  return { type: types[0], values: rows.flat() };
}

const INSTANT = "TIMESTAMP WITH TIME ZONE";
const NINES = "9".repeat(38);

/** The type, the cells, and the values if they read differently. */
const COLUMNS: [string, string[], (string | null)[]?][] = [
  ["BIGINT", ["0", "-1", "9223372036854775807", "-9223372036854775807"]],
  ["BIGINT", ["1", "", "-"], ["1", null, null]],
  ["DECIMAL(38,0)", ["1", "9223372036854775808", NINES, `-${NINES}`]],
  ["DECIMAL(18,2)", ["12", "4.50", "-0.25", "9999999999999999.99"], ["12.00", "4.50", "-0.25", "9999999999999999.99"]],
  ["DECIMAL(18,2)", ["12.0", "3.5", "4.25"], ["12.00", "3.50", "4.25"]],
  ["DECIMAL(38,2)", ["99999999999999999.99", "-0.01"]],
  ["DECIMAL(38,20)", ["0.12345678901234567891"]],
  ["DOUBLE", ["0.30000000000000004", "2", "-1e-7", "1.5e+300"]],
  ["BOOLEAN", ["true", "", "false", "true"], ["true", null, "false", "true"]],
  ["DATE", ["2024-02-29", "1969-12-31", "0001-01-01"]],
  ["TIMESTAMP", ["2024-03-01T10:00:00", "1969-12-31 23:59:59,5"], ["2024-03-01 10:00:00", "1969-12-31 23:59:59.5"]],
  ["TIMESTAMP_NS", ["2024-03-01 10:00:00.123456789"]],
  [
    INSTANT,
    ["2024-03-01T10:00:00.000001Z", "2024-03-01T10:00:00-05:30", "01/Mar/2024:00:30:00 +0100"],
    ["2024-03-01 10:00:00.000001+00", "2024-03-01 15:30:00+00", "2024-02-29 23:30:00+00"],
  ],
  ["VARCHAR", ["a\tb\\n\r\n", "", "中😀", "-"], ["a\tb\\n\r\n", null, "中😀", "-"]],
  ["VARCHAR", [""], [null]],
  ...["007", "+1", "-0", "1.", ".5", " 1", "1,5", "12e34", "1e-400", `${NINES}9`, "true", "2024-03-01", "NaN"].map(
    (odd): [string, string[]] => ["VARCHAR", ["1", odd]],
  ),
  ["VARCHAR", ["1.1", "1.10"]],
  ["VARCHAR", ["2023-02-29"]],
  ["VARCHAR", ["2024-03-01T10:00:00.55Z", "2024-03-01T10:00:01.5xZ"]],
  ["VARCHAR", ["2016-12-31T23:59:60Z"]],
  ["VARCHAR", ["2024-03-01T10:00:00Z", "2024-03-01T10:00:00"]],
  ["VARCHAR", ["2024-03-01T10:00:00.1234567891Z"]],
  ["VARCHAR", ["2300-03-01T10:00:00.123456789Z"]],
];

test.each(COLUMNS)("%s holds %j", async (type, cells, values = cells) => {
  expect(await roundTrip(cells)).toEqual({ type, values });
  // Values that repeat go through a dictionary.
  const often = <T>(items: T[]) => Array(9).fill(items).flat();
  expect(await roundTrip(often(cells))).toEqual({ type, values: often(values) });
});

/** The same for all ways to write one number. */
function meaning(text: string | null): string | null {
  const [, sign, whole, fraction = "", exponent = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/.exec(text ?? "") ?? [];
  if (whole === undefined) return text;
  const digits = (whole + fraction).replace(/^0+/, "");
  const kept = digits.replace(/0+$/, "");
  return kept ? `${sign}${kept}e${Number(exponent) - fraction.length + digits.length - kept.length}` : "0";
}

const CELLS = [
  fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n }).map(String),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.stringMatching(/^-?[1-9]\d{0,19}\.\d{0,19}[1-9]$/),
  fc.stringMatching(/^-?\d{1,3}(\.\d{1,3})?$/),
  textOf(["a", "\\", "\t", "\n", "é", "0", "t", "n"], 4),
];
const column = fc
  .subarray(CELLS, { minLength: 1, maxLength: 2 })
  .chain((kinds) => fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 8 }));

property("no value is changed by its column's type", 60, column, async (cells) => {
  const { type, values } = await roundTrip(cells);
  const given = cells.map((cell) => cell || null);
  if (type === "VARCHAR") expect(values).toEqual(given);
  else expect(values.map(meaning)).toEqual(given.map(meaning));
});

const stamps = fc
  .tuple(
    fc.date({ min: new Date("0100-01-01"), max: new Date("9000-01-01"), noInvalidDate: true }),
    fc.array(fc.nat(90_000), { minLength: 5 }),
  )
  .map(([first, steps]) => steps.sort((a, b) => a - b).map((ms) => new Date(first.getTime() + ms).toISOString()));

property("times that follow each other closely come back", 10, stamps, async (cells) => {
  const cwd = folderWith({ "a.csv": `v\n${cells.join("\n")}\n` });
  await filter({ input: join(cwd, "a.csv"), to: join(cwd, "r.parquet") });
  expect((await read(cwd, "epoch_ms(v)")).rows.flat()).toEqual(cells.map((cell) => String(Date.parse(cell))));
});

test("group's columns have their types even where the values don't show them", async () => {
  const files = { "a.csv": "time,n\n2024-03-01T10:05:00Z,4.50\n2024-03-01T11:00:00Z,3.5\n" };
  const command = "group --by time:1h --agg count,sum:n,mean:n,stddev:n --to r.parquet a.csv";
  expect(await read(cli(command, files).cwd)).toEqual({
    names: ["time", "count", "sum:n", "mean:n", "stddev:n"],
    types: [INSTANT, "BIGINT", "DECIMAL(18,2)", "DOUBLE", "DOUBLE"],
    rows: [
      ["2024-03-01 10:00:00+00", "1", "4.50", "4.5", null],
      ["2024-03-01 11:00:00+00", "1", "3.50", "3.5", null],
    ],
  });
  expect(await read(cli(`${command} --where n>9`, files).cwd)).toMatchObject({
    types: [INSTANT, "BIGINT", "BIGINT", "DOUBLE", "DOUBLE"],
    rows: [],
  });
});

test("each column has a name of its own", async () => {
  const { cwd } = cli("group --by count --to r.parquet a.csv", { "a.csv": "count\nx\n" });
  expect((await read(cwd)).names).toEqual(["count", "count_2"]);
});

test("bytes that are not UTF-8 are kept", async () => {
  const { cwd } = cli("sort --to r.parquet a.txt", { "a.txt": Buffer.from("b\xff\na\n", "latin1") });
  expect(await read(cwd, "typeof(record), hex(record)")).toMatchObject({
    rows: [
      ["BLOB", "61"],
      ["BLOB", "62FF"],
    ],
  });
});

test("a long result has the same bytes with any workers, and its last row has a say in the types", async () => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 600_000 }, (_, id) => {
    const time = new Date(Date.UTC(2024, 0) + 1000 * id).toISOString();
    return `${id},${random(1000)},${random(1000)},${id > 500_000 ? time : ""},k${random(3) ? random(5000) : ""}\n`;
  });
  const files = { "a.csv": `id,code,price,time,key\n${rows.join("")}600000,007,0.125,,${"x".repeat(5_000_000)}\n` };
  const [first, second] = ["-j 1", "-j 2 --memory 256M --split-size 1M"].map(
    (settings) => cli(`filter ${settings} --to r.parquet a.csv`, files).cwd,
  );
  const [parquet, csv] = ["r.parquet", "a.csv"].map((name) => join(first, name));
  expect(readFileSync(parquet).equals(readFileSync(join(second, "r.parquet")))).toBe(true);
  expect((await query(`from '${parquet}' limit 0`)).types).toEqual([
    "BIGINT",
    "VARCHAR",
    "DECIMAL(18,3)",
    INSTANT,
    "VARCHAR",
  ]);

  const types = "['BIGINT', 'VARCHAR', 'DECIMAL(18,3)', 'TIMESTAMPTZ', 'VARCHAR']";
  const source = `read_csv('${csv}', header = true, types = ${types}, max_line_size = 9000000, delim = ',')`;
  const digest = async (from: string, where: string) =>
    (await query(`select count(*), sum(hash(id, code, price, time, key)) from ${from} where ${where}`)).rows;
  // A condition makes DuckDB go by each row group's least and greatest value.
  for (const where of ["true", "id between 299999 and 300001", "price >= 999", "time > '2024-01-07 22:00:00Z'"])
    expect(await digest(`'${parquet}'`, where)).toEqual(await digest(source, where));
  const groups = await query(`select count(distinct row_group_id) from parquet_metadata('${parquet}')`);
  expect(Number(groups.rows[0][0])).toBeGreaterThan(3);
});

test.each([",,", ",,-"])("columns of few values have their types, with %j at the top", async (early) => {
  const rare: Record<number, string> = { 10: early, 200_000: "1,7,", 390_000: ",0.5,true" };
  const rows = Array.from({ length: 400_000 }, (_, id) => `${id},some text,${rare[id] ?? ",,"}\n`);
  const { cwd } = cli("filter --to r.parquet a.csv", { "a.csv": `id,text,a,b,c\n${rows.join("")}` });
  const found = await query(`select id, a, b, c from '${join(cwd, "r.parquet")}' where concat(a, b, c) != ''`);
  expect(found.types).toEqual(["BIGINT", "BIGINT", "DECIMAL(18,1)", "BOOLEAN"]);
  expect(found.rows).toEqual([
    ["200000", "1", "7.0", null],
    ["390000", null, "0.5", "true"],
  ]);
  expect((await read(cwd, "count(*), sum(id)")).rows).toEqual([["400000", "79999800000"]]);
});

test("very short rows make several row groups of one piece", async () => {
  const { cwd } = cli("filter --fields n --to r.parquet a.csv", { "a.csv": `n\n${"1\n2\n".repeat(300_000)}0.5\n` });
  expect((await read(cwd, "count(*), sum(n)")).rows).toEqual([["600001", "900000.5"]]);
});

describe("in JSON lines so large that their fields are guessed", () => {
  const usual = `{"a":1,"in":{"b":2},"pad":"${"x".repeat(1000)}"}\n`;
  const USUAL_COLUMNS = ["a", "in.b", "pad"];

  /** The odd lines lie past the top, and between two probes. */
  async function resultWith(odd: string, after = 16_000) {
    const cwd = folderWith({ "a.jsonl": `${usual.repeat(18_000)}${odd}\n${usual.repeat(after)}` });
    const [input, to] = ["a.jsonl", "r.parquet"].map((name) => join(cwd, name));
    const { counters, tasks } = await filter({ input, to, where: "a=2", skipBad: true });
    expect(readdirSync(cwd)).toEqual(["a.jsonl", "r.parquet"]);
    const columns = (await query(`select column_name from (describe from '${to}')`)).rows.flat();
    const bytesAhead = sum(tasks, ({ name, bytes }) => (name === "join" ? bytes : 0));
    return { columns, rows: (await read(cwd)).rows, counters, bytesAhead };
  }

  test.each([
    ["no new key", '{"in":{"b":3},"a":2}', [], ["2", "3", null]],
    ["a new key", '{"a":2,"in":{"b":3},"pad":"","c":4}', ["c"], ["2", "3", null, "4"]],
    ["a new inner key", '{"a":2,"in":{"c":3},"pad":""}', ["in.c"], ["2", null, null, "3"]],
    ["an object for a value", '{"a":2,"in":{"b":3},"pad":{"c":4}}', ["pad.c"], ["2", "3", '{"c":4}', "4"]],
    ["a value for an object", '{"a":2,"in":3,"pad":""}', ["in"], ["2", null, null, "3"]],
    ["a new key of a bad record", '{"a":2,"c":x}\n{"a":2}', [], ["2", null, null]],
  ])("%s gives the right columns", async (_, odd, added, row) => {
    const { columns, rows, counters, bytesAhead } = await resultWith(odd);
    expect([columns, rows]).toEqual([[...USUAL_COLUMNS, ...added], [row]]);
    expect(counters.mapInputRecords).toBe(34_000 + odd.split("\n").length);
    // Only a new column takes a pass over all the input.
    expect(bytesAhead > counters.inputBytes / 2).toBe(added.length > 0);
  });

  test("a key of the last line alone is a column", async () => {
    const { columns, rows } = await resultWith(`${usual.repeat(16_000)}{"a":2,"late":3}`, 0);
    expect([columns, rows]).toEqual([[...USUAL_COLUMNS, "late"], [["2", null, null, "3"]]]);
  });
});
