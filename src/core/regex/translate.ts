// Turns an expression's syntax tree into a graph of steps that matches ASCII text just as V8 does.
//
// It is built from the end to the start, so each step knows the one that follows it.
import type { AST } from "@eslint-community/regexpp";
import { type AsciiSet, matchedBy, type Place, placeOf } from "./ascii-set.ts";
import type { Node } from "./steps.ts";

/** No record is this long. */
const UNBOUNDED = 2 ** 30;
/** Counted repeats are written out, which must stop somewhere. */
const MOST_STEPS = 1000;
const MOST_PLACES_OF_REPEAT = 16;

/** The expression has something that is left to V8. */
class Untranslatable extends Error {}

function childrenOf(node: AST.Node): AST.Node[] {
  if (node.type === "Quantifier") return [node.element];
  return "alternatives" in node ? node.alternatives.flatMap(({ elements }) => elements) : [];
}

function namesIn(node: AST.Node): string[] {
  return [...(node.type === "CapturingGroup" && node.name ? [node.name] : []), ...childrenOf(node).flatMap(namesIn)];
}

function mayBeEmpty(element: AST.Element): boolean {
  if (element.type === "Quantifier") return element.min === 0 || mayBeEmpty(element.element);
  if (element.type === "Assertion") return true;
  return "alternatives" in element && element.alternatives.some(({ elements }) => elements.every(mayBeEmpty));
}

class Translation {
  readonly #regex: RegExp;
  #stepCount = 0;

  constructor(regex: RegExp) {
    this.#regex = regex;
  }

  #node(step: Node["step"]): Node {
    if (++this.#stepCount > MOST_STEPS) throw new Untranslatable();
    return { step };
  }

  whole({ alternatives }: AST.Pattern | AST.LookaheadAssertion): Node {
    return this.#choice(alternatives, this.#node({ kind: "accept" }));
  }

  /** Every way through the graph sets every group, so nothing has to be undone when a way fails. */
  #emptying(skipped: AST.Node[], next: Node): Node {
    return skipped
      .flatMap(namesIn)
      .reduce(
        (after, name) => this.#node({ kind: "open", name, next: this.#node({ kind: "close", name, next: after }) }),
        next,
      );
  }

  #choice(alternatives: AST.Alternative[], next: Node): Node {
    const ways = alternatives.map((taken) =>
      this.#emptying(
        alternatives.flatMap((each) => (each === taken ? [] : each.elements)),
        taken.elements.reduceRight((after, element) => this.#element(element, after), next),
      ),
    );
    return ways.reduceRight((later, other) => this.#node({ kind: "choice", other, next: later }));
  }

  /** Nothing unless the element stands for one character. */
  #membersOf(element: AST.Element): AsciiSet | undefined {
    const { flags, unicode } = this.#regex;
    if (element.type === "CharacterClass" || element.type === "CharacterSet") return matchedBy(element.raw, flags);
    if (element.type !== "Character") return undefined;
    // How it was written, as in \1, may mean something else out of its context.
    const hex = element.value.toString(16).padStart(4, "0");
    return matchedBy(unicode ? `\\u{${hex}}` : `\\u${hex}`, flags);
  }

  #element(element: AST.Element, next: Node): Node {
    const members = this.#membersOf(element);
    if (members !== undefined) return this.#characters(members, { min: 1, max: 1, greedy: true }, next);
    if (element.type === "Quantifier") return this.#repeat(element, next);
    if (element.type === "Assertion") return this.#assertion(element, next);
    if (element.type === "Group" && !element.modifiers) return this.#choice(element.alternatives, next);
    if (element.type !== "CapturingGroup") throw new Untranslatable();
    const { name, alternatives } = element;
    if (!name) return this.#choice(alternatives, next);
    return this.#node({
      kind: "open",
      name,
      next: this.#choice(alternatives, this.#node({ kind: "close", name, next })),
    });
  }

  #characters(
    members: AsciiSet,
    { min, max, greedy }: Pick<AST.Quantifier, "min" | "max" | "greedy">,
    next: Node,
  ): Node {
    const place = min === max && min > 0 && min <= MOST_PLACES_OF_REPEAT && placeOf(members);
    if (!place) {
      const kind = min === max ? "run" : greedy ? "greedy" : "lazy";
      return this.#node({ kind, members, least: Math.min(min, UNBOUNDED), most: Math.min(max, UNBOUNDED), next });
    }
    const rest = next.step.kind === "text" ? next.step : { places: [], next };
    return this.#node({ kind: "text", places: [...Array<Place>(min).fill(place), ...rest.places], next: rest.next });
  }

  #repeat(quantifier: AST.Quantifier, next: Node): Node {
    const { element, min, max, greedy } = quantifier;
    const members = this.#membersOf(element);
    if (members !== undefined) return this.#characters(members, quantifier, next);
    // JavaScript has rules of its own for a round that is empty, and for the groups of an earlier round.
    if (mayBeEmpty(element) || (max > 1 && namesIn(element).length > 0)) throw new Untranslatable();
    const leaving = this.#emptying(min === 0 ? [element] : [], next);
    const mayRepeat = (after: Node): Node["step"] => {
      const round = this.#element(element, after);
      return greedy ? { kind: "choice", other: round, next: leaving } : { kind: "choice", other: leaving, next: round };
    };
    let node = max === 0 ? leaving : next;
    if (max === Infinity) {
      node = this.#node({ kind: "accept" });
      node.step = mayRepeat(node);
    } else for (let count = min; count < max; count++) node = this.#node(mayRepeat(node));
    for (let count = 0; count < min; count++) node = this.#element(element, node);
    return node;
  }

  #assertion(assertion: AST.Assertion, next: Node): Node {
    const { multiline } = this.#regex;
    if (assertion.kind === "start") return this.#node({ kind: multiline ? "lineStart" : "start", next });
    if (assertion.kind === "end") return this.#node({ kind: multiline ? "lineEnd" : "end", next });
    if (assertion.kind === "word") return this.#node({ kind: assertion.negate ? "noBoundary" : "boundary", next });
    if (assertion.kind !== "lookahead" || namesIn(assertion).length > 0) throw new Untranslatable();
    return this.#node({ kind: assertion.negate ? "notBefore" : "before", other: this.whole(assertion), next });
  }
}

/** The first step, or nothing if the expression needs V8. */
export function translate(tree: AST.Pattern, regex: RegExp): Node | undefined {
  try {
    return new Translation(regex).whole(tree);
  } catch (error) {
    if (error instanceof Untranslatable) return undefined;
    throw error;
  }
}
