// A job that reads only some members of its records must not be able to tell that they were not parsed in full.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { runJob } from "#dist/index.js";
import { jsonTexts, STRAYS } from "../formats/json-texts.ts";
import { filesIn, folderWith } from "../helpers.ts";
import { damaged, property, textOf } from "../property.ts";

/** Code that gives a value from `record`. The first kinds can do with a part of it, and the last cannot. */
function expressions(names: readonly string[]): fc.Arbitrary<string> {
  const name = fc.constantFrom(...names).map((text) => JSON.stringify(text));
  const rare = fc.constantFrom('"length"', '"constructor"', '"__proto__"', '"_file"', '""', '"d.e"', '"\\ufffd"');
  const step = fc.tuple(fc.constantFrom("", "?.", "?."), fc.oneof({ weight: 25, arbitrary: name }, rare));
  const path = fc
    .array(step, { minLength: 1, maxLength: 3 })
    .map((steps) => `record${steps.map(([mark, key]) => `${mark}[${key}]`).join("")}`);
  const forms = (...templates: string[]) =>
    fc
      .tuple(fc.constantFrom(...templates), path, name)
      .map(([template, value, key]) => template.replace(/\bP\b/g, () => value).replace(/\bN\b/g, () => key));
  const partial = forms(
    "[typeof P, !P, P == null, P === 0, P ? 1 : 2]",
    "P && P[N]",
    "(P || {})[N]",
    "P == '[object Object]'",
    "P?.toString()",
    "(() => { const { [N]: inner = 7 } = P; return inner; })()",
    "(() => { const kept = P; return kept[N]; })()",
    "(() => { const { [N]: inner, ...rest } = P; return rest; })()",
    "(() => { const [item] = P; return item; })()",
    "((record[N] = 5), record[N])",
    "(delete record[N], record[N])",
  );
  const whole = forms(
    "N in record",
    "record[String(N)]",
    "eval('record')[N]",
    "record.hasOwnProperty(N)",
    "record ?? 1",
  );
  return fc.oneof({ weight: 20, arbitrary: path }, { weight: 12, arbitrary: partial }, whole);
}

interface Case {
  options: object;
  text: string;
  code: string[];
  splitSize: number;
}

function casesOf(inputs: fc.Arbitrary<{ options: object; text: string }>, names: string[]): fc.Arbitrary<Case> {
  return fc
    .tuple(inputs, fc.array(expressions(names), { minLength: 1, maxLength: 5 }), fc.constantFrom(1e6, 1e6, 300))
    .map(([input, code, splitSize]) => ({ ...input, code, splitSize }));
}

const lines = (texts: string[]) => texts.map((text) => `${text}\n`).join("");
const NUMBERS = ["-0.0", "0e9", "1e400", "1e-400", "9007199254740993", "1000000000000000000", "0.1234567890123456789"];
const number = fc.oneof(fc.constantFrom(...NUMBERS), fc.double({ noNaN: true, noDefaultInfinity: true }).map(String));
const decimal = fc.tuple(fc.integer(), fc.nat(), fc.integer({ min: -25, max: 25 }));
const numberLines = fc.array(
  fc.tuple(number, decimal).map(([a, [whole, places, power]]) => {
    return `{"a":${a},"b":{"a":${whole % 1000}.${places},"b":${whole}e${power}}}`;
  }),
);
const jsonLines = fc
  .tuple(numberLines, ...Array.from({ length: 8 }, () => jsonTexts([" ", "\t"])))
  .chain((texts) => fc.tuple(...texts.flat().map((text) => damaged(fc.constant(text), [...STRAYS, "\x1b[31m"]))))
  .map((texts) => lines(texts.map((text, index) => (index % 7 === 6 ? `\x1b[32m${text}\x1b[0m` : text))));
const choosing = fc.constantFrom({}, {}, {}, { where: "a.b != x" }, { unnest: "a" }, { grep: "b" });

const jsonCases = casesOf(
  fc
    .tuple(
      fc.oneof(
        { weight: 3, arbitrary: fc.record({ format: fc.constant("jsonl"), text: jsonLines }) },
        jsonTexts([" ", "\n  "]).map((texts) => ({ format: "json", text: `[${texts.join(",\n")}]` })),
      ),
      choosing,
    )
    .map(([{ format, text }, more]) => ({ options: { format, ...more }, text })),
  ["a", "a", "a", "b", "b", "b", "c", "0", "é", 'x"', "a_key_longer_than_one_vector"],
);

const table = fc
  .tuple(
    fc.constantFrom(["csv", ","], ["tsv", "\t"]),
    fc.array(fc.constantFrom("a", "b", "B", " c", "", "length", "__proto__"), { minLength: 2, maxLength: 5 }),
    fc.array(fc.array(textOf(["x", "1", "é", "\\t", '""', " "], 2), { minLength: 1, maxLength: 5 })),
  )
  .map(([[format, separator], names, rows]) => ({
    options: { format, hasHeader: true },
    text: lines([names, ...rows].map((cells) => cells.join(separator))),
  }));
const ACCESS_LINE = '10.0.0.1 - ann [10/Oct/2024:13:55:36 +0000] "GET /a?b=1 HTTP/1.1" 200 512 "-" "curl é"';
const accessLog = fc
  .array(damaged(fc.constant(ACCESS_LINE), [" ", '"', "-"]))
  .map((texts) => ({ options: { format: "access" }, text: lines(texts) }));

const fixedFieldCases = fc.oneof(
  casesOf(table, ["a", "a", "b", "B", "c", "2", "a_2", "0"]),
  casesOf(accessLog, ["ip", "user", "path", "query", "bytes", "agent", "other", "0"]),
);

/** What the job wrote, rejected, counted and said, or else how it failed. */
async function outcomeOf(folder: string, name: string, opening: string, { options, code, splitSize }: Case) {
  const attempts = code.map((value) => `try { show(${value}); } catch (error) { show(error.message); }`);
  const source = `import { inspect } from "node:util";
export default { reducers: 0, map(record, emit) {
  const show = (value) => emit(inspect(value, { depth: null, breakLength: Infinity }));
  ${opening} show("next"); ${attempts.join("\n")}
} };`;
  const [job, output] = [join(folder, `${name}.mjs`), join(folder, name)];
  writeFileSync(job, source);
  return runJob(job, { ...options, input: join(folder, "input"), output, skipBad: true, splitSize, workers: 1 }).then(
    ({ rejects, counters, notices }) => ({ files: filesIn(output), rejects, counters, notices }),
    (error) => error.message,
  );
}

async function agreesWithFullParse(sample: Case): Promise<void> {
  const folder = folderWith({ input: sample.text });
  const [partial, full] = await Promise.all([
    outcomeOf(folder, "partial", "", sample),
    outcomeOf(folder, "full", "globalThis.escaped = record;", sample),
  ]);
  expect(partial).toEqual(full);
}

property("a JSON record of only the used members can't be told from a full one", 80, jsonCases, agreesWithFullParse);
property("nor can a row of a table, or a line of an access log", 40, fixedFieldCases, agreesWithFullParse);
