import { sum } from "../core/sum.ts";
import { GIB } from "../core/units.ts";
// Runs a job's steps on Spark: map, cut into key ranges, shuffle, reduce.
import { cutRanges } from "../engine/coordinator/cuts.ts";
import { stylesOf } from "../engine/coordinator/part-writer.ts";
import { recordLimits } from "../engine/coordinator/settings.ts";
import type { Step } from "../engine/task/step.ts";
import { PART } from "../engine/task/task.ts";
import type { Input } from "../input/input.ts";
import type { ClusterJob } from "./cluster-job.ts";
import { inputOf } from "./inputs.ts";
import { type Mapped, runMapStage } from "./map-stage.ts";
import { OutputFiles } from "./output-files.ts";
import { Stage } from "./stage.ts";
import type { CutWork, ReduceWork, Results, StoredFragment } from "./work.ts";

/** A range is held on an executor's disk, not in memory. */
const MAX_RANGE_BYTES = GIB;

type OnStored = (stored: Map<string, StoredFragment>, part?: number) => void;

async function runReduceStage(run: ClusterJob, task: ReduceWork["task"], mapped: Mapped, onStored: OnStored) {
  const { driver, tracker, site } = run;
  const { shuffle, stages, places } = mapped;
  const total = sum(shuffle.partitionBytes);
  tracker.beginPhase("reduce", total);
  const ranges = cutRanges(task.step, shuffle, await driver.cores(), MAX_RANGE_BYTES);
  const parts = ranges.map(({ part }) => part);
  const works: [CutWork, ReduceWork] = [
    { kind: "cut", ranges, places },
    { kind: "reduce", task, parts },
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

/** The parts that a step has written, as the inputs of the next. */
async function handOver(run: ClusterJob, parts: OutputFiles, folder: string): Promise<Input[]> {
  await parts.assemble(run, folder);
  const inputs: Input[] = [];
  for (const name of parts.sections.keys()) {
    const status = await run.files.find(`${folder}/${name}`);
    inputs.push(inputOf(`part ${inputs.length} of the step before`, status!, inputs.length));
  }
  return inputs;
}

/** Leaves the result's fragments in the work folder, listed in `output`. */
export async function runSteps(run: ClusterJob, steps: Step[], inputs: Input[], output: OutputFiles): Promise<void> {
  const { tracker, settings, driver, site } = run;
  const { counters, partitions } = tracker.stats;
  let inputHeader: string | undefined;
  tracker.steps = steps.length;
  for (const [index, step] of steps.entries()) {
    tracker.step = index;
    const isLast = index === steps.length - 1;
    const own = isLast ? output : new OutputFiles({ format: "handover" });
    const parts = Array.from({ length: step.reducers || 1 }, (_, part) =>
      own.sectionOf(step, PART, step.reducers > 0 ? "r" : "m", part),
    );
    const onStored: OnStored = (stored, part) => {
      tracker.addOutputs(stored.keys());
      for (const [name, fragment] of stored) {
        const target = name === PART ? own : output;
        target.sectionOf(step, name, part === undefined ? "m" : "r", part ?? 0).fragments.push(fragment);
        if (target.form.format !== "handover") counters.outputBytes += fragment.bytes;
      }
    };
    const task = { step, ...stylesOf(own.form, settings.output === undefined ? undefined : output.form) };

    const mapped = await runMapStage(run, { kind: "map", ...task, ...recordLimits(step, settings) }, inputs, onStored);
    inputHeader ??= mapped.shuffle.header;
    mapped.shuffle.partitionBytes.forEach((bytes, partition) => partitions.push({ step: index, partition, bytes }));
    if (step.reducers > 0) await runReduceStage(run, task, mapped, onStored);
    await driver.call({ op: "forget" });
    if (isLast) parts[0].inputHeader = inputHeader;
    else inputs = await handOver(run, own, `${site.workFolder}/step${index}`);
  }
}
