// Runs the samples of every file in src/formats/named through detection and reading.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { detectFormat } from "../../src/formats/detect.ts";
import type { Sample } from "../../src/formats/layout.ts";
import { FORMAT_NAMES, type FormatName, FORMATS } from "../../src/formats/registry.ts";
import { readSpec } from "../../src/formats/spec.ts";
import { ROOT } from "../helpers.ts";
import { readCut } from "./read.ts";

const asText = ({ text, records }: Sample) => ({ text: [text].flat().join("\n"), records });
const modules = import.meta.glob<{ SAMPLES?: Sample[] }>("../../src/formats/named/*.ts", { eager: true });
const entries = Object.entries(modules).flatMap(([path, { SAMPLES }]) =>
  SAMPLES ? [{ format: basename(path, ".ts") as FormatName, samples: SAMPLES.map(asText) }] : [],
);

test("every named log has samples", () => {
  const logs = FORMAT_NAMES.filter((name) => FORMATS[name].isLog);
  expect(entries.map(({ format }) => format).sort()).toEqual(logs.sort());
});

test("the build has no sample", () => {
  const files = readdirSync(join(ROOT, "dist"), { recursive: true, encoding: "utf8" });
  const code = files.filter((name) => /\.[cm]?js$/.test(name)).map((name) => readFileSync(join(ROOT, "dist", name)));
  expect(code.length).toBeGreaterThan(0);
  // The longest piece that no way of quoting would change.
  const pieces = entries.flatMap(({ samples }) =>
    samples.map(({ text }) => text.match(/[^"'`\\\t\r\n]+/g)!.toSorted((a, b) => b.length - a.length)[0]),
  );
  expect(pieces.filter((piece) => code.some((file) => file.includes(piece)))).toEqual([]);
});

describe.each(entries)("$format", ({ format, samples }) => {
  test.each(samples)("$text", async ({ text, records }) => {
    const fields = [...new Set(records.flatMap(Object.keys))];
    expect(detectFormat("sample", text, [], {})).toBe(format);
    expect(detectFormat("sample", text, fields, {})).toBe(format);
    const read = await readCut(`${text}\n`, readSpec(format, {}), fields, { splitBytes: 2 ** 30, readBytes: 2 ** 30 });
    expect(read.bad).toEqual([]);
    const found = read.records.map((cells) => Object.fromEntries(fields.map((field, at) => [field, cells[at]])));
    expect(found).toMatchObject(records);
  });
});
