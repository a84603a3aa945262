// The rules that turn tokens into wildcards, where messages differ in little else. Each judges all clusters as they
// stand before any is changed, so their order has no say.
import { type Changes, type Cluster, type Clusters, groupsOf, placesOf, withWildcards } from "./clusters.ts";
import { followsNamer, followsPreposition, type Role } from "./roles.ts";
import { type Template, Templates } from "./templates.ts";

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

const isWord = (role: Role) => role !== "mark" && role !== "wildcard";
const mayWellVary = (role: Role) => role === "name" || role === "value";

/** How many words are left to tell the message by, if these places vary. */
function fixedWords(cluster: Cluster, varying: readonly number[]): number {
  return placesOf(cluster, (role, at) => isWord(role) && role !== "value" && !varying.includes(at)).length;
}

/** Of clusters that differ only at this place, returns those whose word there is a value. */
function varyingAt(at: number, group: Cluster[], clusters: Clusters): Cluster[] {
  const words = group.filter(({ roles }) => isWord(roles[at]));
  if (words.length === 0) return [];
  const [{ tokens }] = words;
  const isNamed = followsNamer(tokens, at);
  // Most groups are of one, which shows nothing by itself.
  if (group.length === 1 && !isNamed) return [];
  const names = words.filter(({ roles }) => mayWellVary(roles[at]));
  const symbols = words.filter(({ roles }) => roles[at] === "symbol");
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
    return words.filter((each) => each.roles[at] !== "wording" || (areMostlyNames && isAmongNames(each)));
  }
  if (fixed === 0) return [];
  if (isNamed) return hasWildcard || clusters.hasTextOf(withWildcards(tokens, [at])) ? [...names, ...symbols] : [];
  return hasWildcard && fixed >= TELLING_WORDS ? names : [];
}

/** Clusters that differ in one word. */
function differingWords(clusters: Clusters): Changes {
  const changes: Changes = new Map();
  let candidates = clusters.all;
  for (let at = 0; (candidates = candidates.filter(({ roles }) => at < roles.length)).length > 0; at++) {
    const unmarked = candidates.filter(({ roles }) => roles[at] !== "mark");
    for (const group of groupsOf(unmarked, ({ tokens }) => withWildcards(tokens, [at])))
      for (const each of varyingAt(at, group, clusters)) changes.set(each, [...(changes.get(each) ?? []), at]);
  }
  return changes;
}

/** Clusters that differ only in tokens that are likely values, however many. */
function differingValues(clusters: Clusters): Changes {
  const changes: Changes = new Map();
  const valuesOf = (cluster: Cluster) => placesOf(cluster, (role) => role === "value");
  const worded = clusters.all.filter((cluster) => fixedWords(cluster, []) > 0);
  for (const group of groupsOf(worded, (cluster) => withWildcards(cluster.tokens, valuesOf(cluster)))) {
    const differs = group[0].tokens.map((token, at) => group.some(({ tokens }) => tokens[at] !== token));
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

/** Clusters that differ in several words, which are then their rarest: the fewest others have them in those places. */
function differingRareWords({ all }: Clusters, rareCount: number): Changes {
  const frequencies: Map<string, number>[][] = [];
  const tallyOf = ({ tokens }: Cluster, at: number) => ((frequencies[tokens.length] ??= [])[at] ??= new Map());
  const frequencyOf = (cluster: Cluster, at: number) => tallyOf(cluster, at).get(cluster.tokens[at]) ?? 0;
  for (const cluster of all)
    for (const at of placesOf(cluster, isWord))
      tallyOf(cluster, at).set(cluster.tokens[at], frequencyOf(cluster, at) + 1);

  const candidates = all.flatMap((cluster) => {
    const rare = placesOf(cluster, (role) => isWord(role) && role !== "wording")
      .sort((a, b) => frequencyOf(cluster, a) - frequencyOf(cluster, b))
      .slice(0, rareCount);
    const isTelling = rare.length === rareCount && fixedWords(cluster, rare) >= Math.max(TELLING_WORDS, rareCount - 1);
    return isTelling ? { cluster, rare } : [];
  });
  const changes: Changes = new Map();
  for (const group of groupsOf(candidates, ({ cluster, rare }) => withWildcards(cluster.tokens, rare))) {
    if (group.length < LEAST_WITH_RARE_WORDS) continue;
    const varieties = group[0].cluster.tokens.map(
      (_, at) => new Set(group.map(({ cluster }) => cluster.tokens[at])).size,
    );
    for (const { cluster, rare } of group) {
      const places = rare.filter((at) => varieties[at] > 1);
      const varies = (at: number) => cluster.roles[at] === "value" || varieties[at] >= LEAST_NAMES.elsewhere;
      if (places.length > 1 && places.every(varies)) changes.set(cluster, places);
    }
  }
  return changes;
}

/** Clusters that fit the template of another. */
export function fittingOthers({ all }: Clusters): Changes {
  const changes: Changes = new Map();
  const templates = new Templates(all.flatMap(({ tokens, roles }) => (roles.includes("wildcard") ? [tokens] : [])));
  for (const cluster of all) {
    const { tokens, roles } = cluster;
    const coveredBy = (template: Template) => placesOf(cluster, (_, at) => template[at] !== tokens[at]);
    const mayVary = (at: number) => mayWellVary(roles[at]) || followsNamer(tokens, at);
    const found = templates.find(tokens, (template) => {
      const places = coveredBy(template);
      return places.length > 0 && places.every(mayVary) && fixedWords(cluster, places) >= TELLING_WORDS;
    });
    if (found) changes.set(cluster, coveredBy(found));
  }
  return changes;
}

/** They take turns in this order. */
export const RULES: ((clusters: Clusters) => Changes)[] = [
  differingWords,
  differingValues,
  ...Array.from({ length: MOST_RARE_WORDS - 1 }, (_, more) => (all: Clusters) => differingRareWords(all, 2 + more)),
  fittingOthers,
];
