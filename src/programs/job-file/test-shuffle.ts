// The shuffle of `testJob`. It is in memory, but keys and values are encoded as in a real run.
import { Cursor } from "../../encoding/cursor.ts";
import { compareItems, readKey } from "../../encoding/keys.ts";
import { readValue, writeValue } from "../../encoding/values.ts";
import type { Emit } from "../../job/types.ts";
import type { Aggregation, SpreadValues } from "./aggregation.ts";
import { isMissing } from "./folds.ts";
import type { KeyLayout } from "./key-layout.ts";
import { GroupValues } from "./values.ts";

export type Pair = [unknown, unknown];

const scratch = new Cursor();

/** What would arrive if the value were shuffled. */
function copyOf(value: unknown): unknown {
  scratch.at = 0;
  writeValue(scratch, value);
  return readValue(scratch, 0, scratch.at);
}

export const collectorOf =
  (pairs: Pair[]): Emit =>
  (key, value) =>
    void pairs.push([copyOf(key), copyOf(value)]);

/** A part's pairs. Keys are encoded as in a real shuffle, with a character for each byte, so they sort the same. */
export class Part {
  readonly #layout: KeyLayout;
  readonly #values = new Map<string, unknown[]>();

  constructor(layout: KeyLayout) {
    this.#layout = layout;
  }

  readonly add: Emit = (key, value) => {
    scratch.at = 0;
    this.#layout.write(scratch, key);
    const encoded = scratch.bytes.toString("latin1", 0, scratch.at);
    const values = this.#values.get(encoded);
    if (values) values.push(copyOf(value));
    else this.#values.set(encoded, [copyOf(value)]);
  };

  /** In order. With `byWholeKey`, `groupBy` does not count. */
  groups(byWholeKey: boolean): { key: unknown; pairs: Pair[] }[] {
    const groups = [];
    let lastPrefix: string | undefined;
    for (const encoded of [...this.#values.keys()].sort()) {
      // It has been there before, so it fits.
      const length = scratch.bytes.write(encoded, "latin1");
      const prefix = byWholeKey ? encoded : encoded.slice(0, this.#layout.groupEnd(scratch.bytes, 0, length));
      if (prefix !== lastPrefix) {
        const key = readKey(scratch, 0, length, byWholeKey ? undefined : this.#layout.groupBy);
        groups.push({ key, pairs: [] as Pair[] });
      }
      lastPrefix = prefix;
      const wholeKey = readKey(scratch, 0, length);
      for (const value of this.#values.get(encoded)!) groups.at(-1)!.pairs.push([wholeKey, value]);
    }
    return groups;
  }
}

/** Calls `reduce` or `combine` with values that can be read once, as in a real run. */
export async function withValues(pairs: Pair[], call: (values: GroupValues) => unknown): Promise<unknown> {
  let index = -1;
  const values = new GroupValues({
    nextPair: () => ++index < pairs.length,
    key: () => pairs[Math.max(0, index)][0],
    value: () => pairs[index][1],
  });
  const returned = await call(values);
  values.close();
  return returned;
}

/** Folds two halves and merges them, so that a test exercises `merge` too. */
export function aggregate(aggregation: Aggregation, pairs: Pair[]): unknown {
  const values = pairs.map(([, value]) => value);
  const [states, later] = [aggregation.init(), aggregation.init()];
  values.forEach((value, index) => aggregation.add(index < values.length / 2 ? states : later, value));
  if (values.length > 1) aggregation.merge(states, copyOf(later) as unknown[]);
  const sorted = aggregation.spreadPlaces.flatMap((place) => {
    const parts = values.map((value) => aggregation.parts.at(value, place));
    const present = parts.filter((part) => !isMissing(part)).sort(compareItems);
    return present.map((part, index) => ({
      part,
      place,
      isNew: !index || compareItems(present[index - 1], part) !== 0,
    }));
  });
  let index = -1;
  const spread: SpreadValues = {
    count: 1,
    place: 0,
    isNew: true,
    next() {
      if (++index === sorted.length) return false;
      ({ place: spread.place, isNew: spread.isNew } = sorted[index]);
      return true;
    },
    value: () => sorted[index].part,
  };
  return aggregation.result(states, spread);
}
