// The map phase on Spark. Tasks end in any order, but their results are taken in input order.
import { join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { clamp, formatSize, MIB } from "../core/units.ts";
import { MapLedger } from "../engine/coordinator/map-ledger.ts";
import type { Shuffle } from "../engine/coordinator/shuffle.ts";
import { splitsOf, totalWeight, weightOf } from "../engine/coordinator/splits.ts";
import { MAX_TASK_SPLITS } from "../engine/task/claim.ts";
import type { Inputs, Split } from "../input/input.ts";
import type { ClusterJob } from "./cluster-job.ts";
import { coresFor } from "./cores.ts";
import { Stage } from "./stage.ts";
import type { MapInput, MapWork, Results } from "./work.ts";

/** Each task starts a process, and its table combines more the longer it lives. A lost one must be cheap to redo. */
const LEAST_TASK_BYTES = 4 * MIB;
const MAX_TASK_BYTES = 512 * MIB;
const MAX_TASKS = 200_000;

export interface Mapped {
  shuffle: Shuffle;
  /** The stages whose records Spark keeps, and for each of their tasks its place in input order, if it has one. */
  stages: number[];
  places: (number | undefined)[];
}

function planTasks(inputs: Inputs, { settings }: ClusterJob, cores: number): Split[][] {
  const total = totalWeight(inputs);
  const rounds = Math.ceil(total / cores / MAX_TASK_BYTES);
  const evenBytes = clamp(Math.ceil(total / cores / rounds), LEAST_TASK_BYTES, MAX_TASK_BYTES);
  const taskBytes = settings.splitBytes ?? Math.max(evenBytes, Math.ceil(total / MAX_TASKS));
  const tasks: Split[][] = [];
  let room = 0;
  for (const split of splitsOf(inputs, taskBytes)) {
    if (settings.splitBytes && tasks.length === MAX_TASKS)
      throw new UsageError(`--split-size ${formatSize(taskBytes)} makes over ${MAX_TASKS} Spark tasks\nRaise it.`);
    if (settings.splitBytes || weightOf(split) > room || tasks.at(-1)!.length === MAX_TASK_SPLITS) {
      tasks.push([]);
      room = taskBytes;
    }
    tasks.at(-1)!.push(split);
    room -= weightOf(split);
  }
  return tasks;
}

export async function runMapStage(
  job: ClusterJob,
  task: MapWork["task"],
  inputs: Inputs,
  onStored: (stored: Results["map"]["stored"]) => void,
): Promise<Mapped> {
  const { driver, files, tracker, settings, site, scratch } = job;
  const ledger = new MapLedger(task.step, settings, tracker);
  const tasks = planTasks(inputs, job, await coresFor(driver, totalWeight(inputs)));
  const places: Mapped["places"] = [...tasks.keys()];
  const stages: number[] = [];
  const start = (own: MapInput[]) => {
    const work = { ...site, work: { kind: "map", task } satisfies MapWork };
    const stage = new Stage<Results["map"]>(driver, tracker, { op: "map" }, [work, ...own], false);
    stages.push(stage.id);
    return stage;
  };

  const stage = tasks.length > 0 ? start(tasks.map((splits) => ({ splits }))) : undefined;
  for (const [index, splits] of tasks.entries()) {
    let result = ledger.review({ splits }, await stage!.outcome(index));
    if (!result) {
      places[index] = undefined;
      places.push(index);
      const again = { splits, knownStart: ledger.endedAt, startState: ledger.stateFor(splits) };
      result = ledger.review(again, await start([again]).outcome(0))!;
    }
    const rejectsPath = result.storedRejects && join(scratch, "rejects");
    if (rejectsPath) await files.download(result.storedRejects!, rejectsPath);
    await ledger.accept(splits, { ...result, fragments: new Map(), rejectsPath });
    onStored(result.stored);
  }
  return { shuffle: ledger.finish(), stages, places };
}
