// One reader takes inputs of different formats in turn, as a step with several kinds of input needs.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Wanted } from "../../src/formats/scanner.ts";
import type { InputFormats, ReadSpec } from "../../src/formats/spec.ts";
import { RecordReader } from "../../src/input/reader.ts";
import { cellText } from "../../src/kernels/columns.ts";
import { resetMemory } from "../../src/kernels/memory.ts";
import { sharedFolder } from "../temporary.ts";
import { fileInput, readerOptions } from "./read.ts";

const folder = sharedFolder();

/** Reads the inputs in the given order of their numbers. Neighbours with the same spec share an entry. */
async function readInTurn(inputs: [ReadSpec, string][], wanted: Wanted, order = [...inputs.keys()]) {
  resetMemory();
  const formats = inputs
    .map(([spec], firstInput) => ({ firstInput, spec }))
    .filter(({ spec, firstInput }) => spec !== inputs[firstInput - 1]?.[0]) as unknown as InputFormats;
  const bad: string[] = [];
  const reader = new RecordReader({
    ...readerOptions(formats, wanted),
    onBad: ({ line }) => bad.push(`${reader.input!.index}:${line}`),
  });
  const records: Record<string, unknown>[] = [];
  for (const index of order) {
    const path = join(folder, `input-${index}`);
    writeFileSync(path, inputs[index][1]);
    const input = fileInput(path, index);
    await reader.open({ input, start: 0, end: input.bytes });
    while (await reader.next(input.bytes)) {
      const { fields, columns, parseWhole } = reader.scanner;
      for (let row = 0; row < reader.rows.count; row++) {
        const cells = fields.map((field, place) => [field, cellText(columns[place], row)]);
        records.push(wanted === "all" && parseWhole ? parseWhole(row) : Object.fromEntries(cells));
      }
    }
  }
  await reader.close();
  return { records, bad };
}

const CSV: ReadSpec = { format: "csv" };
const JSONL: ReadSpec = { format: "jsonl" };
const INPUTS: [ReadSpec, string][] = [
  [CSV, 'id,name\n1,"a,b"\n2,b,extra\n'],
  [CSV, "name;age;id\nc;30;3\n"],
  [JSONL, '{"id":4,"name":"d","tags":[1]}\nnot json\n{"id":5}\n'],
  [{ format: "tsv" }, 'name\tid\n"e\\tf"\t6\n'],
  [{ format: "logfmt" }, 'id=7 name="g h" level=info\n'],
];

test("named fields come from each input by its own format", async () => {
  const records = [
    { id: "1", name: "a,b" },
    { id: "3", name: "c" },
    { id: "4", name: "d" },
    { id: "5", name: "" },
    { id: "6", name: '"e\tf"' },
    { id: "7", name: "g h" },
  ];
  expect(await readInTurn(INPUTS, ["id", "name"])).toEqual({ records, bad: ["0:3", "2:2"] });
  expect(await readInTurn(INPUTS, ["id", "name"], [4, 1, 3, 0])).toEqual({
    records: [records[5], records[1], records[4], records[0]],
    bad: ["0:3"],
  });
});

test("whole records have the fields of their own input", async () => {
  expect(await readInTurn(INPUTS, "all", [0, 2, 1, 4, 3])).toEqual({
    records: [
      { id: "1", name: "a,b" },
      { id: 4, name: "d", tags: [1] },
      { id: 5 },
      { name: "c", age: "30", id: "3" },
      { id: "7", name: "g h", level: "info" },
      { name: '"e\tf"', id: "6" },
    ],
    bad: ["0:3", "2:2"],
  });
});

test("full batches of another format can follow a table too wide for them", async () => {
  const names = Array.from({ length: 8192 }, (_, index) => `c${index}`);
  const lines = Array.from({ length: 600 }, (_, id) => (id % 7 === 0 ? "" : JSON.stringify({ id })));
  const inputs: [ReadSpec, string][] = [
    [CSV, `${names.join()}\n${names.map((name) => `${name}!`).join()}\n`],
    [JSONL, lines.join("\n")],
  ];
  const row = Object.fromEntries(names.map((name) => [name, `${name}!`]));
  const objects = lines.filter(Boolean).map((line) => JSON.parse(line));
  expect(await readInTurn(inputs, "all", [0, 1, 0, 1])).toEqual({
    records: [row, ...objects, row, ...objects],
    bad: [],
  });
});
