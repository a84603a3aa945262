// Holds --grep against V8 on each record's text.
import fc from "fast-check";
import { expect, test } from "vitest";
import { planRegex } from "../../src/core/regex/plan.ts";
import { compileRegex } from "../../src/core/regex.ts";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { withRegexPlans } from "../../src/formats/regex-plans.ts";
import { cli } from "../helpers.ts";
import { property, seededRandom, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, readAll } from "./read.ts";

const LETTERS = [
  "a",
  "b",
  "ab",
  "A",
  "B",
  "k",
  "S",
  "é",
  "É",
  "李",
  "😀",
  "\u212a",
  "\u017f",
  "\ufffd",
  " ",
  "@",
  "`",
  "1",
];
/** In a text, each of these stands for bytes that are not UTF-8. */
const BROKEN: Record<string, number[]> = { "¹": [0xff], "²": [0xe6, 0x9d], "³": [0xa9] };

const bytesOf = (text: string) => Buffer.concat([...text].map((letter) => Buffer.from(BROKEN[letter] ?? letter)));

const { alternatives } = fc.letrec<Record<"alternatives" | "sequence" | "atom", string>>((tie) => ({
  alternatives: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((all) => all.join("|")),
  sequence: fc.array(tie("atom"), { minLength: 1, maxLength: 3 }).map((all) => all.join("")),
  atom: fc.oneof(
    { maxDepth: 2 },
    { weight: 8, arbitrary: fc.constantFrom(...LETTERS) },
    fc.constantFrom(
      ".",
      "\\w",
      "[ab]",
      "[^a]",
      "[a-c]",
      "[É😀]",
      "[]",
      "^",
      "$",
      "\\b",
      "\\n",
      "\\r?",
      "{",
      "\\x41",
      "(a)\\1",
      "a*",
      "😀+",
    ),
    fc
      .tuple(fc.constantFrom("(", "(?:"), tie("alternatives"), fc.constantFrom(")", ")", ")?", "){1,2}", "){0}"))
      .map((parts) => parts.join("")),
    fc.tuple(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("sequence")).map((parts) => `${parts.join("")})`),
  ),
}));

const expression = fc.tuple(fc.constantFrom("", "", "(?i)", "(?ms)"), alternatives).map((parts) => parts.join(""));
const grep = fc.oneof({ weight: 3, arbitrary: fc.tuple(expression) }, fc.tuple(expression, expression));
const line = textOf([...LETTERS, ...Object.keys(BROKEN), "{"], 6);
const lineEnd = fc.constantFrom("\n", "\n", "\r\n", "\r");

/** Each makes records, and says how they are read and what stands above them. */
const KINDS: Record<string, { spec: ReadSpec; top?: string; record: fc.Arbitrary<string>; end?: string }> = {
  lines: { spec: { format: "lines" }, record: line.map((text) => text || "-") },
  "records of several lines": {
    spec: { format: "lines", recordStart: "^>" },
    record: fc.tuple(line, line).map(([first, second]) => `>${first}\n-${second}`),
  },
  "records with a delimiter": {
    spec: { format: "lines", recordDelimiter: ";;" },
    record: fc.tuple(line, line).map((lines) => lines.join("\n")),
    end: ";;",
  },
  "rows with quoted line breaks": {
    spec: { format: "csv", hasHeader: true } as ReadSpec,
    top: "ab,AB\n",
    record: fc.tuple(line, line, line).map(([first, second, third]) => `-${first},"${second}\n${third}"`),
  },
};

for (const [name, { spec, top = "", record, end }] of Object.entries(KINDS)) {
  const records = fc.array(fc.tuple(record, end ? fc.constant(end) : lineEnd), { maxLength: 25, size: "max" });
  property(
    `--grep keeps the ${name} that V8 matches, at any split`,
    name === "lines" ? 400 : 60,
    fc.tuple(grep, records, fc.boolean(), cutting),
    async ([patterns, all, isEnded, cut]) => {
      const regexes = patterns.map((pattern) => compileRegex("--grep", pattern));
      const pieces = all.flat().slice(0, isEnded ? Infinity : -1);
      const expected = all
        .map(([text]) => String(bytesOf(text)))
        .filter((text) => regexes.every((regex) => regex.test(text)));
      const searching = await withRegexPlans({ ...spec, greps: patterns });
      const { records: found, bad } = await readAll(bytesOf(top + pieces.join("")), searching, cut);
      expect({ found, bad }).toEqual({ found: expected, bad: [] });
    },
  );
}

property(
  "only lines that match can be bad, and they keep their numbers",
  100,
  fc.tuple(fileOf(fc.constantFrom('{"a":"x1"}', '{"a":"y"}', "x1", "y", "", '{"a":"x"}'), 30), cutting),
  async ([text, cut]) => {
    const spec = await withRegexPlans({ format: "jsonl", greps: ["x\\d"] });
    const parse = (each: string) => (each === "x1" ? "bad" : each.includes("x1") ? ["x1"] : undefined);
    await expectReading(text, spec, ["a"], cut, byLine(text, parse));
  },
);

test("hits are found across batches, blocks and the stretches of several literals", async () => {
  const random = seededRandom(1);
  const lines = Array.from({ length: 40_000 }, (_, index) => {
    const word = random(3000) === 0 ? "rare" : index % 9000 < 2000 ? "common" : "none";
    return "-".repeat(random(500) === 0 ? 20_000 : random(20)) + word;
  });
  const spec = await withRegexPlans({ format: "lines", greps: ["rare|common"] });
  const { records } = await readAll(Buffer.from(lines.join("\n")), spec, { splitBytes: 700_000, readBytes: Infinity });
  expect(records).toEqual(lines.filter((each) => !each.endsWith("none")));
});

test.each([
  ["timed out", ["timed out"], true],
  ["a\\.b", ["a.b"], true],
  ["error|warn(?:ing)?", ["error", "warn"], false],
  ["[Ee]rror", ["Error", "error"], true],
  ["^\\d+ (GET|POST) /api", [" GET /api", " POST /api"], false],
  ["(?i)Timed OUT", ["timed out"], true],
  ["(?i)disk", ["disk", "\u212a", "\u017f"], false],
  ["\\w+=(?:slow query)+", ["slow query"], false],
  ["error|\\d", undefined, undefined],
  ["(?:error)?", undefined, undefined],
])("the literals of %s", async (pattern, texts, areEnough) => {
  const { literals } = await planRegex(pattern);
  expect([literals?.texts, literals?.areEnough]).toEqual([texts, areEnough]);
});

test.each([
  ["plain lines", ""],
  ["CRLF", "a\r\nb\r\n"],
  ["a colour code inside the fixed text", "ra\x1b[1mre 7\n"],
  ["text that is not ASCII", "é rare 7\n"],
])("--regex counts every line that it passes over, with %s", (_, odd) => {
  const lines = Array.from({ length: 300_000 }, (_, row) => (row % 997 ? "x".repeat(row % 23) : `rare ${row % 3}`));
  const text = `${lines.slice(0, 200_000).join("\n")}\n${odd}${lines.slice(200_000).join("\n")}\n`;
  const all = text.replace("\x1b[1m", "").split("\n").slice(0, -1);
  const hits = all.filter((line) => line.includes("rare")).length;
  const { stdout, stderr } = cli("group --regex 'rare (?<n>.)' --split-size 1500k a.log", { "a.log": text });
  expect(stdout).toBe(`${hits}\n`);
  expect(stderr.replaceAll(",", "")).toContain(`left out ${all.length - hits} records`);
});

test("--regex passes over no line of another encoding", () => {
  const text = Buffer.from(`${"x\n".repeat(600_000)}caf\xe9\n${"x\n".repeat(600_000)}`, "latin1");
  expect(cli("group --regex 'café (?<n>.)' a.log", { "a.log": text }, { status: 1 }).stderr).toContain(
    "a.log:600001: not valid UTF-8",
  );
});
