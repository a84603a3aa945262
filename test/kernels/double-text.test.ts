import fc from "fast-check";
import { expect, test } from "vitest";
import { bytes, kernel } from "../../src/kernels/kernel.ts";
import { resetMemory } from "../../src/kernels/memory.ts";
import { property } from "../property.ts";

function written(value: number): string | undefined {
  resetMemory();
  const start = kernel.borrowScratch(100);
  const end = kernel.writeDouble(start, value);
  return end === 0 ? undefined : bytes.toString("latin1", start, end);
}

const cents = fc.integer().map((whole) => whole / 100);
const double = fc.oneof(
  fc.double({ min: 2 ** -7, max: 2 ** 53, maxExcluded: true, noNaN: true }),
  fc.tuple(cents, cents).map(([a, b]) => a + b),
  // Few bits after the point make two texts equally near.
  fc.tuple(fc.maxSafeInteger(), fc.nat(12)).map(([whole, bits]) => whole / 2 ** bits),
  fc
    .tuple(fc.integer({ min: -6, max: 52 }), fc.constantFrom(1, 1 + 2 ** -52, 1 - 2 ** -53))
    .map(([a, b]) => 2 ** a * b),
);

property("a double is written as String writes it", 100, fc.array(double, { minLength: 50 }), (values) => {
  const inRange = values.filter((value) => Math.abs(value) >= 2 ** -7);
  expect(inRange.map(written)).toEqual(inRange.map(String));
});

test("zero has no sign, and what is very large or small is left to the caller", () => {
  expect([-0, 0].map(written)).toEqual(["0", "0"]);
  for (const value of [NaN, -Infinity, 2 ** 53, 0.0078]) expect(written(value)).toBeUndefined();
});
