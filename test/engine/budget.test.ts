import fc from "fast-check";
import { expect } from "vitest";
import { MAX_WORKERS } from "../../src/core/limits.ts";
import { GIB, MIB } from "../../src/core/units.ts";
import { divideMemory } from "../../src/engine/coordinator/budget.ts";
import { property } from "../property.ts";

/** Less than Node takes for itself and for a thread, which no share accounts for. */
const NODE_BYTES = 64 * MIB;
const ISOLATE_BYTES = 24 * MIB;

const request = fc.record({
  cap: fc.oneof(...[GIB, 16 * GIB, 1024 * GIB].map((max) => fc.maxSafeNat().map((n) => 256 * MIB + (n % max)))),
  wanted: fc.integer({ min: 1, max: MAX_WORKERS }),
  planning: fc.constantFrom(0, 44 * MIB),
});

property("the shares never add up to more than the cap", 2000, request, ({ cap, wanted, planning }) => {
  const { workers, kernelBytes, youngBytes, bufferCount, bufferBytes } = divideMemory(cap, wanted, planning);
  const shares = workers * (kernelBytes + youngBytes + ISOLATE_BYTES) + bufferCount * bufferBytes;
  expect(shares + planning + NODE_BYTES).toBeLessThanOrEqual(cap);
});

property("every worker gets enough to work with, and can address it", 2000, request, ({ cap, wanted, planning }) => {
  const { workers, kernelBytes, bufferCount, bufferBytes } = divideMemory(cap, wanted, planning);
  expect(workers).toBeGreaterThanOrEqual(1);
  expect(workers).toBeLessThanOrEqual(wanted);
  expect(kernelBytes).toBeGreaterThan(32 * MIB);
  expect(kernelBytes).toBeLessThan(2 * GIB);
  expect(bufferCount).toBeGreaterThanOrEqual(workers);
  expect([workers, kernelBytes, bufferBytes].every(Number.isInteger)).toBe(true);
});
