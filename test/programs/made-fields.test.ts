import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filter, group } from "../../dist/index.js";
import { compileExpression } from "../../src/query/compile-expression.ts";
import { folderWith } from "../helpers.ts";
import { groupBy } from "../models.ts";
import { seededRandom } from "../property.ts";
import { outputOf, textOfLines } from "./sweep.ts";

const RECORD = {
  ms: 20,
  status: 200,
  path: "/a/12",
  req: { route: "/r" },
  "sc-status": 7,
  Date: "2024-03-01",
  blank: null,
  ok: false,
  cached: true,
  retries: 0,
  evil: '"); throw 1; ("',
};

test("a field is a number where it is used as one, and text elsewhere", async () => {
  const expected = {
    "ms + status": "220",
    'ms + "-" + status': "20-200",
    "path.slice(1) + ms": "a/1220",
    "`${ms}${status}`": "20200",
    'ms > 100 ? "slow" : "fast"': "fast",
    "status === 200": "true",
    "[200, 404].includes(status)": "true",
    "Math.max(ms, 3) / 8": "2.5",
    "ms.toFixed(1)": "20.0",
    "status.length": "3",
    "status[0]": "2",
    'path > "/a"': "true",
    "req.route.toUpperCase()": "/R",
    '$["sc-status"] * 2': "14",
    "Date.slice(0, 4)": "2024",
    "new Date(Date.parse(Date))": "2024-03-01T00:00:00.000Z",
    'path.split("/").filter(Boolean).map((ms) => ms + "!").join()': "a!,12!",
    "JSON.stringify({ ms, path: 1 })": '{"ms":"20","path":1}',
    "blank * 2": "",
    "blank > 1 ? 1 : 2": "",
    "(blank ?? 5) * 2": "10",
    'blank ?? "none"': "none",
    "ms / 0": "",
    "ms > 100 ? blank * 2 : 7": "7",
    "blank == null ? 1 : blank * 2": "1",
    "blank === null": "true",
    "ms === undefined": "false",
    'ok ? "yes" : "no"': "no",
    "!ok && !retries": "true",
    "cached === true": "true",
    "ok || cached": "true",
    "blank && blank.length": "",
    "({ 200: 1 })[status] + ms": "21",
    "path.match(/x/)": "",
    evil: RECORD.evil,
  };
  const sources = Object.keys(expected);
  const options = {
    let: sources.map((source, index) => `f${index}=${source}`),
    fields: sources.map((_, index) => `f${index}`),
  };
  const { text } = await outputOf(filter, options, [JSON.stringify(RECORD)]);
  expect(
    Object.fromEntries(
      text
        .slice(0, -1)
        .split("\t")
        .map((cell, index) => [sources[index], cell]),
    ),
  ).toEqual(expected);
});

test.each([
  ["ms +", "no JavaScript expression"],
  ["unit price * 2", '$["its name"]'],
  ["lower(path)", "no function lower"],
  ["ms, y=status", "one --let for each field"],
  ["status = 200", "write =="],
  ["id == 9007199254740993", "would round"],
  ["$[ms]", "needs a field's name"],
])("the expression %s is refused", (source, message) => {
  expect(() => compileExpression({ name: "x", source }, "--let")).toThrow(message);
});

test("made fields feed each other in any order, and one may replace the field that it reads", async () => {
  const lookup = join(folderWith({ "t.csv": "area,team\nA,one\n" }), "t.csv");
  const options = {
    let: ["label=team + '!'", "path=path.toUpperCase()"],
    extract: "path~^/(?<area>\\w+)",
    lookup,
    on: "area",
  };
  expect((await outputOf(group, { ...options, by: "label,path" }, ['{"path":"/a/x"}'])).text).toBe("one!\t/A/X\t1\n");
  await expect(outputOf(group, { let: ["a=b", "b=a"], by: "a" }, ["a=1"])).rejects.toThrow("made from each other");
});

test("an expression that throws makes a bad record, unless a condition has dropped it", async () => {
  const [lines, made] = [["u=http://a/b", "u=nothing"], { let: "host=new URL(u).host", by: "host" }];
  await expect(outputOf(group, made, lines)).rejects.toThrow(/:2: the expression for host failed: TypeError/);
  expect((await outputOf(group, { ...made, skipBad: true }, lines)).text).toBe("a\t1\n");
  expect((await outputOf(group, { ...made, where: "u~^http" }, lines)).text).toBe("a\t1\n");
});

test("the fields of every format can't be made", async () => {
  await expect(outputOf(group, { let: "_file=1", by: "_file" }, ["a=1"])).rejects.toThrow("another name");
});

test("a computed number has a decimal point, whatever the input has", async () => {
  const options = { format: "csv", let: "eighth=n / 8", agg: "sum:eighth" };
  expect((await outputOf(group, options, ["k;n", "a;9,0"])).text).toBe("1.125\n");
  const replacing = { format: "csv", let: "n=n / 8", agg: "sum:n" };
  expect((await outputOf(group, replacing, ["k;n", "a;9,0", "b;1.000"])).text).toBe("126.125\n");
});

test("remembered results stay right when the cache fills up, is emptied and rests", async () => {
  const random = seededRandom(1);
  // First values that repeat, with long results; then values that are all new; then a few again.
  const values = Array.from({ length: 260_000 }, (_, row) =>
    row < 100_000 ? random(9000) : row < 240_000 ? row : random(5),
  );
  const options = { let: ["long=(v + '.').repeat(60)", "last=long.slice(-2)"], by: "last", memory: "256M", workers: 2 };
  const { text } = await outputOf(
    group,
    options,
    values.map((value) => `v=${value}`),
  );
  const counts = [...groupBy(values, (value) => `${value % 10}.`)].map(([last, all]) => `${last}\t${all.length}`);
  expect(text).toBe(textOfLines(counts.sort()));
});

describe("--lookup", () => {
  const looked = async (name: string, content: string, options: object) => {
    const lookup = join(folderWith(), name);
    writeFileSync(lookup, content);
    return (await outputOf(group, { lookup, ...options }, ['{"host":"a","n":1}', '{"host":"c","n":2}'])).text;
  };

  test.each([
    ["h.jsonl", '{"zone":"x"}\n{"name":"a","zone":"east"}\n{"zone":"y"}\n'],
    ["hosts", '{"name":"b"}\n{"name":"a","zone":"east"}\n'],
    ["h.log", "name=a zone=east\n"],
    ["h.txt", "Name;Zone\na;east\n"],
  ])("reads %s, and leaves the record the fields that it lacks", async (name, content) => {
    expect(await looked(name, content, { on: "host=name", by: "zone", agg: "sum:n" })).toBe("\t2\neast\t1\n");
  });

  test("leaves the record its own field of the key's name, and its own time", async () => {
    const lookup = join(folderWith({ "t.csv": "id,time,team\nu,2020-01-01,one\n" }), "t.csv");
    const options = { lookup, on: "user=id", by: "id,team,time", since: "2024-01-01" };
    const lines = ['{"id":7,"user":"u","time":"2024-03-01"}', '{"id":8,"user":"u","time":"2023-03-01"}'];
    expect((await outputOf(group, options, lines)).text).toBe("7\tone\t2020-01-01\t1\n");
  });

  test("has a header even if the input has none", async () => {
    const lookup = join(folderWith({ "t.csv": "k,team\na,x\nb,y\n" }), "t.csv");
    const options = { noHeader: true, lookup, on: "1", by: "team" };
    expect((await outputOf(group, options, ["a,1", "b,2"])).text).toBe("x\t1\ny\t1\n");
  });

  test("names the fields of a file that lacks the key", async () => {
    await expect(looked("h.jsonl", '{"name":"a"}\n', { on: "host" })).rejects.toThrow(
      'no field "host".\nIts fields: name',
    );
  });

  test("has the decimal mark of its own file", async () => {
    expect(await looked("h.csv", "host;rate\na;1.200\nb;0,5\n", { on: "host", agg: "sum:rate" })).toBe("1200\n");
  });
});
