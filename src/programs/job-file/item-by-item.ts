// Lets a fold take vectors, which are arrays or typed arrays of one length, and give a result for each item.
import { isVector } from "../../encoding/json.ts";
import type { Fold } from "./folds.ts";

/** One state of the fold for single values, or one for each item. Neither is there before the first such value. */
type State = [single: unknown, items: unknown[] | null];

function mixed(): TypeError {
  return new TypeError("some of a key's values are vectors, and some are not");
}

function itemsOf(state: State, length: number, fold: Fold): unknown[] {
  if (state[0] !== undefined) throw mixed();
  const items = (state[1] ??= Array.from({ length }, () => fold.init()));
  if (items.length !== length) throw new TypeError(`a key has vectors of ${items.length} and of ${length} items`);
  return items;
}

/** `isMissing` tells the values that count as neither kind. */
export function itemByItem(fold: Fold, isMissing: (value: unknown) => boolean): Fold<State> {
  const single = (state: State) => {
    if (state[1]) throw mixed();
    return state[0] === undefined ? fold.init() : state[0];
  };
  const resultOf = (state: unknown) => (fold.result ? fold.result(state) : state);
  return {
    init: () => [undefined, null],
    add(state, value) {
      if (isVector(value)) {
        const items = itemsOf(state, value.length, fold);
        for (let index = 0; index < items.length; index++) items[index] = fold.add(items[index], value[index]);
      } else if (!isMissing(value)) state[0] = fold.add(single(state), value);
      return state;
    },
    addTally(state, tally) {
      if (tally.count > 0) state[0] = fold.addTally!(single(state), tally);
      return state;
    },
    merge(state, [laterSingle, laterItems]) {
      if (laterItems) {
        const items = itemsOf(state, laterItems.length, fold);
        for (let index = 0; index < items.length; index++) items[index] = fold.merge(items[index], laterItems[index]);
      } else if (laterSingle !== undefined) state[0] = fold.merge(single(state), laterSingle);
      return state;
    },
    result: (state) => state[1]?.map(resultOf) ?? resultOf(single(state)),
  };
}
