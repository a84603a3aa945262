import type { FormatOptions } from "../../core/format-options.ts";
import { parseCount } from "../../core/units.ts";
import { detectFormat } from "../../formats/detect.ts";
import { readSpec, statedFormat } from "../../formats/spec.ts";
import type { PlannedJob } from "../../engine/task/step.ts";

export interface PeekOptions extends FormatOptions {
  /** How many records to show. */
  records?: number | string;
}

export function peekJob(options: PeekOptions): PlannedJob {
  const records = parseCount("--records", options.records ?? 3, 1, 1000);
  return {
    name: "peek",
    async plan(planning) {
      const { name, text } = await planning.head();
      const read = readSpec(statedFormat(options) ?? detectFormat(name, text, [], options), options);
      return [
        {
          program: { name: "peek", options: records },
          read: { ...read, guessesHeader: true },
          reducers: 0,
          cut: "never",
          topOnly: true,
        },
      ];
    },
  };
}
