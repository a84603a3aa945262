// The steps that an expression is matched by.
import type { AsciiSet, Place } from "./ascii-set.ts";

type Anchor = "start" | "end" | "lineStart" | "lineEnd" | "boundary" | "noBoundary";

/** `Link` is what leads to another step, and `Members` a class of characters. */
export type StepOf<Link, Members> =
  | { kind: "accept" }
  | { kind: "text"; places: Place[]; next: Link }
  /** A `run` takes all it can and gives nothing back. The others try each length, from the longest or the shortest. */
  | { kind: "run" | "greedy" | "lazy"; members: Members; least: number; most: number; next: Link }
  /** A `choice` goes on with `next` if `other` fails. The others look ahead with `other`. */
  | { kind: "choice" | "before" | "notBefore"; other: Link; next: Link }
  | { kind: "open" | "close"; name: string; next: Link }
  | { kind: Anchor; next: Link };

export interface Node {
  step: StepOf<Node, AsciiSet>;
}
