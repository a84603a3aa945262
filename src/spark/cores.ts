// How many cores to plan a stage for. The first stage is planned before executors have joined, so their cores say little.
import { MIB } from "../core/units.ts";
import type { Driver } from "./driver.ts";

/** Where the job may take all that the cluster has, a core is assumed for each such share of the work, up to a limit. */
const BYTES_PER_ASSUMED_CORE = 32 * MIB;
const MAX_ASSUMED_CORES = 1000;
/** On YARN and Kubernetes. */
const DEFAULT_EXECUTORS = 2;

const PROPERTIES = [
  "spark.master",
  "spark.default.parallelism",
  "spark.cores.max",
  "spark.task.cpus",
  "spark.executor.cores",
  "spark.executor.instances",
  "spark.dynamicAllocation.enabled",
  "spark.dynamicAllocation.maxExecutors",
] as const;

type Properties = Partial<Record<(typeof PROPERTIES)[number], string>>;

/** Infinity if the properties set no bound. */
function coresAskedFor(properties: Properties): number {
  const number = (name: keyof Properties, otherwise: number) => Number(properties[name] ?? otherwise);
  const master = properties["spark.master"]!;
  const isDynamic = properties["spark.dynamicAllocation.enabled"]?.toLowerCase() === "true";
  const executors = (usual: number) =>
    isDynamic ? number("spark.dynamicAllocation.maxExecutors", Infinity) : number("spark.executor.instances", usual);
  if (/^(yarn|k8s:)/.test(master)) return executors(DEFAULT_EXECUTORS) * number("spark.executor.cores", 1);
  // A standalone master gives an executor all the cores of its machine, unless it is told a number.
  const [, workers, workerCores] = /^local-cluster\[\s*(\d+)\s*,\s*(\d+)/.exec(master) ?? [];
  return Math.min(
    workers ? Number(workers) * Number(workerCores) : Infinity,
    number("spark.cores.max", Infinity),
    isDynamic ? executors(Infinity) * number("spark.executor.cores", Infinity) : Infinity,
  );
}

/** `registered` is Spark's default parallelism, which is the whole truth for threads and where the user has set it. */
export function plannedCores(properties: Properties, registered: number, bytes: number): number {
  if (properties["spark.default.parallelism"] || /^local(\[|$)/.test(properties["spark.master"]!)) return registered;
  const asked = coresAskedFor(properties) / Number(properties["spark.task.cpus"] ?? 1);
  const assumed = Math.min(bytes / BYTES_PER_ASSUMED_CORE, MAX_ASSUMED_CORES);
  return Math.max(registered, Math.floor(Number.isFinite(asked) ? asked : assumed));
}

/** `bytes` is the size of the stage's input. */
export async function coresFor(driver: Driver, bytes: number): Promise<number> {
  const { properties, registered } = (await driver.call({ op: "cores", properties: PROPERTIES })).fields;
  return plannedCores(properties, registered, bytes);
}
