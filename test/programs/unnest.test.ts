import { expect, test } from "vitest";
import { dedupe, filter, group, sort } from "../../dist/index.js";
import { cli } from "../helpers.ts";
import { outputOf, textOfLines } from "./sweep.ts";

/** Each record has more elements than a batch has rows. */
const SIZE = 700;
const records = [0, 1, 2].map((id) => ({
  id,
  items: Array.from({ length: SIZE }, (_, index) => ({ n: (SIZE - index) % 650, of: id })),
}));
const rows = records.flatMap(({ id, items }) => items.map((item) => JSON.stringify({ id, items: item })));
const indented = JSON.stringify([{ id: 9 }, ...records, { id: 9, items: [] }], undefined, 1).split("\n");
const cut = { unnest: "items", splitSize: 20_000, workers: 2 };

test("filter writes JSON lines, and stops inside a record", async () => {
  const { text } = await outputOf(filter, { ...cut, limit: SIZE + 600 }, indented);
  expect(text).toBe(textOfLines(rows.slice(0, SIZE + 600)));
});

test("dedupe --keep-order keeps the order of a record's elements", async () => {
  const { text, stats } = await outputOf(dedupe, { ...cut, by: "items.n", keepOrder: true }, indented);
  expect(text).toBe(textOfLines(rows.slice(0, 650)));
  expect(stats.notices).toEqual(["left out 2 records in which items is no array, or an empty one"]);
});

test("sort puts indented records on one line", async () => {
  const { text } = await outputOf(sort, { by: "k:num" }, ['{\n "k": 10,\n "s": "a  b"\n}', '{\n "k": 9\n}']);
  expect(text).toBe('{"k":9}\n{"k":10,"s":"a  b"}\n');
});

test("a bad element is left out alone, and none past --limit is bad", async () => {
  const lines = ['{"v":[1,"x",2,"y"]}', "oops", '{"v":["z",4]}'];
  const { text, stats } = await outputOf(group, { unnest: "v", agg: "sum:v", skipBad: true }, lines);
  expect(text).toBe("7\n");
  expect(stats.rejects.map((reject) => [reject.line, reject.text])).toEqual([
    [1, '"x"'],
    [1, '"y"'],
    [2, "oops"],
    [3, '"z"'],
  ]);
  expect((await outputOf(filter, { unnest: "v", fields: "v", where: "v>0", limit: 1 }, lines)).text).toBe("1\n");
});

test("an array in a table's cell", async () => {
  const lines = ["id,tags", '1,"[""a"",""b""]"', "2,[oops", '3,"[""a""]"'];
  expect((await outputOf(group, { unnest: "tags", by: "tags", agg: "sum:id" }, lines)).text).toBe("a\t4\nb\t1\n");
});

test("a job gets the record with one element", () => {
  const files = { "a.json": '{"id":1,"v":[{"n":2},{"n":3}]}\n' };
  const { stdout } = cli(`run --format json --unnest v --map 'emit(record.id, record.v.n)' --reduce sum a.json`, files);
  expect(stdout).toBe("1\t5\n");
});

test("a document that is too long names the way out", async () => {
  const options = { unnest: "v", by: "v", maxRecord: "1K" };
  for (const size of [1000, 200_000])
    await expect(outputOf(group, options, ["{", `"v":[${Array(size).fill(1)}]}`])).rejects.toThrow(
      /input:1: longer than --max-record \(.*--unnest needs the whole document/,
    );
});

test("tasks find their first element in one line with arrays inside, so none is done again", async () => {
  const element = JSON.stringify({ s: "},{", v: [{ n: 1 }, { n: 2 }] });
  const options = { unnest: "v", agg: "sum:v.n", splitSize: 1009 };
  const { text, stats } = await outputOf(group, options, [`[${Array(1000).fill(element)}]`]);
  expect(text).toBe("3000\n");
  expect(stats.tasks.length).toBeGreaterThan(30);
  expect(stats.tasks.filter(({ outcome }) => outcome === "discarded")).toEqual([]);
});

test.each([
  ["--unnest ordrs --by ordrs.id", "orders"],
  ["--unnest orders --unnest orders.itms --by orders.id", "orders.items"],
])("%s names the array that was meant", (options, meant) => {
  const files = { "a.jsonl": '{"orders":[{"id":1,"items":[2]}]}\n' };
  expect(cli(`group ${options} a.jsonl`, files, { status: 2 }).stderr).toContain(`Did you mean ${meant}?`);
});
