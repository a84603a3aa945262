import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, linesOf, readLine } from "./read.ts";

const LETTERS = ["a", "b", "é", "中", "😀", "\0", " ", "\t", "\\", '"', "=", ":"];
const anyText = textOf([...LETTERS, "\n", "\n", "\r", "\r\n"], 40);
/** Now and then more lines than a batch has rows. */
const anyFile = fc.oneof(
  { weight: 30, arbitrary: anyText },
  anyText.map((text) => text.repeat(60)),
);

property("scanner lines", 300, fc.tuple(anyFile, fc.boolean(), cutting), ([text, marked, cuts]) =>
  expectReading(
    marked ? `\ufeff${text}` : text,
    { format: "lines" },
    ["_record"],
    cuts,
    byLine(text, (line) => [line]),
  ),
);

const delimiter = fc.constantFrom("\0", "\n\n", "aa", "aba", "中", "\r\n");

property("records end at a delimiter", 200, fc.tuple(anyText, delimiter, cutting), ([text, recordDelimiter, cuts]) => {
  const records = text.split(recordDelimiter);
  if (records.at(-1) === "") records.pop();
  return expectReading(
    text,
    { format: "lines", recordDelimiter },
    ["_record"],
    cuts,
    records.map((record) => [record]),
  );
});

property("records begin at a matching line", 200, fc.tuple(anyFile, cutting), ([text, cuts]) => {
  const records: string[][] = [];
  for (const line of linesOf(text)) {
    if (records.length === 0 || /^[ab]/.test(line)) records.push([line]);
    else records.at(-1)![0] += `\n${line}`;
  }
  const spec = { format: "lines", recordStart: "^[ab]" } as const;
  return expectReading(text, spec, ["_record"], cuts, records, ([record]) => record.replace(/\r\n?/g, "\n"));
});

const keyValue = fc.tuple(
  anyFile,
  fc.constantFrom("\t", "=", "::", "中", "ab", '"'),
  fc.subarray(["key", "value"]),
  cutting,
);

property("scanner kv", 300, keyValue, ([text, separator, wanted, cuts]) => {
  const expected = byLine(text, (line) => {
    const [key, ...rest] = line.split(separator);
    return wanted.map((field) => (field === "key" ? key : rest.join(separator)));
  });
  return expectReading(text, { format: "kv", separator }, wanted, cuts, expected);
});

const positions = fc.shuffledSubarray(["1", "2", "3", "7"]);

property("scanner words", 300, fc.tuple(anyFile, positions, cutting), ([text, wanted, cuts]) => {
  const expected = byLine(text, (line) => {
    const words = line.match(/[^ \t]+/g);
    return words ? wanted.map((position) => words[Number(position) - 1] ?? "") : undefined;
  });
  return expectReading(text, { format: "words" }, wanted, cuts, expected);
});

property("a regular expression keeps the lines that match", 100, fc.tuple(anyFile, cutting), ([text, cuts]) => {
  const regex = "(?<left>[^=]*)=(?<right>a+)?";
  const expected = byLine(text, (line) =>
    new RegExp(regex, "u")
      .exec(line)
      ?.slice(1)
      .map((group) => group ?? ""),
  );
  return expectReading(text, { format: "regex", regex }, ["left", "right"], cuts, expected);
});

const KEYS = ["a", "ab", "中", "a.rather_long_key_of_many_bytes"];
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const value = fc.oneof(
  textOf(["x", "=", "é", "\\", "'"], 4),
  fc
    .tuple(fc.constantFrom('"', "'"), textOf(["x", " ", "'", "\\'", "\\u00e9", "\\ud83d", "\\uDE00", "\\u12"], 5))
    .map(([quote, text]) => quote + text + quote),
  textOf([...LETTERS, "\n"], 6).map((text) => JSON.stringify(text)),
);
const pair = fc.tuple(fc.constantFrom(...KEYS, "other"), value).map((parts) => parts.join("="));
const logfmtLine = damaged(
  fc.array(pair, { maxLength: 5 }).map((pairs) => pairs.join(" ")),
  LETTERS,
);

const PAIR =
  /(?=[^ \t])([^= \t]*)(?:="((?:[^"\\]|\\.)*)"(?![a-z\d])|='((?:[^'\\]|\\.|(?<!=)'(?![ \t]|$))*)'(?![^ \t])|=([^ \t]*))?/gis;

function unescaped(text: string | undefined, quote: string): string | undefined {
  const units = text?.replace(new RegExp(String.raw`\\(?:u([\da-fA-F]{4})|([${quote}nrt\\]))`, "g"), (_, hex, letter) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPED[letter] ?? letter),
  );
  return units && Buffer.from(units).toString();
}

function parseLogfmt(line: string): Map<string, string> | "bad" {
  const fields = new Map<string, string>();
  for (const [, key, double, single, bare = ""] of line.matchAll(PAIR)) {
    if (bare.startsWith('"')) return "bad";
    fields.set(key, unescaped(double, '"') ?? unescaped(single, "'") ?? bare);
  }
  return line.includes("=") ? fields : "bad";
}

property(
  "scanner logfmt",
  400,
  fc.tuple(fileOf(logfmtLine), fc.shuffledSubarray(KEYS), cutting),
  ([text, wanted, cuts]) => {
    const expected = byLine(text, (line) => {
      if (/^[ \t]*$/.test(line)) return undefined;
      const fields = parseLogfmt(line);
      return fields === "bad" ? fields : wanted.map((key) => fields.get(key) ?? "");
    });
    return expectReading(text, { format: "logfmt" }, wanted, cuts, expected);
  },
);

test.each([
  ["a='two words' b=1", ["two words", "1"]],
  ["a='it's so' b=don't", ["it's so", "don't"]],
  ["a='90s b='x y'", ["'90s", "x y"]],
  [String.raw`a="caf\u00e9 \ud83d\ude00" b=C:\u1234`, ["café 😀", String.raw`C:\u1234`]],
  ["a=1\u00a0000 b='x\u00a0y=1'", ["1\u00a0000", "x\u00a0y=1"]],
  ["a=1\u00a0b=2", "not logfmt: a no-break space (U+00A0) stands between two pairs"],
  ['a="1"\u00a0b=2', "not logfmt: a no-break space (U+00A0) stands between two pairs"],
  ['a="say "hi" now" b=1', "not logfmt: it has no key=value, or a quote is not closed or not escaped"],
])("logfmt reads %s", async (line, fields) => {
  expect(await readLine(line, { format: "logfmt" }, ["a", "b"])).toEqual(fields);
});
