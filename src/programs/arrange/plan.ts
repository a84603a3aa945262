import { UsageError } from "../../core/errors.ts";
import type { Step } from "../../engine/task/step.ts";
import { FROM_STEP_BEFORE } from "../../formats/spec.ts";

/** A second step that puts the rows of the first in another order, each within its part. */
export interface ArrangeSpec {
  /** For each cell that is handed over, whether it is a number. */
  numeric: boolean[];
  /** top: by that cell, largest first, and only so many rows. position: by the first cell, which is then dropped. */
  by: { top: number; cell: number } | "position";
}

export function arrangeStep(first: Step, options: ArrangeSpec): Step {
  return {
    program: { name: "arrange", options },
    formats: FROM_STEP_BEFORE,
    reducers: first.reducers,
    cut: options.by === "position" ? "anywhere" : "never",
    columns: first.columns,
  };
}

/** Adds the step for --top, if it is given. Unless the parts are `routed`, the top rows all go to the first. */
export function withTop(step: Step, top: number | undefined, numeric: boolean[], cell: number, routed = false): Step[] {
  if (top === undefined) return [step];
  if (!numeric[cell])
    throw new UsageError(`--top goes by the first aggregate, and ${step.columns![cell]} is no number`);
  const second = arrangeStep(step, { numeric, by: { top, cell } });
  return [routed ? step : { ...step, reducers: 1 }, second];
}
