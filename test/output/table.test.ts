import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import type { TableOptions } from "../../src/output/table-layout.ts";
import { tableSink } from "../../src/output/table.ts";
import { property, textOf } from "../property.ts";

async function linesOf(rows: string[][], options: TableOptions = {}): Promise<string[]> {
  let text = "";
  const sink = tableSink({ write: async (bytes) => void (text += bytes), end: async () => {} }, options);
  await sink.write(Buffer.from(rows.map((row) => `${row.join("\t")}\n`).join("")));
  await sink.end();
  return text.split("\n").slice(0, -1);
}

const row = fc.tuple(textOf(["a", "中", "😀", "\x1b"], 3), fc.integer().map(String), textOf(["b", " "], 3));

property(
  "no line is wider than the terminal, and no control character reaches it",
  25,
  fc.tuple(fc.array(row, { maxLength: 4 }), fc.integer({ min: 24, max: 100 }), fc.boolean()),
  async ([rows, width, hasBars]) => {
    const lines = await linesOf([["key", "count", "text"], ...rows], { width, hasBars });
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
    expect(lines.join("")).not.toMatch(/\p{Cc}/u);
  },
);

test("text is cut in its middle, numbers and times never, and columns without room are counted", async () => {
  const rows = [
    ["time", "path", "n"],
    ["2024-03-01 10:00:00", "/a/very/long/path/end", "123456789012"],
  ];
  expect((await linesOf(rows, { width: 47 }))[1]).toBe("2024-03-01 10:00:00  /a/ver…h/end  123456789012");
  expect((await linesOf(rows, { width: 42 })).slice(1)).toEqual([
    "2024-03-01 10:00:00  /a/very/long/path/end",
    "… and 1 more column",
  ]);
});

test.each([
  ["33.333333333333336", "33.33"],
  ["0.000123456789", "0.0001235"],
  ["12345678901234567890.126666666", "12345678901234567890.13"],
  ["1.2345678901e-9", "1.235e-9"],
  ["59.913869", "59.913869"],
])("%s is shown as %s, unless it is a key", async (exact, shown) => {
  const shape = { keys: [{ kind: "text" as const }], values: [{ kind: "exact" as const }] };
  const [, line] = await linesOf(
    [
      ["k", "v"],
      [exact, exact],
    ],
    { shape },
  );
  expect(line).toBe(`${exact}  ${shown}`);
});

test("a row that comes after the layout may use the rest of the line", async () => {
  const rows = [["k", "text"], ...Array(10_000).fill(["a", "b"]), ["longer", "c".repeat(30)]];
  expect((await linesOf(rows, { width: 20 })).at(-1)).toBe("longer  cccccc…ccccc");
});

test("the hour that occurs twice is told apart", async () => {
  const shape = { keys: [{ kind: "time" as const }], values: [], tz: "Europe/Berlin" };
  const lines = await linesOf([["time"], ["2024-10-27T00:00:00Z"], ["2024-10-27T01:00:00Z"], [""]], { shape });
  expect(lines).toEqual(["time", "2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00", ""]);
});

test("bars are in proportion, and any value but 0 shows", async () => {
  const rows = ["n", "800", "450", "1", "0", "-200", ""].map((cell) => ["k", cell]);
  expect(await linesOf(rows, { width: 16, hasBars: true })).toEqual([
    "k     n",
    "k   800 ████████",
    "k   450 ████▌",
    "k     1 ▏",
    "k     0",
    "k  -200 ░░",
    "k",
  ]);
});
