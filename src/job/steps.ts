// Takes a job apart into its steps, and checks each.
import { JobDefinitionError } from "../core/errors.ts";
import type { Scheduled } from "../core/schedule.ts";
import { faultOfIteration, faultOfJob, isObject } from "./check.ts";
import type { Chain, Iteration } from "./define.ts";
import type { Definition, Until } from "./types.ts";

export interface JobStep extends Scheduled<Until> {
  job: Definition;
}

function stepsIn(job: unknown, refuse: (fault: string) => never): JobStep[] {
  if (!isObject(job) || !Array.isArray(job.steps)) return [{ job: job as Definition }];
  const extra = Object.keys(job).find((name) => name !== "steps" && name !== "rounds");
  if (extra) refuse(`a chain has no property "${extra}"; give it to one of the steps`);
  const steps = (job as unknown as Chain).steps.flatMap((step) => stepsIn(step, refuse));
  if (!("rounds" in job) || steps.length === 0) return steps;
  const { rounds } = job as unknown as Iteration;
  const fault = faultOfIteration(rounds);
  if (fault) refuse(fault);
  if (steps.some(({ loop }) => loop)) refuse("one iterate is inside another; put them one after the other in a chain");
  steps.at(-1)!.loop = { stepsPerRound: steps.length, maxRounds: rounds.max, until: rounds.until };
  return steps;
}

/** The steps of a job or a chain. `name` is for messages. */
export function checkedSteps(job: unknown, name: string): JobStep[] {
  if (job === undefined)
    throw new JobDefinitionError(`${name} has no default export\nEnd it with: export default defineJob({ … })`);
  const refuse = (fault: string, where = "") => {
    throw new JobDefinitionError(`${where}${name} is no valid job: ${fault}`);
  };
  const steps = stepsIn(job, refuse);
  if (steps.length === 0) throw new JobDefinitionError(`${name} is a chain of no steps`);
  for (const [index, { job: step, loop }] of steps.entries()) {
    if (loop?.stepsPerRound === index + 1)
      refuse("iterate feeds a step pairs, so a step that reads the input must come first: chain(first, iterate(…))");
    const fault = faultOfJob(step, index === 0);
    if (fault) refuse(fault, steps.length > 1 ? `step ${index + 1} of ` : "");
  }
  return steps;
}

/** The job as each of its named inputs has it, with that input's `map` and format. A job without any has no name. */
export function mappersOf(job: Definition): Map<string | undefined, Definition> {
  if (!job.inputs) return new Map([[undefined, job]]);
  return new Map(Object.entries(job.inputs).map(([name, input]) => [name, { ...job, ...input }]));
}
