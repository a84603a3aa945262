import fc from "fast-check";
import { expect } from "vitest";
import { MAX_WORKERS } from "../../src/core/limits.ts";
import { GIB, MIB } from "../../src/core/units.ts";
import { type Budget, budgetFor, divideMemory, workersHolding } from "../../src/engine/coordinator/budget.ts";
import { property } from "../property.ts";

/** Less than Node takes for itself and for a thread, which no share accounts for. */
const NODE_BYTES = 64 * MIB;
const ISOLATE_BYTES = 24 * MIB;

const request = fc.record({
  cap: fc.oneof(...[GIB, 16 * GIB, 1024 * GIB].map((max) => fc.maxSafeNat().map((n) => 256 * MIB + (n % max)))),
  wanted: fc.integer({ min: 1, max: MAX_WORKERS }),
  planning: fc.constantFrom(0, 44 * MIB),
});

function takenBy({ workers, kernelBytes, youngBytes, bufferCount, bufferBytes }: Budget): number {
  return NODE_BYTES + workers * (kernelBytes + youngBytes + ISOLATE_BYTES) + bufferCount * bufferBytes;
}

property("the shares never add up to more than the cap", 2000, request, ({ cap, wanted, planning }) => {
  expect(takenBy(divideMemory(cap, wanted, planning)) + planning).toBeLessThanOrEqual(cap);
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

property(
  "what a step may hold does not depend on the workers, and fits in those that run",
  300,
  fc.tuple(request, fc.double({ min: 0, max: 0.4, noNaN: true })),
  ([{ cap, wanted, planning }, part]) => {
    const first = divideMemory(cap, wanted, planning);
    const heldBytes = Math.floor(part * Math.min(cap, 2 * GIB));
    const count = workersHolding(first, heldBytes);
    expect(count > 0).toBe(workersHolding(divideMemory(cap, 1, planning), heldBytes) > 0);
    if (count === 0) return;
    const budget = budgetFor(first, { recordBytes: 0, heldBytes });
    expect(budget.workers).toBe(count);
    expect(budget.kernelBytes - heldBytes).toBeGreaterThanOrEqual(12 * Math.max(budget.recordBytes, 2 * MIB));
    expect(takenBy(budget) + planning).toBeLessThanOrEqual(cap);
  },
);

property("one worker has room for the same record, however many there were", 100, request, (asked) => {
  const longest = (first: Budget) => budgetFor(first, { recordBytes: Infinity, heldBytes: 0 }).recordBytes;
  const first = divideMemory(asked.cap, asked.wanted, asked.planning);
  expect(longest(first)).toBe(longest(divideMemory(asked.cap, 1, asked.planning)));
  expect(longest(first)).toBeGreaterThanOrEqual(Math.max(first.recordBytes, asked.cap >= GIB ? 64 * MIB : 0));
});
