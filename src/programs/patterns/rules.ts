// The rules that turn tokens into wildcards, where messages differ in little else. Each judges all clusters as they
// stand before any is changed, so their order has no say.
import { groupsBy, groupsOf, withWildcards } from "./alike.ts";
import { type Changes, type Cluster, type Clusters, placesOf, roleAt } from "./clusters.ts";
import { followsNamer, followsPreposition, type Role } from "./roles.ts";
import { type Template, Templates } from "./templates.ts";
import { textsOf, type Token } from "./vocabulary.ts";

/** So many different words in one place show that it varies. For names it depends on the word before. */
const LEAST_NAMES = { afterNamer: 2, afterPreposition: 3, elsewhere: 4 };
const LEAST_SYMBOLS = 6;
const LEAST_WORDINGS = 16;
/** With fewer fixed words than this, messages may be alike by chance. */
const TELLING_WORDS = 2;
/** How many times the evidence it then takes: with no fixed word, and with one. */
const DOUBTS = [16, 2];
/** Messages may differ in so many words at once, if there are enough of them. */
const MOST_RARE_WORDS = 4;
const LEAST_WITH_RARE_WORDS = 6;
/** No rule asks for more. */
const ENOUGH_FIXED_WORDS = Math.max(TELLING_WORDS, DOUBTS.length, MOST_RARE_WORDS - 1);

const isWord = (role: Role) => role !== "mark" && role !== "wildcard";
const mayWellVary = (role: Role) => role === "name" || role === "value";

/** How many words are left to tell the message by, if these places vary. It stops counting at enough. */
function fixedWords(cluster: Cluster, varying: readonly number[]): number {
  let count = 0;
  for (let at = 0; at < cluster.tokens.length && count < ENOUGH_FIXED_WORDS; at++) {
    const role = roleAt(cluster, at);
    if (isWord(role) && role !== "value" && !varying.includes(at)) count++;
  }
  return count;
}

function agreeAt(group: Cluster[], at: number): boolean {
  const token = group[0].tokens[at];
  for (let index = 1; index < group.length; index++) if (group[index].tokens[at] !== token) return false;
  return true;
}

/** Of clusters that differ only at this place, returns those whose word there is a value. */
function varyingAt(at: number, group: Cluster[], clusters: Clusters): Cluster[] {
  const words = group.filter(({ tokens }) => tokens[at].kind === "word");
  if (words.length === 0) return [];
  const { tokens } = words[0];
  const isNamed = followsNamer(tokens, at);
  const names = words.filter((each) => mayWellVary(roleAt(each, at)));
  const symbols = words.filter((each) => roleAt(each, at) === "symbol");
  const fixed = fixedWords(words[0], [at]);
  const doubt = DOUBTS[fixed] ?? 1;
  const setting = isNamed ? "afterNamer" : followsPreposition(tokens, at) ? "afterPreposition" : "elsewhere";
  const hasWildcard = words.length < group.length;

  const areMostlyNames = names.length >= 2 * (words.length - names.length);
  if (!areMostlyNames && words.length >= LEAST_WORDINGS * doubt) return words;
  if (names.length >= LEAST_NAMES[setting] * doubt || names.length + symbols.length >= LEAST_SYMBOLS * doubt) {
    // Among many names, one that is spelt like wording is a name too, unless it is far more frequent.
    const mostCount = names.reduce((most, { count }) => Math.max(most, count), 0);
    const isAmongNames = ({ count }: Cluster) => isNamed || (names.length >= LEAST_SYMBOLS && count <= 2 * mostCount);
    return words.filter((each) => roleAt(each, at) !== "wording" || (areMostlyNames && isAmongNames(each)));
  }
  if (fixed === 0) return [];
  if (isNamed) return hasWildcard || clusters.hasTextOf(withWildcards(tokens, [at])) ? [...names, ...symbols] : [];
  return hasWildcard && fixed >= TELLING_WORDS ? names : [];
}

/** Clusters that differ in one word. */
function differingWords(clusters: Clusters): Changes {
  const changes: Changes = new Map();
  const judge = (branch: Cluster[], at: number) => {
    const places = [at];
    const unmarked = branch.filter(({ tokens }) => tokens[at].kind !== "mark");
    groupsOf(unmarked, () => places).forEach((group) => {
      // Most groups are of one, which shows nothing by itself.
      if (group.length === 1 && !followsNamer(group[0].tokens, at)) return;
      varyingAt(at, group, clusters).forEach((each) => changes.set(each, changes.get(each)?.concat(at) ?? places));
    });
  };
  // The clusters of a branch have the same tokens before `at`. Only where it forks can they differ in one word.
  const follow = (branch: Cluster[], at: number) => {
    for (const { tokens } = branch[0]; at < tokens.length; at++) {
      const forks = !agreeAt(branch, at);
      if (forks || followsNamer(tokens, at)) judge(branch, at);
      if (forks) return groupsBy(branch, (each) => each.tokens[at]).forEach((twig) => follow(twig, at + 1));
    }
  };
  for (const branch of groupsBy(clusters.all, ({ tokens }) => tokens.length)) follow(branch, 0);
  return changes;
}

/** Clusters that differ only in tokens that are likely values, however many. */
function differingValues(clusters: Clusters): Changes {
  const changes: Changes = new Map();
  const valuesOf = (cluster: Cluster) => placesOf(cluster, (role) => role === "value");
  const worded = clusters.all.filter((cluster) => fixedWords(cluster, []) > 0);
  for (const group of groupsOf(worded, valuesOf)) {
    const differs = group[0].tokens.map((_, at) => !agreeAt(group, at));
    for (const cluster of group) {
      const values = valuesOf(cluster);
      // A value beside a wildcard joins it, so the messages that it is like may have fewer tokens.
      const isKnown = (places: number[]) => clusters.hasTextOf(withWildcards(cluster.tokens, places));
      let places = values.filter((at) => differs[at] || isKnown([at]));
      if (places.length === 0 && values.length > 1 && isKnown(values)) places = values;
      if (places.length > 0) changes.set(cluster, places);
    }
  }
  return changes;
}

/** For each cluster, the places of its words but for wording. First come those that the fewest others have there. */
function rarestPlaces(all: Cluster[]): number[][] {
  const frequencies: Map<Token, number>[][] = [];
  for (const { tokens } of all) {
    const tallies = (frequencies[tokens.length] ??= tokens.map(() => new Map()));
    for (let at = 0; at < tokens.length; at++)
      if (tokens[at].kind === "word") tallies[at].set(tokens[at], (tallies[at].get(tokens[at]) ?? 0) + 1);
  }
  return all.map((cluster) => {
    const { tokens } = cluster;
    const frequencyAt = (at: number) => frequencies[tokens.length][at].get(tokens[at])!;
    const places = placesOf(cluster, (role) => isWord(role) && role !== "wording");
    return places.sort((a, b) => frequencyAt(a) - frequencyAt(b));
  });
}

/** The next rule runs for several numbers of words, and needs these anew only if the clusters have changed. */
const knownRarestPlaces = new WeakMap<Cluster[], number[][]>();

/** Clusters that differ in several words, which are then their rarest. */
function differingRareWords({ all }: Clusters, rareCount: number): Changes {
  const rarest = knownRarestPlaces.get(all) ?? rarestPlaces(all);
  knownRarestPlaces.set(all, rarest);
  const candidates = all.flatMap((cluster, index) => {
    const rare = rarest[index].slice(0, rareCount);
    const isTelling = rare.length === rareCount && fixedWords(cluster, rare) >= Math.max(TELLING_WORDS, rareCount - 1);
    return isTelling ? { cluster, rare, tokens: cluster.tokens, hash: cluster.hash } : [];
  });
  const changes: Changes = new Map();
  for (const group of groupsOf(candidates, ({ rare }) => rare)) {
    if (group.length < LEAST_WITH_RARE_WORDS) continue;
    const varieties = group[0].cluster.tokens.map(
      (_, at) => new Set(group.map(({ cluster }) => cluster.tokens[at])).size,
    );
    for (const { cluster, rare } of group) {
      const places = rare.filter((at) => varieties[at] > 1);
      const varies = (at: number) => roleAt(cluster, at) === "value" || varieties[at] >= LEAST_NAMES.elsewhere;
      if (places.length > 1 && places.every(varies)) changes.set(cluster, places);
    }
  }
  return changes;
}

/** Clusters that fit the template of another. */
export function fittingOthers({ all }: Clusters): Changes {
  const changes: Changes = new Map();
  const texts = all.map(({ tokens }) => textsOf(tokens));
  const hasWildcard = ({ tokens }: Cluster) => tokens.some(({ kind }) => kind === "wildcard");
  const templates = new Templates(texts.filter((_, index) => hasWildcard(all[index])));
  all.forEach((cluster, index) => {
    const { tokens } = cluster;
    const coveredBy = (template: Template) => [...tokens.keys()].filter((at) => template[at] !== tokens[at].text);
    const mayVary = (at: number) => mayWellVary(roleAt(cluster, at)) || followsNamer(tokens, at);
    const found = templates.find(texts[index], (template) => {
      if (template === texts[index]) return false;
      const places = coveredBy(template);
      return places.every(mayVary) && fixedWords(cluster, places) >= TELLING_WORDS;
    });
    if (found) changes.set(cluster, coveredBy(found));
  });
  return changes;
}

/** They take turns in this order. */
export const RULES: ((clusters: Clusters) => Changes)[] = [
  differingWords,
  differingValues,
  ...Array.from({ length: MOST_RARE_WORDS - 1 }, (_, more) => (all: Clusters) => differingRareWords(all, 2 + more)),
  fittingOthers,
];
