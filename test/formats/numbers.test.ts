import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addDecimals, formatDecimal, parseDecimal } from "../../src/encoding/decimal.ts";
import { numberParser } from "../../src/formats/numbers.ts";
import { parseAll } from "../../src/formats/parser.ts";
import { forAllInputs, type ReadSpec } from "../../src/formats/spec.ts";
import { TOP_BYTES } from "../../src/formats/top.ts";
import { RecordReader } from "../../src/input/reader.ts";
import { columnTexts } from "../../src/kernels/columns.ts";
import { kernel } from "../../src/kernels/kernel.ts";
import { allocateColumn, resetMemory } from "../../src/kernels/memory.ts";
import { CLI, cli } from "../helpers.ts";
import { damaged, property } from "../property.ts";
import { sharedFolder } from "../temporary.ts";
import { fileInput, readerOptions } from "./read.ts";

const path = join(sharedFolder(), "numbers");
const written = (text: string) => (text.trim() ? formatDecimal(parseDecimal(text), false) : "");

/** Reads a field with two parsers, as two aggregates would. A bad record is its reason, after "!". */
async function read(text: string, spec: ReadSpec, { field = "n", splitBytes = 2 ** 30 } = {}) {
  writeFileSync(path, text);
  const input = fileInput(path);
  const byLine: [number, string][] = [];
  let counted = 0;
  for (let start = 0; start < input.bytes; start += splitBytes) {
    resetMemory();
    const reader = new RecordReader({ ...readerOptions(forAllInputs(spec), [field]), onBad() {} });
    const { rows } = reader;
    const ordered = allocateColumn();
    let texts: string[] = [];
    const parser = () =>
      numberParser(rows, field, (numbers) => {
        kernel.orderNumbers(numbers, rows.count, ordered, false);
        texts = columnTexts(numbers, rows.count);
      });
    const parsers = [parser(), parser()];
    await reader.open({ input, start, end: start + splitBytes });
    try {
      while (await reader.next(start + splitBytes)) {
        parseAll(parsers);
        texts.forEach((number, row) => byLine.push([rows.offsetOf(row), written(number)]));
        for (const bad of rows.bad) byLine.push([rows.origin + bad.start, `!${bad.reason}`]);
      }
    } finally {
      await reader.close();
    }
    for (const count of rows.tallies.values()) counted += count;
  }
  return { values: byLine.sort(([a], [b]) => a - b).map(([, value]) => value), counted };
}

const table = (cells: string[], separator: string) =>
  `k${separator}n\n${cells.map((cell) => `x${separator}"${cell}"\n`).join("")}`;
const valuesOf = async (cells: string[], separator = ",", options: Partial<ReadSpec> = {}) =>
  (await read(table(cells, separator), { format: "csv", ...options })).values;
const bad = (reason: string) => expect.stringMatching(new RegExp(`^!.*${reason}`));
const withoutReasons = (values: string[]) => values.map((value) => (value.startsWith("!") ? "bad" : value));

describe("marks", () => {
  test.each<[string, string[], unknown[]]>([
    [",", ["1,234", "1,234.50", "1.200"], ["1234", "1234.50", "1.200"]],
    [",", ["1.200", "1.234,50", "12,5", "12.5"], ["1200", "1234.50", "12.5", bad('comma that "1.234,50"')]],
    [",", ["1,234,567", "12,34,567.5", "1,234"], ["1234567", "1234567.5", "1234"]],
    [",", ["1.234.567", "1.234"], ["1234567", "1234"]],
    [",", ["1'234.5", "1’234", "1\u00a0234", "1\u2009234", "−1\u202f234"], ["1234.5", "1234", "1234", "1234", "-1234"]],
    [",", ["12,5", "10 200", "1.200"], [bad("--decimal comma"), bad("--decimal comma"), "1.200"]],
    [",", ["1,2,3", "1,23,4.5", "5,", "1.2.3", "0,123.5"], Array(5).fill(bad("no number$"))],
    [",", ["$5", "5 €", "12%"], [bad('"\\$" is never'), bad('"€" is never'), bad('"%" is never')]],
    [",", ["12ms", "3 KB", "5 kg"], [bad("--unit n=ms"), bad("--unit n=B"), bad("no number$")]],
    [";", ["1.200", "12,5", "1,200", "1 234,5", "1,5E+03"], ["1200", "12.5", "1.200", "1234.5", "1500"]],
    [";", ["1.200", "12.5", "1,200"], ["1.200", "12.5", "1200"]],
    [";", ["1.200", "0.125"], ["1.200", "0.125"]],
    [";", ["12.5", "12,5"], ["12.5", "12.5"]],
  ])("with %j, %j", async (separator, cells, expected) => {
    expect(await valuesOf(cells, separator)).toEqual(expected);
  });

  test.each([
    [",", ["7", "1,234"]],
    [";", ["7", "1.200"]],
    [";", ["12.5", "12,5", "1.200"]],
  ])("with %j, %j stops even a job that leaves out bad records", async (separator, cells) => {
    await expect(valuesOf(cells, separator)).rejects.toThrow(/--decimal point or --decimal comma/);
    expect((await valuesOf(cells, separator, { decimal: "comma" })).at(-1)).toBe(separator === "," ? "1.234" : "1200");
    expect((await valuesOf(cells, separator, { decimal: "point" })).at(-1)).toBe(separator === "," ? "1234" : "1.200");
  });

  test("a number of JSON has a point, whatever its strings have", async () => {
    const { values } = await read('{"n":1.125}\n{"n":"1.125"}\n{"n":"12,5"}\n', { format: "jsonl", decimal: "comma" });
    expect(values).toEqual(["1.125", "1125", "12.5"]);
  });

  const WHOLES = {
    point: String.raw`[1-9]\d{0,2}(?<by>[,'\u00a0])\d{3}(\k<by>\d{3})*|[1-9]\d?(,\d\d)+,\d{3}`,
    comma: String.raw`[1-9]\d{0,2}(?<by>[.'\u00a0 ])\d{3}(\k<by>\d{3})*`,
  };
  const SHAPES = {
    point: new RegExp(String.raw`^-?((\d+|${WHOLES.point})(\.\d*)?|\.\d+)$`),
    comma: new RegExp(String.raw`^-?((\d+|${WHOLES.comma})(,\d+)?|,\d+)$`),
  };
  const MARKER = /^(-|\\N|NA|N\/A|null|None|NaN|)$/i;
  const valueWith = (mark: "point" | "comma", text: string) =>
    SHAPES[mark].test(text)
      ? written(mark === "point" ? text.replace(/[^-\d.]/g, "") : text.replace(/[^-\d,]/g, "").replace(",", "."))
      : undefined;

  const number = fc
    .tuple(
      fc.constantFrom("", "", "-"),
      fc.constantFrom("0", "7", "12", "345", "6789"),
      fc.array(fc.constantFrom("000", "456", "789", "12"), { maxLength: 5 }),
      fc.constantFrom(",", ".", ",", ".", "'", "\u00a0", " "),
      fc.constantFrom("", "", ".5", ",5", ".250", ",250"),
    )
    .map(([sign, first, groups, by, fraction]) => sign + [first, ...groups].join(by) + fraction);
  const marker = fc.mixedCase(fc.constantFrom("-", "\\N", "na", "n/a", "null", "none", "nan", ""));
  const cell = damaged(fc.oneof(number, number, number, marker), [",", ".", "-", "0"]).map((text) => text.trim());

  property(
    "a stated mark reads what the plain model does, and each word for a missing value counts once",
    400,
    fc.tuple(fc.array(cell, { maxLength: 20 }), fc.constantFrom("point", "comma"), fc.integer({ min: 30, max: 300 })),
    async ([cells, decimal, splitBytes]) => {
      const { values, counted } = await read(table(cells, ";"), { format: "csv", decimal }, { splitBytes });
      expect(withoutReasons(values)).toEqual(
        cells.map((text) => (MARKER.test(text) ? "" : (valueWith(decimal, text) ?? "bad"))),
      );
      expect(counted).toBe(cells.filter((text) => MARKER.test(text) && /^n/i.test(text)).length);
    },
  );

  const filler = Array.from({ length: 70 }, () => "1".padEnd(TOP_BYTES / 64));
  property(
    "below the top, a value is read as the top says or not at all, at any split",
    60,
    fc.tuple(
      fc.constantFrom<[string, string, string]>(
        [";", "12,5", "comma"],
        [";", "12.5", "point"],
        [";", "12", "either"],
        [",", "1.234,5", "comma"],
        [",", "12.5", "point"],
        [",", "12", "likely point"],
      ),
      fc.array(fc.oneof(number, fc.constantFrom("1.200", "1,200", "1.5", "1,5")), { minLength: 5, maxLength: 30 }),
      fc.integer({ min: TOP_BYTES / 4, max: 2 * TOP_BYTES }),
    ),
    async ([[separator, first, kind], cells, splitBytes]) => {
      const model = (text: string) => {
        const [point, comma] = [valueWith("point", text), valueWith("comma", text)];
        if (kind === "point" || kind === "comma") return valueWith(kind, text);
        const isAmbiguous = point && comma && point !== comma;
        if (kind === "either") return isAmbiguous ? undefined : (point ?? comma);
        return isAmbiguous && text.includes(",") ? undefined : point;
      };
      const { values } = await read(table([first, ...filler, ...cells], separator), { format: "csv" }, { splitBytes });
      expect(withoutReasons(values.slice(1 + filler.length))).toEqual(cells.map((text) => model(text) ?? "bad"));
    },
  );
});

describe("units", () => {
  test.each<[string, string[], unknown[]]>([
    ["ms", ["12ms", "1.2s", "1m30s", "300\u00b5s", "300\u03bcs", "7"], ["12", "1200", "90000", "0.3", "0.3", "7"]],
    ["s", ["-1h 2min", "1.5e-05s", "0s", "1d", "NA"], ["-3720", "0.000015", "0", "86400", ""]],
    ["ns", ["12345678901234s", "5.ms", "12 us", "0.0s"], ["12345678901234000000000", "5000000", "12000", "0"]],
    ["s", ["1m30", "30s1m", "1s 2s"], Array(3).fill(bad("no number"))],
    ["B", ["3KB", "2MiB", "1,234.5 kB", "5B"], ["3000", "2097152", "1234500", "5"]],
    ["B", ["3K", "3Mb", "3s"], Array(3).fill(bad("it takes PiB"))],
  ])("in %s, %j", async (unit, cells, expected) => {
    expect(await valuesOf(cells, ",", { unit: { n: unit as "s" } })).toEqual(expected);
  });

  const amount = fc.oneof(fc.stringMatching(/^\d{1,22}(\.\d{1,22})?$/), fc.stringMatching(/^[05]{1,7}(\.[05]{1,7})?$/));
  const NANOSECONDS = { h: 3600e9, m: 60e9, s: 1e9, ms: 1e6, us: 1e3, ns: 1 };
  const BYTES = { PiB: 2 ** 50, TB: 1e12, GiB: 2 ** 30, MB: 1e6, KiB: 1024, B: 1 };
  for (const [unit, sizes, places] of [
    ["ms", NANOSECONDS, 6],
    ["B", BYTES, 0],
  ] as const) {
    const terms = fc
      .oneof(...[1, 6].map((maxLength) => fc.subarray(Object.entries(sizes), { minLength: 1, maxLength })))
      .chain((units) => fc.tuple(...units.map(([name, size]) => amount.map((text) => ({ text, name, size })))));
    property(`values in ${unit} are those of BigInt`, 60, fc.array(terms, { maxLength: 10 }), async (cells) => {
      const totals = cells.map((cell) =>
        cell.reduce((sum, { text, size }) => addDecimals(sum, parseDecimal(text), size), parseDecimal("0")),
      );
      const texts = cells.map((cell) => cell.map(({ text, name }) => text + name).join(""));
      expect(await valuesOf(texts, ",", { unit: { n: unit } })).toEqual(
        totals.map((total) => formatDecimal({ ...total, places: total.places + places }, true)),
      );
    });
  }
});

test("a list of nginx is the sum of its amounts, and a list of statuses is no number", async () => {
  const listed = async (field: string, lists: string[]) => {
    const text = lists.map((list) => `"${list}"\n`).join("");
    return (await read(text, { format: "access", logFormat: `"$${field}"` }, { field })).values;
  };
  expect(await listed("upstream_response_time", ["0.004, 0.026", "1.200", "0.004 : -, 9.999", "-, -", "-"])).toEqual([
    "0.030",
    "1.200",
    "10.003",
    "",
    "",
  ]);
  expect(await listed("upstream_bytes_received", ["0, 512"])).toEqual(["512"]);
  expect(await listed("upstream_status", ["502, 200"])).toEqual([bad("a list")]);
});

describe("commands", () => {
  test("a missing value leaves its record in the count, and is reported once", () => {
    const files = { "a.tsv": "k\tn\na\t90\na\t\\N\na\tNA\na\t-\na\t110\n" };
    const { stdout, stderr } = cli("group --agg 'count,mean:n,p50:n,count:n>0' a.tsv", files);
    expect(stdout).toBe("5\t100\t90\t2\n");
    expect(stderr).toContain("read 1 value of n as missing");
  });

  test("each column of each input has its own mark, in a pipe too", () => {
    const files = { "a.csv": "n;m\n1.200;1.200\n0,5;0.5\n" };
    const input = "n;m\n1.200;1.200\n0.5;0,5\n";
    expect(cli("group --agg sum:n,sum:m a.csv -", files, { input }).stdout).toBe("1202.200\t1202.200\n");
  });

  test("peek explains the marks", () => {
    const { stdout } = cli("peek a.csv", { "a.csv": "n;m;k\n1.200;1.200;7\n0,5;3;8\n" });
    expect(stdout).toContain('n has a decimal comma, as "0,5" shows');
    expect(stdout).toContain('m has "1.200", which needs --decimal');
  });

  test("--unit takes only the units that it can give", () => {
    expect(cli("group --unit n=kg a.csv", { "a.csv": "n\n1\n" }, { status: 2 }).stderr).toContain("s, ms, us, ns, B");
  });

  test("a job's fields follow the same rules, and no integer is rounded", () => {
    const job = `export default {
      format: "csv", unit: { t: "ms" }, fields: { id: "bigint", n: "number", t: "number" }, reducers: 0,
      map: ({ id, n, t }, emit) => emit(String(id), n + " " + t),
    };`;
    const rows = ["9.007.199.254.740.993;9007199254740992;1,5s", "NA;-;null", "1;9007199254740993;1", "1,5;1;1"];
    const { stdout, read: fileText } = cli("run job.mjs --rejects bad a.csv", {
      "job.mjs": job,
      "a.csv": `id;n;t\n${rows.join("\n")}\n`,
    });
    expect(stdout).toBe("9007199254740993\t9007199254740992 1500\nundefined\tNaN NaN\n");
    expect(fileText("bad")).toMatch(/would round.*bigint[^]*no whole number/);
  });
});

test("a slow pipe's mark is taken from all its top, not from what came first", async () => {
  const child = spawn(process.execPath, [CLI, "group", "--format", "csv", "--agg", "sum:n"]);
  const output = textOf(child.stdout);
  for (const piece of ["k;n\na;7\n", "a;1.200\n", "a;0,5\n"]) {
    child.stdin.write(piece);
    await setTimeout(200);
  }
  child.stdin.end();
  expect(await output).toBe("1207.5\n");
});
