// The templates so far, while they are being learned.
import { type Role, roleOf } from "./roles.ts";
import type { Template } from "./templates.ts";
import { patternText, wildcardFor } from "./tokens.ts";

/** The messages that have one template. */
export interface Cluster {
  tokens: Template;
  roles: Role[];
  count: number;
  /** Some of its wildcards were learned. Otherwise all its messages have exactly these tokens. */
  isLearned: boolean;
}

/** For each cluster, the places that are to become wildcards. */
export type Changes = Map<Cluster, number[]>;

/** No token has it. */
const SEPARATOR = "\n";

/** Returns the groups of items that have the same tokens. */
export function groupsOf<Item>(items: readonly Item[], tokensOf: (item: Item) => Template): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = tokensOf(item).join(SEPARATOR);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function withWildcards(tokens: Template, places: readonly number[]): Template {
  const copy = [...tokens];
  for (const at of places) copy[at] = wildcardFor(copy[at]);
  return copy;
}

export function placesOf({ roles }: Cluster, test: (role: Role, at: number) => boolean): number[] {
  const places = [];
  for (let at = 0; at < roles.length; at++) if (test(roles[at], at)) places.push(at);
  return places;
}

export class Clusters {
  all: Cluster[] = [];
  /** The text of each template that there has been. */
  readonly #texts = new Set<string>();
  /** For each word that has turned out to vary, the tokens after which it did. It is a value after those in any message. */
  readonly #variedAfter = new Map<string, Set<string>>();

  add(messages: readonly Pick<Cluster, "tokens" | "count">[]): void {
    for (const { tokens, count } of messages) this.all.push({ tokens, count, roles: [], isLearned: false });
    this.#settle();
  }

  /** Whether some messages read, or once read, as this template does. Their wildcards may stand for other tokens. */
  hasTextOf(template: Template): boolean {
    return this.#texts.has(patternText(template));
  }

  apply(changes: Changes): void {
    for (const [cluster, places] of changes) {
      const { tokens, roles } = cluster;
      for (const at of places.filter((place) => roles[place] !== "value"))
        this.#variedAfter.set(tokens[at], (this.#variedAfter.get(tokens[at]) ?? new Set<string>()).add(tokens[at - 1]));
      cluster.tokens = withWildcards(tokens, places);
      cluster.roles = [];
      cluster.isLearned = true;
    }
    if (changes.size > 0) this.#settle();
  }

  /** Joins the clusters that have become the same, and gives roles to those that have none. */
  #settle(): void {
    this.all = groupsOf(this.all, ({ tokens }) => tokens).map(([cluster, ...others]) => {
      const { tokens } = cluster;
      for (const { count, isLearned } of others) {
        cluster.count += count;
        cluster.isLearned ||= isLearned;
      }
      if (cluster.roles.length === 0) {
        cluster.roles = tokens.map((_, at) => roleOf(tokens, at));
        this.#texts.add(patternText(tokens));
      }
      for (const [at, token] of tokens.entries())
        if (this.#variedAfter.get(token)?.has(tokens[at - 1])) cluster.roles[at] = "value";
      return cluster;
    });
  }
}
