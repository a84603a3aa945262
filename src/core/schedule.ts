// The order in which a job's steps run, some of them several times, and the counters that each gets to see.
import { sum } from "./sum.ts";
import { type CounterTotals, mergeCounters, totalsOf, type UserCounters } from "./user-counters.ts";

/** Belongs to the last step of a round. */
export interface Loop<Until> {
  stepsPerRound: number;
  maxRounds: number;
  until?: Until;
}

export interface Scheduled<Until> {
  loop?: Loop<Until>;
  /** It follows a loop at the job's end, and runs only if `until` has ended that loop. */
  closesLoop?: boolean;
}

/** The job's own counters when a step begins: those of all steps so far, and of the latest alone. */
export interface CountersBefore {
  all: CounterTotals;
  latest: CounterTotals;
}

export class Schedule<Until, Step extends Scheduled<Until>> {
  counters: CountersBefore = { all: {}, latest: {} };
  readonly #steps: readonly Step[];
  readonly #all: UserCounters = new Map();
  /** For each step, its counters from when it last ran. */
  readonly #latest: UserCounters[] = [];
  #index = 0;
  #round = 1;

  constructor(steps: readonly Step[]) {
    this.#steps = steps;
  }

  /** The step to run now. Nothing once all have run. */
  get step(): Step | undefined {
    return this.#steps[this.#index];
  }

  /** How many steps will run from the current one on, if no loop ends early. */
  get stepsLeft(): number {
    const rest = this.#steps.slice(this.#index).filter((step, ahead) => ahead === 0 || !step.closesLoop);
    const loops = rest.flatMap(({ loop }) => loop ?? []);
    const repeats = sum(loops, ({ stepsPerRound, maxRounds }) => stepsPerRound * (maxRounds - 1));
    return rest.length + repeats - (this.#round - 1) * (loops[0]?.stepsPerRound ?? 0);
  }

  /** Goes on from a step that has counted `own`. `holds` tests a loop's condition on the counters of one round. */
  async advance(own: UserCounters, holds: (until: Until, round: CounterTotals) => unknown): Promise<void> {
    const { loop } = this.step!;
    const wasLast = this.stepsLeft === 1;
    this.#latest[this.#index] = own;
    mergeCounters(this.#all, own);
    this.counters = { all: totalsOf(this.#all), latest: totalsOf(own) };
    this.#index = wasLast ? this.#steps.length : this.#index + 1;
    if (!loop) return;
    const first = this.#index - loop.stepsPerRound;
    const isOver = this.#round === loop.maxRounds || (loop.until && (await holds(loop.until, this.#totalsFrom(first))));
    this.#round = isOver ? 1 : this.#round + 1;
    if (!isOver) this.#index = first;
  }

  #totalsFrom(first: number): CounterTotals {
    const round: UserCounters = new Map();
    for (const own of this.#latest.slice(first)) mergeCounters(round, own);
    return totalsOf(round);
  }
}
