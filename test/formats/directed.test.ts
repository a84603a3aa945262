// W3C and Zeek logs, against a model that reads them a line at a time.
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli } from "../helpers.ts";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf } from "./read.ts";

const WANTED = ["time", "a", "b", "date"];
const WIDTH = 3;

function wordsOf(line: string): string[] {
  const words = line.match(/"(?:[^"]|"")*"(?= |$)|[^ ]+/g) ?? [];
  return words.map((word) => (/^"(?:[^"]|"")*"$/.test(word) ? word.slice(1, -1).replaceAll('""', '"') : word));
}

function w3cCells(line: string, width: number): string[] {
  if (/^[^ \t]*\t/.test(line)) return line.split("\t");
  return !line.includes('"') && line.split(" ").length === width ? line.split(" ") : wordsOf(line);
}

function recordOf(names: string[], cells: string[], blanks: string[]) {
  if (cells.length !== names.length) return undefined;
  return (name: string) => [cells[names.indexOf(name)] ?? ""].map((cell) => (blanks.includes(cell) ? "" : cell))[0];
}

function w3cModel(text: string) {
  let names: string[] = [];
  let day = "";
  return byLine(text, (line) => {
    if (line.startsWith("#Date:")) day = line.slice("#Date:".length).trim();
    if (line.startsWith("#Fields:")) {
      names = line.split(/\s+/).slice(1);
      if (names.includes("date") || !names.includes("time")) day = "";
    }
    if (/^(#|[ \t]*$)/.test(line)) return undefined;
    const cell = recordOf(names, w3cCells(line, names.length), ["-"]);
    if (!cell) return "bad";
    const [date, clock] = [names.includes("date") ? cell("date") : day, cell("time")];
    const time = date && clock ? `${date}${Buffer.from(date)[4] === 0x2d ? "T" : " "}${clock}Z` : clock;
    return [time, ...WANTED.slice(1).map(cell)];
  });
}

function zeekModel(text: string) {
  let names: string[] = [];
  return byLine(text, (line) => {
    if (line.startsWith("#fields\t")) names = line.split("\t").slice(1);
    if (/^(#|[ \t]*$)/.test(line)) return undefined;
    const cell = recordOf(names, line.split("\t"), ["-", "(empty)"]);
    return cell ? ["ts", ...WANTED.slice(1)].map(cell) : "bad";
  });
}

const value = fc.oneof(
  fc.constantFrom("-", "(empty)", "2024-03-01", "10:00:00", '"a b"', '"a ""b"" c"', '""', '"-"'),
  textOf(["x", "é", "-", "/", "#"], 3),
);
const recordWith = (separator: fc.Arbitrary<string>) =>
  damaged(
    fc.tuple(fc.array(value, { minLength: WIDTH, maxLength: WIDTH }), separator).map(([cells, gap]) => cells.join(gap)),
    [" ", "\t", '"', "#"],
  );
const namesOf = (all: string[]) => fc.shuffledSubarray(all, { minLength: WIDTH - 1, maxLength: WIDTH });
const logOf = (naming: fc.Arbitrary<string>, other: fc.Arbitrary<string>, record: fc.Arbitrary<string>) =>
  fc
    .tuple(fc.option(naming, { freq: 20 }), fileOf(fc.oneof(naming, other, { weight: 6, arbitrary: record }), 30))
    .map(([top, rest]) => (top ? `${top}\n${rest}` : rest));

const w3cLog = logOf(
  namesOf(["date", "time", "a", "b"]).map((names) => `#Fields: ${names.join(" ")}`),
  fc.constantFrom("#Date: 2024-03-02", "#Date: 12-Jan-1996", "#Software: x", ""),
  recordWith(fc.constantFrom(" ", " ", " ", "\t", "  ")),
);
const zeekLog = logOf(
  namesOf(["ts", "a", "b", "c"]).map((names) => ["#fields", ...names].join("\t")),
  fc.constantFrom("#separator \\x09", "#close\tnow", ""),
  recordWith(fc.constant("\t")),
);

property("scanner w3c", 100, fc.tuple(w3cLog, cutting), ([text, cut]) =>
  expectReading(text, { format: "w3c" }, WANTED, cut, w3cModel(text)),
);

property("scanner zeek", 60, fc.tuple(zeekLog, cutting), ([text, cut]) =>
  expectReading(text, { format: "zeek" }, WANTED, cut, zeekModel(text)),
);

const section = (names: string, line: string, count: number) => `#Fields: ${names}\n${`${line}\n`.repeat(count)}`;
const RESTARTED =
  section("sc-status sc-bytes", "200 404", 300) +
  section("sc-bytes sc-status", "200 404", 500) +
  section("sc-bytes cs-method sc-status", "1 GET 500", 200);

test("a later #Fields line holds in the splits below it", () => {
  const files = { "u.log": RESTARTED };
  const options = "--split-size 700 --workers 3";
  expect(cli(`group ${options} --by sc-status u.log`, files).stdout).toBe("200\t300\n404\t500\n500\t200\n");
  expect(cli(`filter ${options} --grep 200 --where sc-status=404 u.log`, files).stdout).toBe("200 404\n".repeat(500));
});

test("no task is done twice where every #Fields line is the same", () => {
  const days = ["01", "02", "03"].map(
    (day) => `#Date: 2024-03-${day} 00:00:00\n${section("date time sc-status", `2024-03-${day} 23:30:00 200`, 100)}`,
  );
  const { stdout } = cli("group --split-size 700 --tz Europe/Berlin --by time:1d --stats /dev/stdout u.log", {
    "u.log": days.join(""),
  });
  expect(stdout).toContain("2024-03-03T23:00:00Z\t100\n");
  expect(stdout).toContain('"outcome"');
  expect(stdout).not.toContain("discarded");
});
