// The templates so far, while they are being learned.
import { groupsOf, type Hashed, hashOf, hashWithWildcards, withWildcards } from "./alike.ts";
import { type Role, roleOf } from "./roles.ts";
import { patternText, tokensOf } from "./tokens.ts";
import { textsOf, type Token, Vocabulary } from "./vocabulary.ts";

export interface CountedShape {
  id: number;
  shape: string;
  count: number;
}

/** The messages that have one template. */
export interface Cluster extends Hashed {
  /** Those that `roleAt` has worked out. Most clusters join others after a look at a few words. */
  roles: Role[];
  count: number;
  shapeIds: number[];
  /** Some of its wildcards were learned. Otherwise all its messages have exactly these tokens. */
  isLearned: boolean;
}

/** For each cluster, the places that are to become wildcards. */
export type Changes = Map<Cluster, number[]>;

const NO_PLACES: number[] = [];

export function roleAt({ tokens, roles }: Cluster, at: number): Role {
  const { kind, variedAfter } = tokens[at];
  if (kind !== "word") return kind;
  return variedAfter?.has(tokens[at - 1]?.text) ? "value" : (roles[at] ??= roleOf(tokens, at));
}

export function placesOf(cluster: Cluster, test: (role: Role) => boolean): number[] {
  const places = [];
  for (let at = 0; at < cluster.tokens.length; at++) if (test(roleAt(cluster, at))) places.push(at);
  return places;
}

export class Clusters {
  /** After any change, this is another array. */
  all: Cluster[] = [];
  readonly #vocabulary = new Vocabulary();
  /** The text of each template that there has been. */
  readonly #texts = new Set<string>();

  add(shapes: readonly CountedShape[]): void {
    this.#vocabulary.keepOnly(this.all.map(({ tokens }) => tokens));
    shapes.forEach(({ id, shape, count }) => {
      const texts = tokensOf(shape);
      const tokens = this.#vocabulary.tokensFor(texts);
      this.#texts.add(patternText(texts));
      this.all.push({ tokens, hash: hashOf(tokens), roles: [], count, shapeIds: [id], isLearned: false });
    });
    this.#joinSame();
  }

  /** Whether some messages read, or once read, as this template does. Their wildcards may stand for other tokens. */
  hasTextOf(template: readonly Token[]): boolean {
    return this.#texts.has(patternText(textsOf(template)));
  }

  apply(changes: Changes): void {
    if (changes.size === 0) return;
    changes.forEach((places, cluster) => {
      const { tokens } = cluster;
      for (const at of places)
        if (roleAt(cluster, at) !== "value") this.#vocabulary.noteVaried(tokens[at], tokens[at - 1]);
      cluster.hash = hashWithWildcards(cluster, places);
      cluster.tokens = withWildcards(tokens, places);
      cluster.roles = [];
      cluster.isLearned = true;
    });
    this.#joinSame();
    for (const cluster of this.all) if (changes.has(cluster)) this.#texts.add(patternText(textsOf(cluster.tokens)));
  }

  #joinSame(): void {
    this.all = groupsOf(this.all, () => NO_PLACES).map((group) => group.reduce(joined));
  }
}

function joined(cluster: Cluster, other: Cluster): Cluster {
  cluster.count += other.count;
  for (const id of other.shapeIds) cluster.shapeIds.push(id);
  cluster.isLearned ||= other.isLearned;
  return cluster;
}
