// Holds the matcher of regular expressions against V8, on random expressions and texts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileRegex, groupNames } from "../../src/core/regex.ts";
import { planRegex } from "../../src/core/regex/plan.ts";
import { Matcher } from "../../src/formats/matcher.ts";
import { withRegexPlans } from "../../src/formats/regex-plans.ts";
import { cellText, setCell } from "../../src/kernels/columns.ts";
import { bytes } from "../../src/kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn, BATCH_ROWS, resetMemory } from "../../src/kernels/memory.ts";
import { property, seededRandom } from "../property.ts";
import { byLine, cutting, expectReading, linesOf } from "./read.ts";

/** A piece of an expression, and a way to make a text that it is likely to match. */
interface Piece {
  source: string;
  sample(random: (bound: number) => number): string;
}

const ASCII_STRAYS = [..."aabAB1 -_.]@`\t\n\r\0", "ab"];
const STRAYS = [...ASCII_STRAYS, ..."é李😀\u00a0\u2028\u212a\u017f"];
const CLASSES =
  String.raw`. . \w \W \d \D \s \S \S [ab] [^a] [^\]] [a-c] [A-Za-z] [\w.] [\s\S] [@\x60] [^é] [] \p{L}`.split(" ");
const TEXTS = ["a", "b", "ab", "A", "k", "s", " ", "-", "1", "é", "ab-ab-ab-ab-ab-ab-1"];
const ASSERTIONS = ["^", "$", "\\b", "\\B", "(?<=a)"];
const REPEATS: [string, number, number][] = [
  ["?", 0, 1],
  ["{2}", 2, 2],
  ["{0}", 0, 0],
  ["{1,3}", 1, 3],
  ["*", 0, 3],
  ["+", 1, 3],
];
const LONG_REPEATS: typeof REPEATS = [...REPEATS, ["+", 1, 20], ["*", 0, 70], ["{17}", 17, 17], ["{2,18}", 1, 19]];

const pick = <T>(all: T[], random: (bound: number) => number) => all[random(all.length)];

function classPiece(source: string): Piece {
  const regex = new RegExp(source, "u");
  const [ascii, all] = [ASCII_STRAYS, STRAYS].map((strays) =>
    strays.filter((each) => each !== "ab" && regex.test(each)),
  );
  return { source, sample: (random) => pick(random(30) ? ascii : all, random) ?? "" };
}

function repeatOf(piece: fc.Arbitrary<Piece>, repeats: typeof REPEATS): fc.Arbitrary<Piece> {
  return fc
    .tuple(piece, fc.constantFrom(...repeats), fc.constantFrom("", "", "?"))
    .map(([{ source, sample }, [sign, least, most], lazy]) => ({
      source: source + sign + lazy,
      sample: (random) => Array.from({ length: least + random(most - least + 1) }, () => sample(random)).join(""),
    }));
}

function sequenceOf(piece: fc.Arbitrary<Piece>, maxLength: number): fc.Arbitrary<Piece> {
  return fc.array(piece, { minLength: 1, maxLength }).map((all) => ({
    source: all.map(({ source }) => source).join(""),
    sample: (random) => all.map(({ sample }) => sample(random)).join(""),
  }));
}

function groupOf(piece: fc.Arbitrary<Piece>, ...openers: string[]): fc.Arbitrary<Piece> {
  return fc
    .tuple(fc.constantFrom(...openers), fc.array(sequenceOf(piece, 2), { minLength: 1, maxLength: 2 }))
    .map(([opener, all]) => ({
      source: `${opener}${all.map(({ source }) => source).join("|")})`,
      sample: (random) => (/[=!]/.test(opener) ? "" : pick(all, random).sample(random)),
    }));
}

const oneClass = fc.constantFrom(...CLASSES.map(classPiece));
const fixed = fc.oneof(oneClass, fc.constantFrom(...TEXTS.map((source) => ({ source, sample: () => source }))));
const assertion = fc.constantFrom(...ASSERTIONS.map((source) => ({ source, sample: () => "" })));
const leaf = fc.oneof(
  { weight: 4, arbitrary: fixed },
  { weight: 4, arbitrary: repeatOf(oneClass, LONG_REPEATS) },
  assertion,
);
const group = (piece: fc.Arbitrary<Piece>) => groupOf(piece, "(?<>", "(?<>", "(?:", "(");
// A loop holds only what has a fixed width, since V8 itself would take ages on loops of loops.
const inner = fc.oneof(
  { weight: 8, arbitrary: leaf },
  { weight: 3, arbitrary: group(leaf) },
  repeatOf(groupOf(fixed, "(?:", "(?:", "(?<>"), REPEATS.slice(0, -2)),
  repeatOf(
    groupOf(fc.constantFrom(...["a", "b", "-"].map((source) => ({ source, sample: () => source }))), "(?:"),
    REPEATS,
  ),
  groupOf(leaf, "(?=", "(?!"),
);
const element = fc.oneof({ weight: 4, arbitrary: inner }, group(inner), repeatOf(group(inner), REPEATS.slice(0, 1)));
const unboundedRepeats = (source: string) => source.split(/[*+]/).length - 1;

const expression = fc
  .tuple(
    fc.constantFrom("", "", "", "(?i)", "(?m)", "(?s)"),
    fc.constantFrom("", "^"),
    sequenceOf(element, 5),
    fc.constantFrom("", "", "$"),
  )
  .map(([flags, start, { source, sample }, end]): Piece => {
    let groups = 0;
    return { source: flags + start + source.replaceAll("(?<>", () => `(?<g${groups++}>`) + end, sample };
  })
  .filter(({ source }) => unboundedRepeats(source) <= 4);

/** Likely matches, some with a stray character in or around them. */
function textsFor({ sample }: Piece, seed: number, count: number): string[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const characters = [...sample(random)].slice(0, 90);
    for (let edits = random(3); edits > 0; edits--) {
      const place = pick([0, characters.length, random(characters.length + 1)], random);
      characters.splice(place, random(2), pick(random(5) ? ASCII_STRAYS : STRAYS, random));
    }
    return characters.join("");
  });
}

function byV8(source: string, names: string[], texts: string[]) {
  const regex = compileRegex("--regex", source);
  return texts.map((text) => regex.exec(text)).map((found) => found && names.map((name) => found.groups![name] ?? ""));
}

/** The texts lie one after another, with `gap` between them. Also tells how many strings V8 was given. */
async function byMatcher(source: string, names: string[], texts: string[], gap = "") {
  resetMemory();
  const groups = new Map(names.map((name) => [name, allocateColumn()]));
  const matcher = new Matcher(await planRegex(source), groups);
  const [cells, answers] = [allocateColumn(), allocate(BATCH_ROWS)];
  let [at] = allocateBytes(texts.join(gap));
  texts.forEach((text, row) => {
    setCell(cells, row, at, Buffer.byteLength(text));
    at += Buffer.byteLength(text + gap);
  });
  let neededV8 = false;
  matcher.match(cells, texts.length, answers, { areValid: () => (neededV8 = true) });
  const found = texts.map((_, row) =>
    bytes[answers + row] ? names.map((name) => cellText(groups.get(name)!, row)) : null,
  );
  return { found, neededV8 };
}

const namesOf = (source: string) => groupNames(compileRegex("--regex", source));
const isAscii = (text: string) => Buffer.byteLength(text) === text.length;

property(
  "a matcher finds the matches and groups that V8 finds",
  700,
  fc.tuple(expression, fc.nat(), fc.constantFrom("", "\n", "é", "a".repeat(20))),
  async ([piece, seed, gap]) => {
    const texts = textsFor(piece, seed, 20);
    const names = namesOf(piece.source).filter((_, index) => (seed + index) % 4 !== 0);
    expect((await byMatcher(piece.source, names, texts, gap)).found).toEqual(byV8(piece.source, names, texts));
  },
);

test("the kernel alone finds matches for most of those expressions", async () => {
  const pieces = fc.sample(expression, { seed: 1, numRuns: 100 });
  let inKernel = 0;
  for (const piece of pieces) {
    const { found, neededV8 } = await byMatcher(
      piece.source,
      namesOf(piece.source),
      textsFor(piece, 1, 20).filter(isAscii),
    );
    if (!neededV8 && found.some(Boolean)) inKernel++;
  }
  expect(inKernel).toBeGreaterThan(pieces.length / 2);
});

test.each([
  ["more tries than the kernel makes", "(?<word>(?:a|b)+)c", ["ab".repeat(2000), `${"ab".repeat(2000)}c`, "c", "abc"]],
  ["a back reference", "(?<word>\\w+) \\k<word>", ["to to", "to be"]],
  ["a group in a loop", "(?:(?<word>a)|b)+", ["ab", "ba"]],
  ["a repeat too long to write out", "(?<word>(?:ab){5000})", ["ab".repeat(5000), "ab"]],
])("V8 takes over at %s", async (_, source, texts) => {
  expect(await byMatcher(source, ["word"], texts)).toEqual({ found: byV8(source, ["word"], texts), neededV8: true });
});

test("a full batch keeps each row's groups", async () => {
  const source = "^(?<key>\\w+)=(?<value>\\S+)$";
  const texts = Array.from({ length: BATCH_ROWS }, (_, row) => `k${row}${row % 7 ? "=" : " "}${row % 5 ? row : "é"}`);
  expect((await byMatcher(source, ["key", "value"], texts)).found).toEqual(byV8(source, ["key", "value"], texts));
});

const fileFor = (piece: Piece, seed: number) => textsFor(piece, seed, 12).join("\n").replaceAll("\0", "");
const reading = fc.tuple(expression, fc.nat(), cutting);

property("--regex reads the lines that V8 matches, at any split", 60, reading, async ([piece, seed, cut]) => {
  const [text, names] = [fileFor(piece, seed), namesOf(piece.source)];
  const expected = byLine(text, (line) => byV8(piece.source, names, [line])[0]?.concat(line));
  const spec = await withRegexPlans({ format: "regex", regex: piece.source });
  await expectReading(text, spec, [...names, "_record"], cut, expected);
});

property("--record-start opens a record where V8 matches, at any split", 60, reading, async ([piece, seed, cut]) => {
  const text = fileFor(piece, seed).replaceAll("\r", "");
  const records: string[][] = [];
  for (const line of linesOf(text)) {
    if (records.length === 0 || byV8(piece.source, [], [line])[0]) records.push([line]);
    else records.at(-1)![0] += `\n${line}`;
  }
  await expectReading(
    text,
    await withRegexPlans({ format: "lines", recordStart: piece.source }),
    ["_record"],
    cut,
    records,
  );
});
