import { expect, test } from "vitest";
import { GIB } from "../../src/core/units.ts";
import { plannedCores } from "../../src/spark/cores.ts";

const DYNAMIC = { "dynamicAllocation.enabled": "true" };

test.for<[string, Record<string, string>, number]>([
  ["local[2,3]", { "executor.cores": "8" }, 2],
  ["local-cluster[2,4,1024]", {}, 8],
  ["local-cluster[2,4,1024]", { "cores.max": "6" }, 6],
  ["yarn", { "executor.cores": "4" }, 8],
  ["yarn", { "executor.instances": "25", "executor.cores": "4" }, 100],
  ["yarn", { "executor.instances": "25", "executor.cores": "4", "task.cpus": "2" }, 50],
  ["yarn", { "executor.instances": "25", "default.parallelism": "2" }, 2],
  ["k8s://cluster", { ...DYNAMIC, "dynamicAllocation.maxExecutors": "10", "executor.cores": "3" }, 30],
  ["yarn", { ...DYNAMIC, "executor.instances": "2" }, 32],
  ["spark://master:7077", { "cores.max": "48" }, 48],
  ["spark://master:7077", {}, 32],
])("1 GiB on %s with %j, before any executor has joined, is planned for %i cores", ([master, given, cores]) => {
  const properties = Object.entries({ master, ...given }).map(([name, value]) => [`spark.${name}`, value]);
  expect(plannedCores(Object.fromEntries(properties), 2, GIB)).toBe(cores);
});

test("cores that have joined count, even beyond those assumed", () => {
  expect(plannedCores({ "spark.master": "spark://master:7077" }, 64, GIB)).toBe(64);
});
