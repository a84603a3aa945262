// The engine against a naive model. For a longer search: SWEEP_RUNS=5000 SWEEP_SEED=2 npx vitest run test/sweep
import fc from "fast-check";
import { expect, test } from "vitest";
import * as api from "#dist/index.js";
import { buildSteps, show } from "./build-job.ts";
import { anyCase, sweepSettings } from "./cases.ts";
import { writeInput } from "./input.ts";
import { runModel } from "./model.ts";
import { matchesModel, survivesDeaths } from "./properties.ts";

test("any job gives the model's result, whatever the split size, workers and memory", { timeout: 0 }, () =>
  fc.assert(matchesModel, sweepSettings(25)),
);

test("jobs whose workers die give the model's result", { timeout: 0 }, () =>
  fc.assert(survivesDeaths, sweepSettings(8)),
);

test("testJob gives the model's pairs", { timeout: 0 }, () =>
  fc.assert(
    fc.asyncProperty(anyCase, async ({ job, inputs }) => {
      const inputFormats = job.inputFormats?.map(() => "lines" as const);
      const recordsOf = (file: number, input?: string) =>
        writeInput("", "lines", inputs[file]).records.map((record, offset) => ({ ...record, offset, input }));
      const byInput = inputFormats?.map((_, file) => recordsOf(file, `in${file}`)) ?? [recordsOf(0)];
      const placed = byInput.flat();
      // Without a partition function, testJob has one part.
      const steps = job.steps.map((step) =>
        step.partition ? step : { ...step, reducers: Math.min(step.reducers, 1) },
      );
      const spec = { ...job, steps, format: "lines" as const, inputFormats };
      const { files, userCounters, rejects } = await runModel(spec, placed, () => 0);
      const options = { counters: {}, rejects: [] };
      const lists = byInput.map((own) => own.map(({ record }) => record));
      const records = inputFormats ? Object.fromEntries(lists.map((list, file) => [`in${file}`, list])) : lists[0];
      const pairs = await api.testJob(api.chain(...buildSteps(spec, api)), records, options);
      const expected = Object.entries(files).flatMap(([name, part]) => (name.startsWith("part") ? part : []));
      expect(pairs.map(show)).toEqual(expected.map(show));
      expect(options.counters).toEqual(userCounters);
      expect(options.rejects).toHaveLength(rejects.length);
    }),
    sweepSettings(500),
  ),
);
