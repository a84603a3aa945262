import { choice, count, type Parsed } from "../../core/options.ts";
import { reducersOf } from "../../engine/task/reducers.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { forAllInputs } from "../../formats/spec.ts";
import { arrangeStep, withPlaces } from "../arrange/plan.ts";

const WORD_RULES = ["unicode", "ascii", "raw"] as const;
export type WordRule = (typeof WORD_RULES)[number];

export const WORDCOUNT_OPTIONS = {
  words: choice("What a word is: unicode (any script), ascii (a-z0-9), raw (any non-blank text) [unicode]", WORD_RULES),
  top: count("Keep the N most frequent words", 1),
};

export function wordcountJob({ words = "unicode", top }: Parsed<typeof WORDCOUNT_OPTIONS>): PlannedJob {
  return {
    name: "wordcount",
    async plan(planning) {
      const step: Step = {
        program: { name: "wordcount", options: words },
        formats: forAllInputs({ format: "lines" }),
        reducers: reducersOf(planning),
        cut: "anywhere",
        columns: ["word", "count"],
      };
      if (top === undefined) return [step];
      const columns = withPlaces([
        { name: "word", type: "text" },
        { name: "count", type: "number" },
      ]);
      const order = [{ name: "count", by: "number" as const, descending: true }];
      // The top rows all go to the first part.
      return [{ ...step, reducers: 1 }, arrangeStep({ columns, order, top, shown: columns }, step.reducers)];
    },
  };
}
