// One step on Spark: map, cut into key ranges, shuffle, reduce.
import { sum } from "../core/sum.ts";
import { GIB } from "../core/units.ts";
import { handedOverName, type StartedStep } from "../engine/coordinator/backend.ts";
import { cutRanges } from "../engine/coordinator/cuts.ts";
import { stylesOf } from "../engine/coordinator/part-writer.ts";
import { recordLimits } from "../engine/coordinator/settings.ts";
import type { Step } from "../engine/task/step.ts";
import { PART } from "../engine/task/task.ts";
import type { Input } from "../input/input.ts";
import { OUTPUT_FORMATS } from "../output/formats.ts";
import type { ClusterJob } from "./cluster-job.ts";
import { coresFor } from "./cores.ts";
import { inputOf } from "./inputs.ts";
import { type Mapped, runMapStage } from "./map-stage.ts";
import type { OutputFiles } from "./output-files.ts";
import { Stage } from "./stage.ts";
import type { CutWork, ReduceWork, Results, StoredFragment } from "./work.ts";

/** A range is held on an executor's disk, not in memory. */
const MAX_RANGE_BYTES = GIB;

type OnStored = (stored: Map<string, StoredFragment>, part?: number) => void;

async function runReduceStage(job: ClusterJob, task: ReduceWork["task"], mapped: Mapped, onStored: OnStored) {
  const { driver, tracker, site } = job;
  const { shuffle, stages, places } = mapped;
  const total = sum(shuffle.partitionBytes);
  tracker.beginPhase("reduce", total);
  const ranges = cutRanges(task.step, shuffle, await coresFor(driver, total), MAX_RANGE_BYTES);
  const parts = ranges.map(({ part }) => part);
  const works: [CutWork, ReduceWork] = [
    { kind: "cut", ranges, places },
    { kind: "reduce", task: { ...task, dictionary: shuffle.dictionary }, parts },
  ];
  const request = { op: "shuffle", from: stages, tasks: ranges.length };
  const pieces = works.map((work) => ({ ...site, work }));
  const stage = new Stage<Results["reduce"]>(driver, tracker, request, pieces, true);
  for (const [index, part] of parts.entries()) {
    const result = await stage.result(index);
    tracker.addResult(result);
    onStored(result.stored, part);
  }
}

/** What the step before has left is removed, so that the rounds of a loop don't pile up. */
async function partsAsInputs(job: ClusterJob, parts: OutputFiles): Promise<Input[]> {
  const { files, handedOver } = job;
  for (const path of handedOver) await files.remove(path);
  handedOver.clear();
  const inputs: Input[] = [];
  for (const { path } of (await parts.assemble(job)).values())
    inputs.push(inputOf(handedOverName(inputs.length), (await files.find(path))!, inputs.length));
  const fragments = [...parts.sections.values()].flat().flatMap((section) => section.fragments);
  for (const { path } of [...inputs, ...fragments]) handedOver.add(path);
  return inputs;
}

/** Tasks leave fragments in the work folder. Those of the step's parts are listed in `own`, of named outputs in `result`. */
export function startSparkStep(job: ClusterJob, step: Step, own: OutputFiles, result: OutputFiles): StartedStep {
  const { tracker, settings, driver } = job;
  const parts = Array.from({ length: step.reducers || 1 }, (_, part) =>
    own.sectionOf(step, PART, step.reducers > 0 ? "r" : "m", part),
  );
  const onStored: OnStored = (stored, part) => {
    tracker.addOutputs(stored.keys());
    for (const [name, fragment] of stored) {
      const target = name === PART ? own : result;
      target.sectionOf(step, name, part === undefined ? "m" : "r", part ?? 0).fragments.push(fragment);
      if (!OUTPUT_FORMATS[target.form.format].isIntermediate) tracker.stats.counters.outputBytes += fragment.bytes;
    }
  };
  const task = { step, ...stylesOf(own.form, settings.output === undefined ? undefined : result.form) };
  const mapped: Omit<Mapped, "shuffle"> = { stages: [], places: [] };
  return {
    async map(mapping, inputs) {
      const mapTask = { kind: "map", ...task, step: mapping, ...recordLimits(mapping, settings) } as const;
      const { shuffle, stages, places } = await runMapStage(job, mapTask, inputs, onStored);
      const before = mapped.places.length;
      mapped.stages.push(...stages);
      for (const place of places) mapped.places.push(place === undefined ? place : before + place);
      return shuffle;
    },
    putHeader: (header) => void (parts[0].inputHeader = header),
    reduce: (shuffle) => runReduceStage(job, task, { ...mapped, shuffle }, onStored),
    finish: async () => void (await driver.call({ op: "forget" })),
    handOver: () => partsAsInputs(job, own),
  };
}
