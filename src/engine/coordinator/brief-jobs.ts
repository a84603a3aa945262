// While a job is young, V8's compilers fill a core, and each thread costs as much to start as several MiB cost to map.
// So a built-in on little input ends sooner if the last core gets no worker. The pool holds that one back, until the
// input proves larger than `briefBytes` or the job has run for BRIEF_MS.
import { MIB } from "../../core/units.ts";
import type { Budget } from "./budget.ts";
import type { Settings } from "./settings.ts";

export const BRIEF_MS = 200;
const BYTES_PER_CORE = 6 * MIB;
const LINES_PER_CORE = 80_000;

/** Zero if no worker is to be held back. `head` is the top of an input, since short lines make more work of the same bytes. */
export function briefBytes({ mayBeBrief, workers: cores }: Settings, { workers }: Budget, head = ""): number {
  if (!mayBeBrief || cores === 1 || workers < cores) return 0;
  const lineEnds = head.split("\n").length - 1;
  const lineBytes = lineEnds > 0 ? head.length / lineEnds : Infinity;
  return cores * Math.min(BYTES_PER_CORE, LINES_PER_CORE * lineBytes);
}
