// Lays out the program of a regular expression for the kernel.
import type { Guard, Program, Step } from "../core/regex/program.ts";
import * as layout from "../kernels/exports.ts";
import { type Address, type Column, Regex, RegexGuard, RegexStep } from "../kernels/exports.ts";
import { allocate } from "../kernels/memory.ts";
import { allocateStruct, writeStruct } from "../kernels/structs.ts";
import { allocateClass, allocateRanges, ASCII_CODES } from "./byte-classes.ts";

const KINDS: Record<Step["kind"], number> = {
  text: layout.REGEX_TEXT,
  run: layout.REGEX_RUN,
  greedy: layout.REGEX_GREEDY,
  lazy: layout.REGEX_LAZY,
  open: layout.REGEX_OPEN,
  close: layout.REGEX_CLOSE,
  choice: layout.REGEX_CHOICE,
  before: layout.REGEX_BEFORE,
  notBefore: layout.REGEX_NOT_BEFORE,
  start: layout.REGEX_START,
  end: layout.REGEX_END,
  lineStart: layout.REGEX_LINE_START,
  lineEnd: layout.REGEX_LINE_END,
  boundary: layout.REGEX_BOUNDARY,
  noBoundary: layout.REGEX_NO_BOUNDARY,
  accept: layout.REGEX_ACCEPT,
};

/** The text is ASCII, but a guard that allows everything also sees what lies past its end. */
function classOf(members: number[]): Address {
  return allocateClass(members, members.length > ASCII_CODES.length / 2);
}

function allocateGuard({ firsts, laters, distance }: Guard): Address {
  return allocateStruct(RegexGuard, { firsts: classOf(firsts), laters: classOf(laters), distance });
}

/** The groups that are not among `groups` cost nothing. */
export function allocateProgram({ steps, guard, lead }: Program, groups: ReadonlyMap<string, Column>): Address {
  const start = allocate(steps.length * RegexStep.size);
  const linkTo = (index: number): Address => {
    const step = steps[index];
    return "name" in step && !groups.has(step.name) ? linkTo(step.next) : start + index * RegexStep.size;
  };
  const dataOf = (step: Step): number => {
    if ("places" in step) return allocateRanges(step.places);
    if ("members" in step) return classOf(step.members);
    if ("other" in step) return linkTo(step.other);
    return "name" in step ? (groups.get(step.name) ?? 0) : 0;
  };
  steps.forEach((step, index) =>
    writeStruct(RegexStep, start + index * RegexStep.size, {
      kind: KINDS[step.kind],
      next: "next" in step ? linkTo(step.next) : 0,
      data: dataOf(step),
      least: "places" in step ? step.places.length : "least" in step ? step.least : 0,
      most: "most" in step ? step.most : 0,
      guard: step.guard ? allocateGuard(step.guard) : 0,
    }),
  );
  return allocateStruct(Regex, {
    first: linkTo(0),
    guard: allocateGuard(guard),
    lead: lead === undefined ? 0 : linkTo(lead),
  });
}
