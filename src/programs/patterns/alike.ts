// Finds the messages that are alike but for some places. A hash is a sum with a term for each place, so that of a
// message with wildcards follows from the message's own, whatever its length.
//
// A short job runs most of the learning before V8 has optimised it. Loops over tokens therefore count, or use `forEach`,
// since an iterator is slow until then.
import { MAX_TOKENS } from "./tokens.ts";
import type { Token } from "./vocabulary.ts";

type Tokens = readonly Token[];
type Places = readonly number[];

export interface Hashed {
  tokens: Tokens;
  hash: number;
}

/** An odd number that mixes bits well. */
export const MIX = 0x9e3779b1;
/** For each place, a power of MIX. */
const WEIGHTS = [MIX | 0];
while (WEIGHTS.length <= MAX_TOKENS) WEIGHTS.push(Math.imul(WEIGHTS.at(-1)!, MIX));

export function hashOf(tokens: Tokens): number {
  let hash = 0;
  for (let at = 0; at < tokens.length; at++) hash = (hash + Math.imul(tokens[at].id, WEIGHTS[at])) | 0;
  return hash;
}

export function hashWithWildcards({ tokens, hash }: Hashed, places: Places): number {
  for (let index = 0; index < places.length; index++) {
    const { id, wildcard } = tokens[places[index]];
    hash = (hash + Math.imul(wildcard.id - id, WEIGHTS[places[index]])) | 0;
  }
  return hash;
}

export function withWildcards(tokens: Tokens, places: Places): Tokens {
  if (places.length === 0) return tokens;
  const copy = tokens.slice();
  for (let index = 0; index < places.length; index++) copy[places[index]] = tokens[places[index]].wildcard;
  return copy;
}

function areAlike(a: Tokens, placesOfA: Places, b: Tokens, placesOfB: Places): boolean {
  if (a.length !== b.length) return false;
  const left = withWildcards(a, placesOfA);
  const right = withWildcards(b, placesOfB);
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}

/** Returns the groups of items that have the same key. Their order is kept. */
export function groupsBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  items.forEach((item) => {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  });
  return [...groups.values()];
}

/** Returns the groups of items that are the same once each has wildcards in its places. */
export function groupsOf<Item extends Hashed>(items: readonly Item[], placesOf: (item: Item) => Places): Item[][] {
  const groups = new Map<number, Item[]>();
  items.forEach((item) => {
    const places = placesOf(item);
    let key = hashWithWildcards(item, places);
    let group;
    // Another group may have the same hash by chance.
    while ((group = groups.get(key)) && !areAlike(group[0].tokens, placesOf(group[0]), item.tokens, places)) key++;
    if (group) group.push(item);
    else groups.set(key, [item]);
  });
  return [...groups.values()];
}
