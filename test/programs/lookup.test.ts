import { expect, test } from "vitest";
import { fileWith, HELD, lookupProperty, outcomeOf } from "./lookups.ts";

lookupProperty(1);

const asked = (table: string, options: object) => ({
  input: fileWith("in.jsonl", '{"user":"a"}\n{"user":"b"}\n'),
  lookup: fileWith("t.csv", table),
  workers: 1,
  ...options,
});

test("--lookup-columns names the columns of a table without a header", async () => {
  const options = asked("red,a\nblue,b\n", { lookupColumns: "team user", on: "user", by: "team" });
  expect(await outcomeOf(HELD, "group", options)).toMatchObject({ text: "blue\t1\nred\t1\n", notices: [] });
});

test("the notice on a table's first row advises what applies to that table", async () => {
  const { notices } = await outcomeOf(HELD, "group", asked("a,red\nb,blue\n", { on: "user=1" }));
  expect(notices![0]).toMatch(
    /t\.csv: took "a,red" for the header; if it is a record, name the columns with --lookup-columns$/,
  );
});
