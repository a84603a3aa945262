// The map tasks whose results have not been accepted yet, in input order.
import { sum } from "../../core/sum.ts";
import { hasUnsureStarts, specOfInput } from "../../formats/spec.ts";
import type { Split } from "../../input/input.ts";
import { readClaim, readPace, shortenClaim } from "../task/claim.ts";
import type { Failed, MapResult, MapTask, Outcome } from "../task/task.ts";
import { chooseSteal, type TaskProgress } from "./steal.ts";
import { WORK_PER_SETUP } from "./task-sizer.ts";

/** Results that wait for an earlier one hold memory and scratch space. */
const MAX_WAITING_RESULTS = 256;
const MAX_WAITING_SPLITS = 16_384;

export interface Work {
  task: MapTask;
  state: "ready" | "running" | Outcome<MapResult>;
}

/** Those that have not been taken from it. */
export function splitsOfWork({ task }: Work): Split[] {
  return task.splits.slice(0, readClaim(task.claim).end);
}

/** A task that began at a wrong guess may fail for that reason alone. */
export function mayHaveMisread({ task }: Work, { startsInHole }: Failed): boolean {
  const [{ input, start }] = task.splits;
  return startsInHole || (start > 0 && hasUnsureStarts(specOfInput(task.step.formats, input.index)));
}

export class MapQueue {
  /** About what a task's table holds, which a thief would have to build anew. */
  tableBytes = 0;
  readonly #all: Work[] = [];
  readonly #workFor: (splits: Split[]) => Work;

  constructor(workFor: (splits: Split[]) => Work) {
    this.#workFor = workFor;
  }

  get first(): Work | undefined {
    return this.#all[0];
  }

  get firstReady(): Work | undefined {
    return this.#all.find(({ state }) => state === "ready");
  }

  get hasRoom(): boolean {
    const waiting = this.#all.filter(({ state }) => state !== "running");
    return waiting.length < MAX_WAITING_RESULTS && sum(waiting, ({ task }) => task.splits.length) < MAX_WAITING_SPLITS;
  }

  /** Some task has found the last row that is wanted. */
  get hasReachedLimit(): boolean {
    return this.#all.some(
      ({ state }) => typeof state === "object" && !("failure" in state.result) && state.result.limitAt !== undefined,
    );
  }

  add(work: Work): Work {
    this.#all.push(work);
    return work;
  }

  replaceFirst(work: Work): void {
    this.#all[0] = work;
  }

  dropFirst(): void {
    this.#all.shift();
  }

  #running(): (TaskProgress & { work: Work })[] {
    return this.#all
      .filter(({ state }) => state === "running")
      .map((work) => ({
        work,
        splits: splitsOfWork(work),
        claimed: readClaim(work.task.claim).claimed,
        ...readPace(work.task.claim),
      }));
  }

  /** Makes a new task of a running one's splits from this index on, unless it has got there already. */
  #divide(work: Work, from: number): Work | undefined {
    const rest = splitsOfWork(work).slice(from);
    if (!shortenClaim(work.task.claim, from)) return undefined;
    const taken = this.#workFor(rest);
    this.#all.splice(this.#all.indexOf(work) + 1, 0, taken);
    return taken;
  }

  /** Makes a new task of the last splits of a running one, if that pays. See `Step.slowRecords`. */
  steal(sharesFewRecords: boolean | undefined): Work | undefined {
    const steal = chooseSteal(this.#running(), this.tableBytes, sharesFewRecords);
    return steal && this.#divide(steal.victim.work, steal.from);
  }

  /** Ends each task that has run for longer with the split that it is in, and makes a new task of the rest. */
  cutShort(longestMs: number): void {
    for (const { work, splits, claimed, elapsedMs, setupMs } of this.#running())
      if (claimed < splits.length && elapsedMs > Math.max(longestMs, WORK_PER_SETUP * setupMs))
        this.#divide(work, claimed);
  }

  /** Stealing would pay if the workers were allowed to share a few records. */
  get hasFewSlowRecords(): boolean {
    return chooseSteal(this.#running(), this.tableBytes, true) !== undefined;
  }
}
