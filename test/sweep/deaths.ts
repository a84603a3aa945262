// Ends worker threads from inside a job. Files hold the counts, since they must outlive the threads.
import { appendFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Visit } from "./build-job.ts";
import type { Point } from "./spec.ts";

/** Each death happens once, when the job has made so many calls at its point. */
export function deadlyVisit(folder: string, deaths: { point: Point; call: number }[]): Visit {
  const markOf = (death: object) => join(folder, `death${deaths.indexOf(death as never)}`);
  const pending = deaths.filter((death) => !existsSync(markOf(death)));
  return (point) => {
    const here = pending.filter((death) => death.point === point);
    if (here.length === 0) return;
    const tally = join(folder, `calls-${point}`);
    appendFileSync(tally, ".");
    for (const death of here.filter(({ call }) => call <= statSync(tally).size)) {
      pending.splice(pending.indexOf(death), 1);
      try {
        mkdirSync(markOf(death));
      } catch {
        // Another thread has died this death.
        continue;
      }
      process.exit(1);
    }
  };
}
