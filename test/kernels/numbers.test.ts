import fc from "fast-check";
import { expect } from "vitest";
import { numberField } from "../../src/formats/numbers.ts";
import { parseAll } from "../../src/formats/parser.ts";
import { cellBytes, cellStart, cellText } from "../../src/kernels/columns.ts";
import { bytes, kernel } from "../../src/kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn, allocateWords } from "../../src/kernels/memory.ts";
import { allocateStruct } from "../../src/kernels/structs.ts";
import { damaged, property } from "../property.ts";
import { batchOf } from "./cells.ts";
import { Decimal, Folds } from "../../src/kernels/exports.ts";

const NUMBER = /^ *[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)? *$/i;
const PLACES = 200;

const digits = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(..."0001234567899"), minLength, maxLength, size: "max" });
const number = fc
  .tuple(
    fc.constantFrom("", "", "", "-", "+", " "),
    fc.oneof(digits(1, 4), digits(1, 9), digits(1, 24)),
    fc.oneof(fc.constant(""), ...[digits(0, 4), digits(0, 20)].map((places) => places.map((text) => `.${text}`))),
    fc.constantFrom("", "", "", "", "", "e3", "E-2", "e+19", "e-25", " "),
  )
  .map((parts) => parts.join(""));
const numbers = fc.array(number, { minLength: 1, maxLength: 30 });
const cells = fc
  .array(damaged(number, [",", ".", "-", "e", "x", " ", "/", ":", "é"]), { minLength: 1, maxLength: 30 })
  .filter((texts) => !texts.some((text) => /e[+-]?\d{3}/i.test(text)));

/** The value times 10^PLACES, and the places it has when written out. */
function exact(text: string): [bigint, number] {
  const [, sign, whole, fraction = "", exponent = 0] = /^ *([+-]?)(\d*)(?:\.(\d*))?(?:e(.+?))? *$/i.exec(text)!;
  const places = fraction.length - Number(exponent);
  return [BigInt(`${sign}0${whole}${fraction}`) * 10n ** BigInt(PLACES - places), Math.max(0, places)];
}

function written(value: bigint, places?: number): string {
  const all = String(value < 0n ? -value : value).padStart(PLACES + 1, "0");
  const fraction = places === undefined ? all.slice(-PLACES).replace(/0+$/, "") : all.slice(-PLACES).slice(0, places);
  return `${value < 0n ? "-" : ""}${all.slice(0, -PLACES)}${fraction && "."}${fraction}`;
}

const ascending = (a: bigint, b: bigint) => Number(a > b) - Number(a < b);
const isKept = (text: string) => NUMBER.test(text) || !text.trim();

/** Thousands marks and the dash for a missing value have their tests with the formats. */
const unmarked = cells.map((texts) => texts.filter((text) => !/[ ,.]\d{3}[ ,.]|[ ,]\d{3}|^ *- *$/.test(text)));

property("doubles are those of Number(), and the rest is bad", 500, unmarked, (texts) => {
  const rows = batchOf(texts);
  const { values, parse } = numberField(rows, "f");
  parseAll([parse]);
  const expected = texts.filter(isKept).map((text) => (text.trim() ? Number(text) + 0 : NaN));
  expect([...values.subarray(0, rows.count)].map((value) => value + 0)).toEqual(expected);
});

property("ordered numbers keep their value, and sort as bytes", 500, numbers, (texts) => {
  const rows = batchOf(texts);
  const ordered = allocateColumn();
  kernel.orderNumbers(rows.field("f"), rows.count, ordered, false);
  const sorted = [...texts.keys()].sort((a, b) => Buffer.compare(cellBytes(ordered, a), cellBytes(ordered, b)));
  const values = texts.map((text) => exact(text)[0]);
  expect(sorted).toEqual([...texts.keys()].sort((a, b) => ascending(values[a], values[b])));
  const cell = allocateColumn();
  const textAt = (row: number) => (kernel.setOrderedText(cell, cellStart(ordered, row)), cellText(cell, 0));
  expect(texts.map((_, row) => textAt(row))).toEqual(values.map((value) => written(value)));
});

property("decimal sums, minima and maxima are those of BigInt", 1000, cells, (texts) => {
  const rows = batchOf(texts);
  const decimals = allocate(Decimal.size * texts.length);
  do kernel.parseDecimals(rows.field("f"), rows.count, decimals);
  while (rows.settle());
  const kept = texts.filter(isKept);
  expect(rows.count).toBe(kept.length);
  const fitting = kept.filter((text, row) => text.trim() && !kernel.isTooWide(decimals, row)).map(exact);
  expect(fitting.length).toBeGreaterThanOrEqual(kept.filter((text) => /^[\d.]{1,18}$/.test(text)).length);
  if (fitting.length === 0) return;

  const folded = (kind: string) => {
    const [state] = allocateBytes(new Uint8Array(Decimal.size));
    const folds = allocateStruct(Folds, { sum: -1, min: -1, max: -1, count: -1, [kind]: 0 });
    kernel.foldDecimals(allocateWords(kept.map(() => state)), rows.count, decimals, folds);
    const text = allocate(64);
    return bytes.toString("latin1", text, kernel.writeDecimal(text, state, kind !== "sum"));
  };
  const values = fitting.map(([value]) => value).sort(ascending);
  expect(["sum", "min", "max"].map(folded)).toEqual([
    written(
      values.reduce((a, b) => a + b),
      Math.max(...fitting.map(([, places]) => places)),
    ),
    written(values[0]),
    written(values.at(-1)!),
  ]);
});
