// Takes the parts that a job's aggregators want out of each value, before the shuffle, so that the rest never travels.
import type { AggregatorSpec, Part } from "../../job/aggregators.ts";
import { isMissing } from "./folds.ts";
import { showKey } from "./key-layout.ts";

type Pick = (value: any) => unknown;

export class ValueParts {
  /** Several parts travel as an array, and one part by itself. */
  readonly areSeveral: boolean;
  /** For each aggregator, its part's place in that array. */
  readonly places: number[];
  /** Turns a value into what travels. Nothing if that is the value itself. */
  readonly pick: Pick | undefined;
  /** Each named member that was looked for, with whether some value had it. */
  readonly soughtMembers = new Map<string, boolean>();

  constructor(specs: AggregatorSpec[]) {
    // `count` counts missing values too, so any part will do for it.
    const parts = [...new Set(specs.filter(({ kind }) => kind !== "count").map(({ part }) => part))];
    const picks = parts.map((part) => this.#pickOf(part));
    this.areSeveral = parts.length > 1;
    this.places = specs.map(({ part }) => Math.max(0, parts.indexOf(part)));
    if (this.areSeveral) this.pick = (value) => picks.map((pick) => pick(value));
    else this.pick = parts[0] === undefined ? undefined : picks[0];
  }

  /** The part at this place in what has travelled. */
  at(picked: unknown, place: number): unknown {
    return this.areSeveral ? (picked as unknown[])[place] : picked;
  }

  #pickOf(part: Part | undefined): Pick {
    if (part === undefined) return (value) => value;
    if (typeof part === "function") return (value) => part(value);
    let isMet: boolean | undefined;
    return (value) => {
      if (isMissing(value)) return undefined;
      if (typeof value !== "object")
        throw new TypeError(
          `of(${JSON.stringify(part)}) needs an object or an array, and the value is ${showKey(value)}`,
        );
      if (!isMet && isMet !== part in value) this.soughtMembers.set(String(part), (isMet = part in value));
      return value[part];
    };
  }
}
