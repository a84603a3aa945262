import { UsageError } from "../../core/errors.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { reducersOf } from "../../engine/task/reducers.ts";
import { withTop } from "../reorder-step.ts";

export const WORD_RULES = ["unicode", "ascii", "raw"] as const;
export type WordRule = (typeof WORD_RULES)[number];

export interface WordcountOptions {
  /** unicode: letters, marks and digits of any script. ascii: a-z and 0-9 only. raw: all between white space. */
  words?: WordRule;
  /** Only so many of the most frequent. */
  top?: number | string;
}

export function wordcountJob({ words = "unicode", top }: WordcountOptions): PlannedJob {
  if (!WORD_RULES.includes(words))
    throw new UsageError(`--words needs one of ${WORD_RULES.join(", ")}, not "${words}"`);
  return {
    name: "wordcount",
    async plan(planning) {
      const step: Step = {
        program: { name: "wordcount", options: words },
        read: { format: "lines" },
        reducers: reducersOf(planning),
        cut: "anywhere",
        columns: ["word", "count"],
      };
      return withTop(step, top, [false, true], 1);
    },
  };
}
