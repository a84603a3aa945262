// Learns templates from shapes and their counts. The shapes come in instalments, and most of a later one fit what has
// been learned already, so the clusters stay few.
import { dropGarbage } from "../../core/garbage.ts";
import { sum } from "../../core/sum.ts";
import { KIB } from "../../core/units.ts";
import { Clusters, type CountedShape } from "./clusters.ts";
import { fittingOthers, RULES } from "./rules.ts";
import { type Template, Templates } from "./templates.ts";
import { textsOf } from "./vocabulary.ts";

export interface Learned {
  templates: Template[];
  /** Groups of shapes that are sure to have one pattern, by their ids. Other shapes may have it too. */
  alike: number[][];
}

/** An instalment ends at either of these. */
const INSTALMENT_LENGTH = 128 * KIB;
const INSTALMENT_SHAPES = 4000;
/** No further instalment is taken once the clusters have so many tokens, which bounds the memory. */
const MOST_TOKENS = 80_000;
/** One change can lead to another. Few logs need more than three rounds. */
const MOST_ROUNDS = 6;

function* instalmentsOf(shapes: Iterable<CountedShape>): Generator<CountedShape[]> {
  let instalment: CountedShape[] = [];
  let length = 0;
  for (const each of shapes) {
    instalment.push(each);
    if ((length += each.shape.length) < INSTALMENT_LENGTH && instalment.length < INSTALMENT_SHAPES) continue;
    yield instalment;
    [instalment, length] = [[], 0];
  }
  if (instalment.length > 0) yield instalment;
}

function applyRules(clusters: Clusters): void {
  for (let turn = 0, idleTurns = 0; idleTurns < RULES.length && turn < MOST_ROUNDS * RULES.length; turn++) {
    const changes = RULES[turn % RULES.length](clusters);
    clusters.apply(changes);
    idleTurns = changes.size > 0 ? 0 : idleTurns + 1;
  }
}

function learnedBy({ all }: Clusters): Learned {
  const learned = all.filter(({ isLearned }) => isLearned);
  const templates = learned.map(({ tokens }) => textsOf(tokens));
  // A message that the rules have kept apart from a template which it fits needs one of its own.
  const learnedTree = new Templates(templates);
  const others = all.filter(({ isLearned }) => !isLearned).map(({ tokens }) => textsOf(tokens));
  for (const tokens of others) if (learnedTree.find(tokens)) templates.push(tokens);
  const wholeTree = new Templates(templates);
  const alike = learned.filter((_, index) => wholeTree.isUnrivalled(templates[index])).map(({ shapeIds }) => shapeIds);
  return { templates, alike };
}

/** Takes the shapes that matter most first. A message that fits none of the templates is a pattern as it is. */
export function learnTemplates(shapes: Iterable<CountedShape>): Learned {
  const clusters = new Clusters();
  for (const instalment of instalmentsOf(shapes)) {
    const isFirst = clusters.all.length === 0;
    clusters.add(instalment);
    if (!isFirst) clusters.apply(fittingOthers(clusters));
    applyRules(clusters);
    if (!isFirst) dropGarbage();
    if (sum(clusters.all, ({ tokens }) => tokens.length) > MOST_TOKENS) break;
  }
  return learnedBy(clusters);
}
