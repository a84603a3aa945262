// Works out which steps need no backtracking, and where the others are worth trying. The result is plain data.
import { ALL, type AsciiSet, codesIn, fitting, NONE } from "./ascii-set.ts";
import type { Node, StepOf } from "./steps.ts";

/** Short of the text's end, a step can only succeed at one of `firsts` that has one of `laters` at `distance`. */
export interface Guard {
  firsts: number[];
  laters: number[];
  distance: number;
}

/** Links are indexes, and classes are lists of ASCII codes. A guard is that of the next step. */
export type Step = StepOf<number, number[]> & { guard?: Guard };

export interface Program {
  /** It begins with the first. */
  steps: Step[];
  guard: Guard;
  /** The step of a repeat with which every match begins. */
  lead?: number;
}

const MOST_DISTANCE = 12;

/** Tells which characters may stand some way after the place where a step succeeds. */
class Lookout {
  readonly #known = new Map<Node, AsciiSet[]>();
  /** What stands for the bytes past the end of the text. */
  readonly #pastEnd: AsciiSet;

  constructor(pastEnd: AsciiSet) {
    this.#pastEnd = pastEnd;
  }

  at(node: Node, distance: number): AsciiSet {
    if (!this.#known.has(node)) this.#known.set(node, []);
    return (this.#known.get(node)![distance] ??= this.#find(node, distance));
  }

  #find({ step }: Node, distance: number): AsciiSet {
    if (step.kind === "accept") return ALL;
    if (step.kind === "end") return this.#pastEnd;
    if (step.kind === "choice") return this.at(step.other, distance) | this.at(step.next, distance);
    if (step.kind === "text") {
      const { places, next } = step;
      return distance < places.length ? fitting(places[distance]) : this.at(next, distance - places.length);
    }
    if (!("members" in step)) return this.at(step.next, distance);
    let found = distance < step.most ? step.members : NONE;
    for (let taken = step.least; taken <= Math.min(step.most, distance); taken++)
      found |= this.at(step.next, distance - taken);
    return found;
  }
}

export function programOf(first: Node): Program {
  // The kernel always tries the end of the text, but can't tell whether a later byte lies past it.
  const [near, far] = [new Lookout(NONE), new Lookout(ALL)];
  const guardOf = (node: Node): Guard => {
    const choices = Array.from({ length: MOST_DISTANCE }, (_, index) => MOST_DISTANCE - index)
      .map((distance) => ({ distance, laters: codesIn(far.at(node, distance)) }))
      .sort((a, b) => a.laters.length - b.laters.length);
    return { firsts: codesIn(near.at(node, 0)), ...choices[0] };
  };

  let opening = first;
  while (opening.step.kind === "open") opening = opening.step.next;
  const lead = "members" in opening.step ? opening : undefined;

  const nodes = [first];
  const indexOf = (node: Node) => (nodes.includes(node) ? nodes.indexOf(node) : nodes.push(node) - 1);
  const stepOf = (node: Node): Step => {
    const { step } = node;
    if (step.kind === "accept") return step;
    const next = indexOf(step.next);
    if ("other" in step) return { ...step, other: indexOf(step.other), next };
    if (!("members" in step)) return { ...step, next };
    // If what follows can't begin with a member, no shorter run can do better than the longest.
    const kind = (step.members & near.at(step.next, 0)) === NONE ? "run" : step.kind;
    const guard = kind !== "run" || node === lead ? guardOf(step.next) : undefined;
    return { ...step, kind, members: codesIn(step.members), next, guard };
  };
  const steps: Step[] = [];
  for (const node of nodes) steps.push(stepOf(node));
  return { steps, guard: guardOf(first), lead: lead && indexOf(lead) };
}
