import type { Aggregation } from "./aggregation.ts";
import type { Groups } from "./groups.ts";
import type { GroupPairs } from "./values.ts";

/**
 * A group's pairs, for a job whose `combine` is an aggregator: one for each whole key, with the result for all its
 * values. What `reduce` sees is therefore exact, and the same however the input was split.
 */
export class CombinedPairs implements GroupPairs {
  readonly #groups: Groups;
  readonly #aggregation: Aggregation;
  #isAtPair: boolean;
  #key: unknown;
  #value: unknown;

  constructor(groups: Groups, aggregation: Aggregation) {
    this.#groups = groups;
    this.#aggregation = aggregation;
    this.#isAtPair = groups.nextPair();
    this.#key = groups.key();
  }

  nextPair(): boolean {
    if (!this.#isAtPair) return false;
    const groups = this.#groups;
    const states = this.#aggregation.init();
    this.#key = groups.key();
    do groups.foldPair(this.#aggregation, states);
    while ((this.#isAtPair = groups.nextPair()) && groups.repeatsKey);
    this.#value = this.#aggregation.result(states);
    return true;
  }

  key(): unknown {
    return this.#key;
  }

  value(): unknown {
    return this.#value;
  }
}
