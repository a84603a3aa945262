import { expect, test } from "vitest";
import { judge, renderVerdicts } from "../../bench/verdict.mjs";
import { MIB } from "../../src/core/units.ts";

function measured(name: string, medianSeconds: number, { digest = "same", peakMib = 100, program = {} } = {}) {
  return { name, medianSeconds, peakRssBytes: peakMib * MIB, runs: [{ digest }], program };
}

function verdictOf(row: object, rivals: object[], subject = measured("mapfold", 1)) {
  return judge({ row: { name: "row", ...row }, leftOut: [], subject, rivals, witnesses: [] });
}

test("the ratio is against the fastest rival", () => {
  const rivals = [measured("slow", 9), measured("fast", 2)];
  expect(verdictOf({ target: 2 }, rivals)).toMatchObject({ ratio: 2, output: "equal", misses: [] });
  expect(verdictOf({ target: 3 }, rivals).misses).toEqual(["time"]);
});

test("other output fails a row, however fast", () => {
  const verdict = verdictOf({ target: 2 }, [measured("peer", 9, { digest: "other" })]);
  expect(verdict).toMatchObject({ output: "DIFFERS from peer", misses: ["output"] });
});

test("memory is held against the cap and against the named rival", () => {
  const row = { memoryCap: "256M", leanerThan: "peer" };
  const verdict = verdictOf(row, [measured("peer", 2)], measured("mapfold", 1, { peakMib: 257 }));
  expect(verdict.misses).toEqual(["memory cap", "more memory than peer"]);
});

test("a target with no rival to measure against is not called met", () => {
  expect(renderVerdicts([verdictOf({ target: 2 }, [])])).toMatch(/not measured \| unchecked/);
});
