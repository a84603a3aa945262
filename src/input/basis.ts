// What a map task's result rests on, besides its step. A `ReadLog` notes it, and the cache holds later inputs against it.
import type { Input } from "./input.ts";

/** Only the tops of so many inputs count as the top of the job's input. */
const FIRST_INPUTS = 20;

export function isAmongFirst({ index }: Pick<Input, "index">): boolean {
  return index < FIRST_INPUTS;
}

/** What a task may know of an input besides its text. */
export type Facts = Pick<Input, "name" | "index" | "modifiedMs" | "isLive">;

/** Those facts that only some results depend on. */
export const TRAITS = {
  name: ({ name }: Facts) => name,
  index: ({ index }: Facts) => index,
  isAmongFirst,
};

export type Trait = keyof typeof TRAITS;

/** A range of an input's text, which is what lies under any compression and encoding. */
export interface Stretch {
  start: number;
  end: number;
  digest: string;
}

export interface TextRead {
  /** All that was read, with the header, the top and what lies just past the last record. Nothing if it was not noted. */
  stretches: Stretch[] | undefined;
  /** The text's length, if the task saw its end. */
  textBytes: number | undefined;
  /** It ends inside a line, so it matters whether the input is live. */
  lacksLineEnd: boolean;
}

export interface Basis {
  /** One for each of the task's inputs. */
  texts: TextRead[];
  traits: Trait[];
  /** How long before the latest time that they could have the stamps without a year were put. Infinite if there were none. */
  yearlessAges: { leastMs: number; greatestMs: number };
  /** Of the records that `--since` and `--until` have judged, in whole seconds. */
  times: { earliestMs: number; latestMs: number } | undefined;
}
