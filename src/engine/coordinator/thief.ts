// Finds work for an idle worker among the running map tasks, once all have been dealt out.
import type { Step } from "../task/step.ts";
import type { MapQueue, Work } from "./map-queue.ts";
import type { Pool } from "./pool.ts";

export class Thief {
  readonly #queue: MapQueue;
  readonly #step: Step;
  readonly #pool: Pool;
  readonly #watch: (test: Promise<unknown>) => void;
  /** Not known until it matters. See `Step.slowRecords`. */
  #sharesFewRecords: boolean | undefined;

  /** `watch` gets the step's sharing test when that starts. More may be stolen once it has settled. */
  constructor(queue: MapQueue, step: Step, pool: Pool, watch: (test: Promise<unknown>) => void) {
    this.#queue = queue;
    this.#step = step;
    this.#pool = pool;
    this.#watch = watch;
  }

  steal(): Work | undefined {
    const stolen = this.#queue.steal(this.#sharesFewRecords);
    if (!stolen && this.#sharesFewRecords === undefined && this.#queue.hasFewSlowRecords) this.#testSharing();
    return stolen;
  }

  /** The test runs on the idle worker, which would have to load the job anyway. */
  #testSharing(): void {
    this.#sharesFewRecords = false;
    if (!this.#step.slowRecords) return;
    const test = this.#pool.describe(this.#step.slowRecords.sharingTest);
    this.#watch(test.then((mayShare) => (this.#sharesFewRecords = mayShare === true)));
  }
}
