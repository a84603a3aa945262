// Walks sorted pairs group by group, and decodes them for a job's `reduce`, `combine` or aggregators.
import type { Heartbeat } from "../../core/heartbeat.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { readItem, readKey, TYPED } from "../../encoding/keys.ts";
import { readValue } from "../../encoding/values.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, view } from "../../kernels/kernel.ts";
import { WORD_BYTES } from "../../kernels/memory.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { Aggregation, SpreadValues } from "./aggregation.ts";
import type { Tally } from "./folds.ts";
import type { KeyLayout } from "./key-layout.ts";
import { SPREAD, STATE, TALLY } from "./pair-batch.ts";
import { TALLY_AT } from "./tally-layout.ts";

const from = new Cursor(bytes);
const tally: Tally = { count: 0, high: 0, low: 0, least: 0, most: 0 };

/** Deals with whole groups from a batch's row `first` on, and returns the first row that it leaves. It leaves the last. */
export type TakeGroups = (first: number, count: number) => number;

export class Groups {
  readonly #pairs: Pairs;
  /** Without a layout that has groups, each key is a group. */
  readonly #layout: KeyLayout | undefined;
  readonly #heartbeat: Heartbeat;
  #row = -1;
  #count = 0;
  /** The current pair opens a group, and has not been given out yet. */
  #isFresh = false;
  #isInGroup = false;
  #prefix = new Uint8Array(64);
  #prefixLength = 0;

  constructor(pairs: Pairs, layout: KeyLayout | undefined, heartbeat: Heartbeat) {
    this.#pairs = pairs;
    this.#layout = layout?.hasGroups ? layout : undefined;
    this.#heartbeat = heartbeat;
  }

  get keyStart(): Address {
    return cellStart(this.#pairs.keys, this.#row);
  }

  get keyLength(): number {
    return cellLength(this.#pairs.keys, this.#row);
  }

  get valueStart(): Address {
    return cellStart(this.#pairs.values, this.#row);
  }

  get valueLength(): number {
    return cellLength(this.#pairs.values, this.#row);
  }

  #advance(): boolean {
    this.#heartbeat.beat();
    if (++this.#row < this.#count) return true;
    this.#row = 0;
    return (this.#count = this.#pairs.next()) > 0;
  }

  /** Passes what is left of the current group. */
  nextGroup(): boolean {
    if (this.#row < 0) this.#advance();
    while (this.nextPair());
    if (this.#count === 0) return false;
    if (this.#layout) {
      const start = this.keyStart;
      this.#prefixLength = this.#layout.groupEnd(bytes, start, start + this.keyLength) - start;
      if (this.#prefixLength > this.#prefix.length) this.#prefix = new Uint8Array(2 * this.#prefixLength);
      for (let index = 0; index < this.#prefixLength; index++) this.#prefix[index] = bytes[start + index];
    }
    return (this.#isFresh = this.#isInGroup = true);
  }

  /** Comes right after `nextGroup`, where each key is a group. Goes on past those that are taken, and counts them. */
  skipGroups(take: TakeGroups): number {
    const first = this.#row;
    this.#row = take(first, this.#count);
    return this.#row === first ? 0 : this.#pairs.keysBetween(first, this.#row);
  }

  /** Goes to the group's first or next pair. */
  nextPair(): boolean {
    if (this.#isFresh) this.#isFresh = false;
    else if (this.#isInGroup)
      this.#isInGroup = this.#advance() && (this.#pairs.repeatsKey(this.#row) || this.#hasPrefix());
    return this.#isInGroup;
  }

  #hasPrefix(): boolean {
    if (!this.#layout || this.keyLength < this.#prefixLength) return false;
    const start = this.keyStart;
    let same = this.#pairs.sharedBytes(this.#row);
    while (same < this.#prefixLength && bytes[start + same] === this.#prefix[same]) same++;
    return same >= this.#prefixLength;
  }

  key(groupBy?: number): unknown {
    return readKey(from, this.keyStart, this.keyLength, groupBy);
  }

  /** The pair has the whole key of the one before. */
  get repeatsKey(): boolean {
    return this.#pairs.repeatsKey(this.#row);
  }

  get hasPlainKey(): boolean {
    return this.keyLength === 0 || bytes[this.keyStart] !== TYPED;
  }

  /** The pair has a plain key, and a tally or no value. */
  get mayBePacked(): boolean {
    return this.hasPlainKey && (this.valueLength === 0 || bytes[this.valueStart] === TALLY);
  }

  value(): unknown {
    return readValue(from, this.valueStart, this.valueLength);
  }

  get #isSpread(): boolean {
    return (
      this.#layout !== undefined &&
      this.keyLength > this.#prefixLength &&
      bytes[this.keyStart + this.#prefixLength] === SPREAD
    );
  }

  /** Adds the current pair to the states, whether it is a value, a tally or a state. */
  foldPair(aggregation: Aggregation, states: unknown[]): void {
    const start = this.valueStart;
    const mark = this.valueLength > 0 ? bytes[start] : undefined;
    if (mark === TALLY) this.#foldTallies(aggregation, states);
    else if (mark === STATE) aggregation.merge(states, readValue(from, start + 1, this.valueLength - 1) as unknown[]);
    else aggregation.add(states, this.value());
  }

  #foldTallies(aggregation: Aggregation, states: unknown[]): void {
    const { valueStart, valueLength } = this;
    const { tallyPlaces } = aggregation;
    for (
      let place = 0;
      place < tallyPlaces.length && tallyPlaces[place].shift + TALLY_AT.count < valueLength;
      place++
    ) {
      const start = valueStart + tallyPlaces[place].shift;
      tally.count = view.getFloat64(start + TALLY_AT.count, true);
      tally.high = view.getFloat64(start + TALLY_AT.high, true);
      tally.low = view.getFloat64(start + TALLY_AT.low, true);
      tally.least = view.getFloat64(start + TALLY_AT.least, true);
      tally.most = view.getFloat64(start + TALLY_AT.most, true);
      aggregation.addTally(states, tally, place);
    }
  }

  /** Reduces the whole group. Its single values, if it has any, come last. */
  aggregate(aggregation: Aggregation): unknown {
    if (aggregation.isFirst) return this.value();
    const states = aggregation.init();
    while (this.nextPair() && !this.#isSpread) this.foldPair(aggregation, states);
    if (!aggregation.spreads) return aggregation.result(states);
    this.#isFresh = this.#isInGroup;
    const placeBytes = aggregation.parts.areSeveral ? WORD_BYTES : 0;
    const spread: SpreadValues = {
      isNew: true,
      count: 0,
      place: 0,
      next: () => {
        if (!this.nextPair()) return false;
        spread.isNew = !this.repeatsKey;
        if (placeBytes > 0) spread.place = view.getUint32(this.keyStart + this.#prefixLength + 1);
        spread.count = view.getFloat64(this.valueStart + 1, true);
        return true;
      },
      value: () => {
        from.at = this.keyStart + this.#prefixLength + 1 + placeBytes;
        return readItem(from);
      },
    };
    return aggregation.result(states, spread);
  }
}
