// Takes the results of map tasks in input order, and keeps what the rest of the job needs of them.
import type { Split } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { MapResult, Outcome } from "../task/task.ts";
import { BadRecords } from "./bad-records.ts";
import { FieldChecks } from "./field-checks.ts";
import { Remarks } from "./remarks.ts";
import type { Settings } from "./settings.ts";
import { addToShuffle, type Shuffle } from "./shuffle.ts";
import type { PlannedTask } from "./splits.ts";
import type { Tracker } from "./tracker.ts";

export class MapLedger {
  readonly shuffle: Shuffle = { runs: [], partitionBytes: [], cutSamples: [] };
  readonly badRecords: BadRecords;
  /** Where the last accepted task ended, in its last input. */
  endedAt = 0;
  /** That input, and its scanner's state there. */
  #end: { inputIndex: number; state: string | undefined } | undefined;
  readonly #step: Step;
  readonly #settings: Settings;
  readonly #tracker: Tracker;
  readonly #remarks = new Remarks();
  readonly #fields = new FieldChecks();

  constructor(step: Step, settings: Settings, tracker: Tracker) {
    this.#step = step;
    this.#settings = settings;
    this.badRecords = new BadRecords(settings, tracker.stats);
    this.#tracker = tracker;
  }

  /**
   * Returns the result of the next task in input order, for `accept`, or throws its failure. It returns nothing if the
   * task guessed its first record or its state wrongly, as at a line break inside quotes. That task must be done
   * again, with `endedAt` as its known start and with `stateFor` its splits.
   */
  review<Result extends Pick<MapResult, "startedAt" | "startState">>(
    { splits: [first], knownStart }: PlannedTask,
    { result, attempt }: Outcome<Result>,
  ): Result | undefined {
    const { startedAt = this.endedAt, startState = this.#end?.state } = result;
    const isMisplaced = knownStart === undefined && startedAt !== this.endedAt;
    if (first.start > 0 && (isMisplaced || startState !== this.#end?.state)) {
      attempt.outcome = "discarded";
      return undefined;
    }
    if ("failure" in result) throw this.badRecords.errorOf(result);
    return result;
  }

  /**
   * Where the first record of these splits begins, if the last accepted task has read past their start. All the splits
   * within one long record would otherwise search for its end.
   */
  passedStartOf([{ input, start }]: Split[]): number | undefined {
    return start > 0 && input.index === this.#end?.inputIndex && start < this.endedAt ? this.endedAt : undefined;
  }

  /** The scanner's state where these splits begin if all before them has been accepted, and else the best guess at it. */
  stateFor([{ input, start }]: Split[]): string | undefined {
    return start > 0 && input.index === this.#end?.inputIndex ? this.#end.state : undefined;
  }

  async accept(splits: Split[], result: MapResult): Promise<void> {
    const [first, last] = [splits[0], splits.at(-1)!];
    this.#tracker.addResult(result);
    this.#tracker.addOutputs(result.fragments.keys());
    if (result.summary) this.#settings.takeSummary?.(result.summary, (place) => this.badRecords.recordAt(place));
    await this.badRecords.add(result, first.start > 0 && first.input.index === last.input.index);
    this.endedAt = result.endedAt;
    this.#end = { inputIndex: last.input.index, state: result.endState };
    this.#remarks.add(result, first.start === 0);
    this.shuffle.header = this.#remarks.header?.latin1;
    this.#fields.add(result);
    addToShuffle(this.shuffle, result, this.#step);
  }

  /** Makes the checks that need all the input. */
  finish(): Shuffle {
    this.badRecords.finish();
    this.#fields.checkArrays();
    const onFields = this.badRecords.hasGoodRecords ? this.#fields.finish(this.#step) : [];
    this.#tracker.stats.notices.push(...onFields, ...this.#remarks.notices);
    return this.shuffle;
  }
}
