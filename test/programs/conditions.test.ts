import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filter, group } from "../../dist/index.js";
import { parseCondition } from "../../src/query/parse-condition.ts";
import { cli } from "../helpers.ts";
import { property } from "../property.ts";
import { condition } from "./conditions.ts";
import { CSV_HEADER, format, sales, written } from "./records.ts";
import { engine, outputOf, partsOf, textOfLines } from "./sweep.ts";

const several = fc.array(condition, { minLength: 8, maxLength: 8 });

property(
  "conditions agree with their model",
  12,
  fc.tuple(sales, format, several, engine),
  async ([all, as, conditions, settings]) => {
    const agg = conditions.map(({ text }, index) => `c${index}=count:${text}`);
    const lines = all.map((sale) => written(sale, as));
    const { parts } = await partsOf(group, { format: as, agg }, settings, lines, as === "csv" ? CSV_HEADER : undefined);
    expect(parts).toEqual([`${conditions.map(({ holds }) => all.filter(holds).length).join("\t")}\n`]);
  },
);

const equals = (field: string, text: string, isBare = true) => ({
  kind: "equals",
  field,
  values: [{ text, isBare }],
  isList: false,
});

describe("the text of a condition", () => {
  test.each([
    ["user=", equals("user", "")],
    ["city = New York", equals("city", "New York")],
    ["url=/a?b=c&d=e", equals("url", "/a?b=c&d=e")],
    ["cs(User-Agent)=a (b)", equals("cs(User-Agent)", "a (b)")],
    ["state=OR", equals("state", "OR")],
    ["title=War And Peace", equals("title", "War And Peace")],
    ["user=<none>", equals("user", "<none>")],
    [`msg=it's`, equals("msg", "it's")],
    [String.raw`path="C:\a ""b""\"`, equals("path", 'C:\\a "b"\\', false)],
    [`"profit and loss"=1`, equals("profit and loss", "1")],
    ["notes=1", equals("notes", "1")],
    ["time in ms>5", { kind: "compares", field: "time in ms", operator: ">", bound: "5" }],
    ["_record~ 500 ", { kind: "matches", field: "_record", regex: " 500 " }],
    ["( path ~ ^/a\\) )", { kind: "matches", field: "path", regex: "^/a\\)" }],
    ["a= and b=1", { kind: "and", operands: [equals("a", ""), equals("b", "1")] }],
    ["url in /a?x=1,/b", { kind: "equals", field: "url", values: [{ text: "/a?x=1" }, { text: "/b" }] }],
    ["status in (404, 500)", { kind: "equals", values: [{ text: "404" }, { text: "500" }] }],
    ["status in ['404',500]", { kind: "equals", values: [{ text: "404" }, { text: "500" }] }],
  ])("%s", (text, tree) => expect(parseCondition(text, "--where")).toMatchObject(tree));

  test.each([
    ["status=404 or 500", 14, "write: status in 404,500"],
    ["status=~^4", 6, "write ~"],
    ["status => 200", 7, "write >="],
    ["status=<200", 6, "write <="],
    ["status!==200", 6, "write !="],
    ["status<>200", 6, "write !="],
    ["status=404 or", 13, "needs a condition"],
    ["ms>1 and <5", 9, "needs a condition"],
    ["(a=1 or b=2", 0, "not closed"],
    ["a=1)", 3, "not opened"],
    ['a="b', 2, "quote is not closed"],
    ['a="b" c', 6, "expected and, or"],
    ["a in 1,,2", 7, "needs a value"],
    ["ip in 10.0.0.0/33", 6, "no network"],
    ["ip in 10.0.0/8", 6, "no network"],
    ["ms>", 3, "a number or a date"],
  ])("%s is refused", (text, column, advice) => {
    expect(() => parseCondition(text, "--where")).toThrow(`\n  ${text}\n  ${" ".repeat(column)}^`);
    expect(() => parseCondition(text, "--where")).toThrow(advice);
  });

  test("[^] before a later bracket is refused", () => {
    expect(() => parseCondition(String.raw`m~"\[[^]]*\]"`, "--where")).toThrow(String.raw`write [^\]]`);
    expect(parseCondition("m~a[^]*[bc]", "--where")).toMatchObject({ regex: "a[^]*[bc]" });
  });
});

const kept = async (where: string, lines: string[], more = {}) =>
  (await outputOf(filter, { where, ...more }, lines)).text;

test("a bare number equals a JSON number of its value, and no other text", async () => {
  const lines = [
    '{"n":200}',
    '{"n": 200.0}',
    '{"n":2e2}',
    '{"n":"200"}',
    '{"n":"200.0"}',
    '{"n":"2\\u0030\\u0030.0"}',
    '{"n":1e99999}',
  ];
  expect(await kept("n=200", lines)).toBe(textOfLines(lines.slice(0, 4)));
  expect(await kept('n in "200",7', lines)).toBe(textOfLines([lines[0], lines[3]]));
  expect(await kept("n=7", ["k,n", "a,007", "b,7"], { format: "csv" })).toBe("k,n\nb,7\n");
});

test("the right side of a junction makes no bad record where the left has decided", async () => {
  const lines = ["kind=size value=9", "kind=name value=ann"];
  expect(await kept("kind=name or value>5", lines)).toBe(textOfLines(lines));
  expect(await kept("not (kind=size and value>5)", lines)).toBe(textOfLines([lines[1]]));
  await expect(kept("value>5 or kind=name", lines)).rejects.toThrow('value is "ann", which is no number');
});

test("a value that no record has gets a notice, at any split", async () => {
  const lines = Array.from({ length: 40 }, (_, row) => `level=${row === 39 ? "warn" : "info"}`);
  const noticesOf = async (where: string) => (await outputOf(group, { where, splitSize: 50 }, lines)).stats.notices;
  expect(await noticesOf("level!=WARN")).toEqual([
    expect.stringMatching(/never "WARN".*"info", "warn".*level in a,b.*level~/),
  ]);
  expect(await noticesOf("level=warn")).toEqual([]);
});

test("a field that no record has is an error only if it looks misspelt", async () => {
  await expect(kept("stauts!=200", ['{"status":1}'])).rejects.toThrow("Did you mean status?");
  expect(await kept("error=", ['{"status":1}'])).toBe('{"status":1}\n');
});

test("_record takes any bytes", () => {
  const files = { "a.log": Buffer.from("caf\xe9 1\ntea 2\n", "latin1") };
  expect(cli("sort --where '_record~^caf. 1' a.log", files).bytes).toEqual(Buffer.from("caf\xe9 1\n", "latin1"));
});

describe("--since and --until", () => {
  const windowed = async (options: object, lines: string[]) => (await outputOf(filter, options, lines)).text;

  test("take the first of the usual fields, from one time on and before the other", async () => {
    const lines = [
      '{"ts":1709287200}',
      '{"@timestamp":"2024-03-01T11:00:00Z"}',
      '{"time":"2024-03-01T12:00:00Z","ts":1709287200}',
      "{}",
    ];
    const { text, stats } = await outputOf(filter, { since: "202403011000", until: "2024-03-01 12:00" }, lines);
    expect([text, stats.notices]).toEqual([
      textOfLines(lines.slice(0, 2)),
      [expect.stringContaining("left out 1 record without")],
    ]);
    const table = ["id;Timestamp", "1;2024-03-01 10:30", "2;2024-03-01 11:30"];
    expect(await windowed({ since: "2024-03-01T10:00Z", tz: "Europe/Berlin" }, table)).toBe(
      textOfLines([table[0], table[2]]),
    );
  });

  test("take a length before now, and a made field", async () => {
    const lines = [3, 1].map((hours) => `at=${new Date(Date.now() - hours * 3_600_000).toISOString()}`);
    expect(await windowed({ since: "2h", let: "time=at" }, lines)).toBe(textOfLines([lines[1]]));
    await expect(windowed({ since: "2h" }, lines)).rejects.toThrow("the input has none");
    await expect(windowed({ until: "soon", let: "time=at" }, lines)).rejects.toThrow("--until needs a time");
  });
});

test.each([
  ["--map 'emit(line)'", "a.jsonl", '{"k":"b","n":2}\n'],
  ["--format jsonl --map 'emit(record.k)'", "a.jsonl", "b\n"],
  ["--format csv --map 'emit(record.k)'", "a.csv", "b\n"],
  ["job.mjs", "a.csv", "b\n"],
])("run %s chooses records of %s", (job, input, output) => {
  const files = {
    "a.jsonl": '{"k":"a","n":1}\n{"k":"b","n":2}\n',
    "a.csv": "k,N\na,1\nb,2\n",
    "job.mjs": 'export default { fields: { k: "text" }, map: ({ k }, emit) => emit(k) };',
  };
  expect(cli(`run ${job} --where 'n>1' ${input}`, files).stdout).toBe(output);
});
