import { expect, test } from "vitest";
import { group } from "../../dist/index.js";
import { shapingProperty } from "./shaping.ts";
import { outputOf } from "./sweep.ts";

shapingProperty(20);

const answer = async (options: object, lines: string[]) =>
  (await outputOf(group, options, lines)).text.replaceAll("\t", " ").trimEnd().split("\n");
const ofValues = (...values: string[]) => values.map((value) => `v="${value}"`);

test("buckets of numbers are exact, and in numeric order", async () => {
  const values = ofValues("0.3", "0.29999999999999999999", "-0.01", "10", "1.1", "", "1709287200123456789.55");
  expect(await answer({ by: "v:0.1" }, values)).toEqual([
    " 1",
    "-0.1 1",
    "0.2 1",
    "0.3 1",
    "1.1 1",
    "10 1",
    "1709287200123456789.5 1",
  ]);
  const powers = ofValues("-3", "0.9", "1", "7.99", "8", "9007199254740991", "9007199254740992");
  expect(await answer({ by: "v:log" }, powers)).toEqual([
    "0 2",
    "1 1",
    "4 1",
    "8 1",
    "4503599627370496 1",
    "9007199254740992 1",
  ]);
  expect(await answer({ by: "v:log", fill: true }, ofValues("0", "5"))).toEqual(["0 1", "1 0", "2 0", "4 1"]);
});

test("months and days are filled by the zone's calendar", async () => {
  const [tz, values] = ["Europe/Berlin", ofValues("2024-01-31T23:30:00Z", "2024-04-15T00:00:00Z")];
  expect(await answer({ by: "v:1mo", fill: true, tz }, values)).toEqual([
    "2024-01-31T23:00:00Z 1",
    "2024-02-29T23:00:00Z 0",
    "2024-03-31T22:00:00Z 1",
  ]);
  expect(await answer({ by: "v:1d", fill: true, tz }, ofValues("2024-10-26 12:00", "2024-10-29 12:00"))).toEqual([
    "2024-10-25T22:00:00Z 1",
    "2024-10-26T22:00:00Z 0",
    "2024-10-27T23:00:00Z 0",
    "2024-10-28T23:00:00Z 1",
  ]);
});

test.each([
  [["1000000000000.1", "1000000000000.2", "1000000000000.3"], "0.1"],
  [["-8999999999", "8999999999", "0"], "8999999999"],
  [["0.0000000001", "0.0000000002", "0.0000000003"], "1e-10"],
  [["1e200", "2e200", "3e200"], "1e+200"],
  [["5", ""], ""],
])("the standard deviation of %j is %j", async (values, deviation) => {
  expect(await answer({ agg: "stddev:v" }, ofValues(...values))).toEqual([deviation]);
});

test("earliest and latest go by time, and the error for min names them", async () => {
  const values = ofValues("2024-03-01T10:00:00.000000002+01:00", "1709283601", "-", "2024-03-01T09:00:00.000000001Z");
  expect(await answer({ agg: "earliest:v,latest:v" }, values)).toEqual(["2024-03-01T09:00:00.000000001Z 1709283601"]);
  await expect(answer({ agg: "min:v" }, values)).rejects.toThrow("earliest:v and latest:v");
});

const VISITS = ["p=a day=old", "p=a day=new", "p=b day=new", "p=b day=new", "p=c day=old"];

test("options can name the columns that --pivot makes", async () => {
  const options = {
    by: "p,day",
    pivot: "day",
    calc: 'change=$["new"] - old',
    having: "change!=0",
    order: "change:desc",
  };
  expect(await answer({ ...options, outputFormat: "text" }, VISITS)).toEqual([
    "p new old change",
    "b 2 0 2",
    "c 0 1 -1",
  ]);
  expect(await answer({ ...options, top: 1, outputFormat: "jsonl" }, VISITS)).toEqual([
    '{"p":"b","new":2,"old":0,"change":2}',
  ]);
});

test("each routed part has the whole result's columns and buckets", async () => {
  const options = { by: "n:1,day", pivot: "day", fill: true, route: "day=old" };
  expect(await answer(options, ["n=1 day=old", "n=2 day=new"])).toEqual([
    "n new old",
    "1 0 1",
    "2 0 0",
    "1 0 0",
    "2 1 0",
  ]);
});

test.each([
  [{ by: "p", having: "cuont>1" }, "Did you mean count?"],
  [{ by: "p", per: "p" }, "--per goes with --top"],
  [{ by: "p", top: 1, per: "day" }, "--per needs a field of --by"],
  [{ by: "p", fill: true }, "--fill needs buckets"],
  [{ by: "p", pivot: "p", agg: "count,distinct:day" }, "one aggregate"],
  [{ by: "p,day", pivot: "day", order: "older" }, 'the pivoted result has no field "older"'],
  [{ by: "p", calc: "count=1" }, "needs a new name"],
  [{ by: "p", order: "p:num", skipBad: true }, 'in a row of the result, p is "a"'],
  [{ agg: "share" }, "needs a condition"],
])("%j is refused", async (options, message) => {
  await expect(answer(options, VISITS)).rejects.toThrow(message);
});

test("a result that would be too large is refused at once", async () => {
  await expect(answer({ by: "v:1", fill: true }, ofValues("0", "1e12"))).rejects.toThrow("over 10000000 buckets");
  const many = Array.from({ length: 1001 }, (_, value) => `v=${value}`);
  await expect(answer({ by: "v", pivot: "v" }, many)).rejects.toThrow("1000 columns at most");
});

test("--order takes kept texts by their value, and keys in the input's notation", async () => {
  const lines = ['k=a v=10 t="01/Apr/2024:00:00:00 +0000"', 'k=b v=9 t="02/Mar/2024:00:00:00 +0000"', "k=c v=x", "k=d"];
  const keysOf = async (options: object, input = lines) =>
    (await answer(options, input)).map((row) => row.split(" ")[0]);
  expect(await keysOf({ by: "k", agg: "n=last:v", order: "n" })).toEqual(["d", "b", "a", "c"]);
  expect(await keysOf({ by: "k", agg: "seen=earliest:t", order: "seen" })).toEqual(["c", "d", "b", "a"]);
  const options = { by: "v", order: "v:num", decimal: "comma" };
  expect(await keysOf(options, ofValues("1.200", "950", "2,5"))).toEqual(["2,5", "950", "1.200"]);
});

test("no two columns get one name", async () => {
  await expect(answer({ by: "v", agg: "v=count" }, ofValues("1"))).rejects.toThrow("which another has");
  expect(await answer({ by: "k,v", pivot: "v" }, ["k=a v=k", "k=a v=x"])).toEqual(["k v=k x", "a 1 1"]);
  expect(await answer({ by: "v:10,v:1", order: "v:1:desc" }, ofValues("1", "2"))).toEqual(["0 2 1", "0 1 1"]);
});
