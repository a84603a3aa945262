import { count, type Parsed } from "../../core/options.ts";
import type { PlannedJob } from "../../engine/task/step.ts";
import { detectFormat } from "../../formats/detect.ts";
import { FORMAT_OPTIONS } from "../../formats/options.ts";
import { forAllInputs, readSpec, statedFormat } from "../../formats/spec.ts";

export const PEEK_OPTIONS = { records: count("How many records [3]", 1, 1000, "n"), ...FORMAT_OPTIONS };

export function peekJob({ records = 3, ...options }: Parsed<typeof PEEK_OPTIONS>): PlannedJob {
  return {
    name: "peek",
    async plan(planning) {
      const { name, text } = await planning.head();
      const read = readSpec(statedFormat(options) ?? detectFormat(name, text, [], options), options);
      return [
        {
          program: { name: "peek", options: records },
          formats: forAllInputs({ ...read, guessesHeader: true }),
          reducers: 0,
          cut: "never",
          topOnly: true,
        },
      ];
    },
  };
}
