// Learns templates from shapes and their counts, by turning tokens into wildcards where shapes differ in little else.
// Each rule judges all clusters as they stand before it changes any, so their order has no say.
import { followsNamer, type Role, roleOf } from "./roles.ts";
import { type Template, Templates } from "./templates.ts";
import { bare, patternText, tokensOf, wildcardFor } from "./tokens.ts";

export interface CountedShape {
  shape: string;
  count: number;
}

/** The messages that have one template so far. */
interface Cluster {
  tokens: Template;
  roles: Role[];
  count: number;
}

/** For each cluster, the places that are to become wildcards. */
type Changes = Map<Cluster, number[]>;

/** So many different words in one place show that it varies. */
const LEAST_NAMES = 3;
const LEAST_SYMBOLS = 6;
const LEAST_WORDINGS = 16;
/** With fewer fixed words than this, two messages may be alike by chance, and it takes twice the evidence. */
const TELLING_WORDS = 2;
const MOST_RARE_WORDS = 4;
const MOST_ROUNDS = 8;

const SEPARATOR = "\n";

function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return [...groups.values()];
}

function blanked(tokens: Template, places: readonly number[]): string[] {
  const copy = [...tokens];
  for (const at of places) copy[at] = wildcardFor(copy[at]);
  return copy;
}

const isWord = (role: Role) => role !== "mark" && role !== "wildcard";
const isFixed = (role: Role) => isWord(role) && role !== "value";
const placesOf = ({ roles }: Cluster, test: (role: Role, at: number) => boolean) =>
  [...roles.keys()].filter((at) => test(roles[at], at));

class Learner {
  clusters: Cluster[] = [];
  /** The text of each template that there has been. */
  readonly #texts = new Set<string>();
  /** Each word that has become a wildcard, with the token before it. */
  readonly #values = new Set<string>();

  constructor(shapes: readonly CountedShape[]) {
    const known = new Map<string, string>();
    const shared = (token: string) => known.get(token) ?? (known.set(token, token), token);
    this.#settle(
      shapes.map(({ shape, count }) => {
        const tokens = tokensOf(shape).map(shared);
        return { tokens, count, roles: tokens.map((_, at) => roleOf(tokens, at)) };
      }),
    );
  }

  #settle(clusters: Cluster[]): void {
    this.clusters = groupsOf(clusters, ({ tokens }) => tokens.join(SEPARATOR)).map(([first, ...others]) => {
      for (const { count } of others) first.count += count;
      this.#texts.add(patternText(first.tokens));
      return first;
    });
  }

  apply(changes: Changes): boolean {
    for (const [cluster, places] of changes) {
      for (const at of places) {
        if (cluster.roles[at] === "name") this.#values.add(this.#inPlace(cluster, at));
        cluster.roles[at] = "wildcard";
      }
      cluster.tokens = blanked(cluster.tokens, places);
    }
    if (changes.size === 0) return false;
    this.#settle(this.clusters);
    for (const cluster of this.clusters)
      for (const at of placesOf(cluster, (role) => role === "name"))
        if (this.#values.has(this.#inPlace(cluster, at))) cluster.roles[at] = "value";
    return true;
  }

  #inPlace({ tokens }: Cluster, at: number): string {
    return (tokens[at - 1] ?? "") + SEPARATOR + tokens[at];
  }

  differingValues(): Changes {
    const changes: Changes = new Map();
    const valuesOf = (cluster: Cluster) => placesOf(cluster, (role) => role === "value");
    const worded = this.clusters.filter(({ roles }) => roles.some(isFixed));
    for (const group of groupsOf(worded, (each) => blanked(each.tokens, valuesOf(each)).join(SEPARATOR))) {
      const [{ tokens }] = group;
      const differs = tokens.map((token, at) => group.some((other) => other.tokens[at] !== token));
      for (const cluster of group) {
        const values = valuesOf(cluster);
        const isKnown = values.length > 0 && this.#texts.has(patternText(blanked(cluster.tokens, values)));
        const places = isKnown ? values : values.filter((at) => differs[at]);
        if (places.length > 0) changes.set(cluster, places);
      }
    }
    return changes;
  }

  differingWords(): Changes {
    const changes: Changes = new Map();
    const longest = this.clusters.reduce((most, { tokens }) => Math.max(most, tokens.length), 0);
    for (let at = 0; at < longest; at++) {
      const candidates = this.clusters.filter(({ roles }) => at < roles.length && roles[at] !== "mark");
      for (const group of groupsOf(candidates, ({ tokens }) => blanked(tokens, [at]).join(SEPARATOR))) {
        for (const cluster of this.#varying(group, at)) changes.set(cluster, [...(changes.get(cluster) ?? []), at]);
      }
    }
    return changes;
  }

  #varying(group: Cluster[], at: number): Cluster[] {
    const words = group.filter(({ roles }) => isWord(roles[at]));
    if (words.length === 0) return [];
    const [{ tokens, roles }] = words;
    const fixedCount = placesOf(words[0], (role, place) => isFixed(role) && place !== at).length;
    const having = (...wanted: Role[]) => words.filter((each) => wanted.includes(each.roles[at]));
    const names = having("name", "value");
    const isNamed = followsNamer(tokens, at);
    const doubt = fixedCount === 0 ? 16 : fixedCount < TELLING_WORDS ? 2 : 1;
    const hasWildcard = words.length < group.length;
    if (words.length >= LEAST_WORDINGS * doubt && names.length < words.length / 2) return words;
    const isVarying =
      names.length >= (isNamed ? 2 : LEAST_NAMES) * doubt ||
      having("name", "value", "symbol").length >= LEAST_SYMBOLS * doubt ||
      (fixedCount > 0 && hasWildcard && (isNamed || doubt === 1));
    if (!isVarying) {
      const mayJoin = fixedCount > 0 && names.length > 0 && (isNamed || roles[at] === "value");
      return mayJoin && this.#texts.has(patternText(blanked(tokens, [at]))) ? names : [];
    }
    const most = names.reduce((largest, { count }) => Math.max(largest, count), 0);
    const outnumber = names.length >= 2 * (words.length - names.length);
    return words.filter(
      ({ roles: own, count }) =>
        own[at] === "name" || own[at] === "value" ||
        (own[at] === "symbol" && words.length >= LEAST_NAMES) ||
        (outnumber && (isNamed || (names.length >= LEAST_SYMBOLS && count <= 2 * most))),
    );
  }

  differingRareWords(rareCount: number): Changes {
    const changes: Changes = new Map();
    const frequencies = new Map<string, number>();
    const keyOf = ({ tokens }: Cluster, at: number) => `${tokens.length} ${at}${SEPARATOR}${tokens[at]}`;
    for (const cluster of this.clusters)
      for (const at of placesOf(cluster, isWord)) frequencies.set(keyOf(cluster, at), (frequencies.get(keyOf(cluster, at)) ?? 0) + 1);
    const candidates = this.clusters.flatMap((cluster) => {
      const places = placesOf(cluster, (role) => isWord(role) && role !== "wording")
        .map((at) => ({ at, frequency: frequencies.get(keyOf(cluster, at))! }))
        .sort((a, b) => a.frequency - b.frequency)
        .slice(0, rareCount)
        .map(({ at }) => at);
      const fixedCount = placesOf(cluster, (role, at) => isFixed(role) && !places.includes(at)).length;
      return places.length === rareCount && fixedCount >= Math.max(TELLING_WORDS, rareCount - 1) ? { cluster, places } : [];
    });
    for (const group of groupsOf(candidates, ({ cluster, places }) => blanked(cluster.tokens, places).join(SEPARATOR))) {
      if (group.length < LEAST_SYMBOLS) continue;
      const variety = (at: number) => new Set(group.map(({ cluster }) => cluster.tokens[at])).size;
      const varieties = group[0].cluster.tokens.map((_, at) => variety(at));
      for (const { cluster, places } of group) {
        const varying = places.filter((at) => varieties[at] > 1);
        if (varying.length > 1 && varying.every((at) => varieties[at] >= (cluster.roles[at] === "value" ? 2 : 4))) changes.set(cluster, varying);
      }
    }
    return changes;
  }

  fittingOthers(): Changes {
    const changes: Changes = new Map();
    const templates = new Templates(this.clusters.filter(({ roles }) => roles.includes("wildcard")).map(({ tokens }) => tokens));
    for (const cluster of this.clusters) {
      const { tokens, roles } = cluster;
      const covered = (template: Template) => placesOf(cluster, (_, at) => template[at] !== tokens[at]);
      const found = templates.find(tokens, (template) => {
        const places = covered(template);
        const fixedCount = placesOf(cluster, (role, at) => isFixed(role) && !places.includes(at)).length;
        return places.length > 0 && fixedCount >= TELLING_WORDS && places.every((at) => roles[at] === "name" || roles[at] === "value" || followsNamer(tokens, at));
      });
      if (found) changes.set(cluster, covered(found));
    }
    return changes;
  }
}

export function learnTemplates(shapes: readonly CountedShape[]): Template[] {
  const learner = new Learner(shapes);
  for (let round = 0, hasChanged = true; hasChanged && round < MOST_ROUNDS; round++) {
    hasChanged = learner.apply(learner.differingValues());
    hasChanged = learner.apply(learner.differingWords()) || hasChanged;
    for (let rare = 2; rare <= MOST_RARE_WORDS; rare++) hasChanged = learner.apply(learner.differingRareWords(rare)) || hasChanged;
    hasChanged = learner.apply(learner.fittingOthers()) || hasChanged;
  }
  return learner.clusters.map(({ tokens }) => tokens);
}
