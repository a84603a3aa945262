// What the sweep claims of every job. The quick suite tries a few cases, and the system suite many.
import fc from "fast-check";
import { expect } from "vitest";
import { anyCase } from "./cases.ts";
import { check } from "./check.ts";
import type { Case, Point } from "./spec.ts";

const POINTS: Point[] = ["map", "combine", "reduce", "setup", "cleanup"];

/** Changes the first step, so that the job's own code runs at the point. */
function reaching(point: Point, { job, inputs, options }: Case): Case {
  const [first, ...later] = job.steps;
  const step = { ...first };
  if (point === "combine" || point === "reduce") {
    step.reducers ||= 1;
    step.combine ||= point === "combine";
    if (![step.reduce].flat().some((name) => ["own", "list", "head", "number"].includes(name!))) step.reduce = "list";
  }
  if (point === "cleanup") step.stateless = false;
  const [{ rows, ...file }, ...files] = inputs;
  return {
    job: { ...job, steps: [step, ...later] },
    inputs: [{ ...file, rows: [...rows, { key: 0, value: 0, times: 2, note: "" }] }, ...files],
    // Tiny splits would only take longer.
    options: { ...options, splitSize: options.splitSize && Math.max(options.splitSize, 64) },
  };
}

const death = fc.record({ point: fc.constantFrom(...POINTS), share: fc.nat(99).map((percent) => percent / 100) });
const deaths = fc
  .tuple(death, fc.constantFrom(0, 0, 0, 1, 2))
  .chain(([first, more]) => fc.array(death, { minLength: more, maxLength: more }).map((later) => [first, ...later]));

export const matchesModel = fc.asyncProperty(anyCase, async (testCase) => void (await check(testCase)));

/** Workers die at random points, and nothing may be lost or repeated: no pair, counter, reject or named output. */
export const survivesDeaths = fc.asyncProperty(anyCase, deaths, async (testCase, planned) => {
  const { tasks } = await check(reaching(planned[0].point, testCase), planned);
  expect(tasks.filter(({ outcome }) => outcome === "failed")).not.toEqual([]);
});
