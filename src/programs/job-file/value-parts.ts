// Takes the parts that a job's aggregators want out of each value, before the shuffle, so that the rest never travels.
import type { AggregatorSpec, Part } from "../../job/aggregators.ts";
import { isMissing } from "./folds.ts";
import { showKey } from "./key-layout.ts";

type Pick = (value: unknown) => unknown;

/** Among several parts, `count` has one of its own, which is never missing. */
const ONE = () => 1;

function sourceOf(part: Part | undefined, place: number): string {
  if (part === undefined) return "value";
  return typeof part === "function" ? `(0, parts[${place}])(value)` : `object?.[${JSON.stringify(part)}]`;
}

/** Compiled, since a member whose name is fixed in the code is read several times sooner. */
function compiledPick(parts: (Part | undefined)[], objectOf: Pick): Pick {
  const hasMembers = parts.some((part) => part !== undefined && typeof part !== "function");
  const picked = parts.length > 1 ? `[${parts.map(sourceOf)}]` : sourceOf(parts[0], 0);
  const body = `const object = ${hasMembers ? "objectOf(value)" : "null"}; return ${picked};`;
  return new Function("parts", "objectOf", `return (value) => { ${body} }`)(parts, objectOf) as Pick;
}

export class ValueParts {
  readonly count: number;
  /** Several parts travel as an array, and one part by itself. */
  readonly areSeveral: boolean;
  /** For each aggregator, its part's place in that array. */
  readonly places: number[];
  /** Turns a value into what travels. Nothing if that is the value itself. */
  readonly pick: Pick | undefined;
  readonly #members: (string | number)[];
  #unmet: (string | number)[];
  #hasLooked = false;

  constructor(specs: AggregatorSpec[]) {
    const taken = new Set(specs.filter(({ kind }) => kind !== "count").map(({ part }) => part));
    this.areSeveral = taken.size > 1;
    // `count` counts missing values too, so a single part will do for it.
    const wanted = specs.map(({ kind, part }) => (kind !== "count" ? part : this.areSeveral ? ONE : [...taken][0]));
    const parts = [...new Set(wanted)];
    this.count = parts.length;
    this.places = wanted.map((part) => parts.indexOf(part));
    this.#unmet = this.#members = parts.filter((part) => typeof part === "string" || typeof part === "number");
    this.pick = parts.some((part) => part !== undefined) ? compiledPick(parts, this.#objectOf) : undefined;
  }

  /** Each member that was looked for, with whether some value had it. */
  get soughtMembers(): Map<string, boolean> {
    const members = this.#hasLooked ? this.#members : [];
    return new Map(members.map((member) => [String(member), !this.#unmet.includes(member)]));
  }

  /** The part at this place in what has travelled. */
  at(picked: unknown, place: number): unknown {
    return this.areSeveral ? (picked as unknown[])[place] : picked;
  }

  readonly #objectOf = (value: unknown): object | undefined => {
    if (typeof value === "object" && value !== null) {
      if (this.#unmet.length > 0) this.#lookInto(value);
      return value;
    }
    if (isMissing(value)) return undefined;
    const member = JSON.stringify(this.#members[0]);
    throw new TypeError(`of(${member}) needs an object or an array, and the value is ${showKey(value)}`);
  };

  #lookInto(value: object): void {
    this.#hasLooked = true;
    if (this.#unmet.some((member) => member in value)) this.#unmet = this.#unmet.filter((member) => !(member in value));
  }
}
