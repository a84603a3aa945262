import type { Input } from "../../input/input.ts";
import type { PlannedJob, Step } from "../task/step.ts";
import type { RunningJob } from "./running-job.ts";
import type { Streams } from "./streams.ts";

type Planner = Pick<RunningJob, "settings" | "scratch" | "pool"> & { streams: Pick<Streams, "head"> };

export function plan(job: PlannedJob, { settings, scratch, streams, pool }: Planner, inputs: Input[]): Promise<Step[]> {
  return job.plan({
    reducers: settings.reducers,
    outputFormat: settings.outputFormat,
    encoding: settings.encoding,
    scratch,
    firstName: inputs[0]?.name ?? "",
    head: () => streams.head(inputs),
    describe: async (program) => (await pool.run({ kind: "describe", program })).description,
  });
}
