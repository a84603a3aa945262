import { RegExpParser } from "@eslint-community/regexpp";
import { findLiterals } from "./literals.ts";
import type { RegexPlan } from "./plan.ts";
import { programOf } from "./program.ts";
import { translate } from "./translate.ts";

export function analyse(regex: RegExp): Omit<RegexPlan, "written"> {
  const { source, unicode } = regex;
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  const first = translate(tree, regex);
  return { literals: findLiterals(tree, regex), program: first && programOf(first) };
}
