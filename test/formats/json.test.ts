import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { looksLikeJsonDocuments } from "../../src/formats/json-detect.ts";
import { damaged, property, textOf } from "../property.ts";
import { cellOf, cellsAt, jsonTexts, opened, parsedCell, PATHS, STRAYS, valueAt } from "./json-texts.ts";
import { type Cutting, cutting, readCut } from "./read.ts";

const SPACES = [" ", "\n", "\r\n", "\n\t  "];
const UNCUT = { splitBytes: 2 ** 30, readBytes: 2 ** 30 };
const texts = jsonTexts(SPACES);
const gap = fc.constantFrom("", ...SPACES);
const array = fc.tuple(texts, gap, gap).map(([all, a, b]) => `${b}[${a}${all.join(`${b},${a}`)}${b}]${a}`);
const paths = fc.shuffledSubarray([...PATHS, "_record"]);

async function readJson(text: string, wanted: string[], cut: Cutting) {
  try {
    const { records, bad, hasFailed } = await readCut(text, { format: "json" }, wanted, cut);
    return { records, bad, hasFailed };
  } catch (error) {
    if (error instanceof InputError) return { records: [], bad: [error.message], hasFailed: true };
    throw error;
  }
}

async function expectRecords(text: string, wanted: string[], cut: Cutting, expected: unknown[]): Promise<void> {
  const { records, bad } = await readJson(text, wanted, cut);
  const cellsOf = (record: unknown) =>
    wanted.map((path) => (path === "_record" ? JSON.stringify(record) : cellsAt(record, [path])[0]));
  expect(bad).toEqual([]);
  expect(records.map((cells) => cells.map(parsedCell))).toEqual(expected.map((one) => cellsOf(one).map(parsedCell)));
  if (wanted.includes("_record"))
    for (const cells of records) expect(cells[wanted.indexOf("_record")]).not.toMatch(/[\r\n]/);
}

property(
  "an array is sound exactly when JSON.parse takes it",
  80,
  fc.tuple(damaged(array, STRAYS), paths, cutting),
  async ([text, wanted, cut]) => {
    const read = await readJson(text, wanted, UNCUT);
    expect(await readJson(text, wanted, cut)).toEqual(read);
    // Damage may also make it documents, or several arrays.
    if (!/^[ \t\r\n]*\[/.test(text)) return;
    const elements = opened(text);
    if (elements) await expectRecords(text, wanted, cut, elements);
    else if (!/\]\s*\[/.test(text)) expect(read.bad).not.toEqual([]);
  },
);

property(
  "documents, and arrays one after another",
  25,
  fc.tuple(texts, gap, paths, cutting),
  async ([all, space, wanted, cut]) => {
    const expected = all.map((text) => JSON.parse(text));
    const documents = all.map((text) => (text.endsWith("}") ? text + space : `${text}\n`));
    await expectRecords(`{}${space}${documents.join("")}`, wanted, cut, [{}, ...expected]);
    await expectRecords(all.map((text) => `[${text}]${space}[${space}]`).join(""), wanted, cut, expected);
  },
);

property(
  "a bad element is left out, and a cut fails, each with its line",
  10,
  fc.tuple(texts, cutting),
  async ([all, cut]) => {
    const before = `[${[...all, "1"].join(",\n")},\n`;
    const badLine = before.split("\n").length;
    const skipped = await readJson(`${before}{"a":\n1 2},\n{}]`, ["_record"], cut);
    expect(skipped).toMatchObject({ bad: [{ badLine }], hasFailed: false, records: { length: all.length + 2 } });
    for (const end of ["{}", "{},", '{"a":\n1', "{},]", "{} {}]", '"a\n"]', "{}] x"])
      expect(await readJson(before + end, ["a"], cut)).toMatchObject({ bad: [{ badLine }], hasFailed: true });
  },
);

const ARRAYS = [["a"], ["a", "a.b"], ["a", "b"], ["a", "a"], ["a.b"]];

/** A row is the values that the unnested paths have in it. */
function unnested(record: unknown, arrays: readonly string[]): ((path: string) => unknown)[] {
  const step = (find: (path: string) => unknown, name: string) => {
    const elements = opened(find(name));
    return (Array.isArray(elements) ? elements : []).map((element) => (path: string) => {
      if (path === name) return element;
      return path.startsWith(`${name}.`) ? valueAt(opened(element), path.slice(name.length + 1)) : find(path);
    });
  };
  return arrays.reduce(
    (rows, name) => rows.flatMap((row) => step(row, name)),
    [(path: string) => valueAt(record, path)],
  );
}

const withArrays = fc
  .tuple(texts, fc.array(fc.nat(3), { maxLength: 8 }), fc.constantFrom(1, 1, 1, 15))
  .map(([all, sizes, times]) => [
    ...all,
    ...sizes.map((size, index) => {
      const list = (items: string[]) =>
        `[${Array(index === 0 ? times : 1)
          .fill(items)
          .flat()
          .join(", ")}]`;
      const inner = list(index === 0 ? ["1", "{}", '"\\n"'].slice(0, size) : all.slice(index, index + size));
      return `{"é":"${index}\\t","a":${list([`{"b":${inner},"a":"${index}\\n"}`, inner].slice(0, size))},"b":${inner}}`;
    }),
  ]);

property(
  "--unnest",
  50,
  fc.tuple(withArrays, fc.constantFrom(...ARRAYS), paths, cutting),
  async ([all, unnest, wanted, cut]) => {
    const { records, bad } = await readCut(`[${all}]`, { format: "json", unnest }, wanted, cut);
    // No whole record is made of an array in text.
    if (wanted.includes("_record") && bad.length > 0) return expect(all.join()).toMatch(/"(?:\s|\\[nrt])*[[{]/);
    const rows = all.flatMap((text) => unnested(JSON.parse(text), unnest));
    const named = wanted.filter((path) => path !== "_record");
    const expected = rows.map((find) => named.map((path) => parsedCell(cellOf(find(path)))));
    // A whole record has one element where the array was, so an outer path shows that too.
    const isComparable = (path: string) =>
      !wanted.includes("_record") || !unnest.some((name) => name.startsWith(`${path}.`));
    const comparable = (cells: string[]) => cells.filter((_, index) => isComparable(named[index]));
    const found = records.map((cells) => named.map((path) => parsedCell(cells[wanted.indexOf(path)])));
    expect({ rows: found.map(comparable), bad }).toEqual({ rows: expected.map(comparable), bad: [] });
  },
);

const tricky = textOf(["}", "{", ",", ", ", '"', "a", "]", "\\", "},{", "y".repeat(40)], 5);
const element = fc.oneof(
  tricky,
  fc.dictionary(tricky, fc.oneof(tricky, fc.array(fc.dictionary(tricky, tricky), { maxLength: 2 })), { maxKeys: 2 }),
);

property(
  "--unnest ends no element inside a string or another element",
  100,
  fc.tuple(fc.array(element), fc.constantFrom(",", ", ")),
  async ([elements, comma]) => {
    const written = elements.map((value) => JSON.stringify(value));
    const { records } = await readCut(
      `{"v":[${written.join(comma)}]}`,
      { format: "jsonl", unnest: ["v"] },
      ["v"],
      UNCUT,
    );
    expect(records.flat()).toEqual(elements.map(cellOf));
  },
);

test.each([
  ["x", '[{"a":1}]', true],
  ["x", "\ufeff[]\n", true],
  ["x", '{\n  "a": 1\n}', true],
  ["x", '{"a":1}{"a":2}', true],
  ["x", '{"Records":[\n{"a":1}\n]}', true],
  ["x", '{ "a": 1,\n  "b": 2 }', true],
  ["x.json", "// exported\n[]", true],
  ["x.json.gz", "[[1,2],[3,4]]", true],
  ["x.json", '{"a":"}{"}\n{"a":2}\n', false],
  ["x.json", '{"a":1,\n{"a":2}\n', false],
  ["x.json", '{"a":"the head ends here }{', false],
  ["x.log", "[1] started\n", false],
  ["x.json", "[2024-03-01 10:00:00] started\n", false],
])("%s with %j is json: %s", (name, head, expected) => {
  expect(looksLikeJsonDocuments(name, head)).toBe(expected);
});

test("a .json file whose first line fills the head is a document", () => {
  const head = `{"Records":[${"{},".repeat(20_000)}`;
  expect([looksLikeJsonDocuments("x.json", head), looksLikeJsonDocuments("x.log", head)]).toEqual([true, false]);
});
