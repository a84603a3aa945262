import fc from "fast-check";
import { test } from "vitest";
import { sweepSettings } from "./cases.ts";
import { matchesModel, survivesDeaths } from "./properties.ts";

const SHARDS = [0, 1];

test("any job gives the model's result", { timeout: 0 }, () => fc.assert(matchesModel, sweepSettings(60)));

test.concurrent.for(SHARDS)(
  "jobs whose workers die give the model's result (%i)",
  { timeout: 0 },
  async (shard, { expect }) => {
    const { seed, numRuns, ...settings } = sweepSettings(200);
    const share = { ...settings, seed: 1000 * seed + shard, numRuns: Math.ceil(numRuns / SHARDS.length) };
    // An assertion of a concurrent test counts only if it comes from the test's own `expect`.
    await expect(fc.assert(survivesDeaths, share)).resolves.toBeUndefined();
  },
);
