import { count, type Parsed } from "../../core/options.ts";
import { firstOf } from "../../core/paged-list.ts";
import { sum } from "../../core/sum.ts";
import type { PlannedJob, Planning } from "../../engine/task/step.ts";
import { detectFormat } from "../../formats/detect.ts";
import { FORMAT_OPTIONS } from "../../formats/options.ts";
import { type FormatSettings, type InputFormat, readSpec, statedFormat } from "../../formats/spec.ts";
import { mayHaveText } from "../../input/input.ts";
import { type Detected, Detector } from "../../query/detect-inputs.ts";
import { specAmongOthers } from "../../query/plan-formats.ts";
import { partFields } from "../../query/spaced-lists.ts";
import { readingArguments } from "./next-command.ts";

export const PEEK_OPTIONS = { records: count("How many records to show [3]", 1, 1000, "n"), ...FORMAT_OPTIONS };

const LISTED_INPUTS = 10;

export interface PeekSpec {
  records: number;
  /** The first inputs with their formats, and how many follow them. */
  listed: { name: string; format: string; index: number }[];
  unlisted: number;
  /** The options that another command needs to read the input in the same way. */
  reading: string[];
}

/** The first few inputs that have any text, and the number of those after them. None after a pipe is looked at. */
async function firstInputs(options: FormatSettings, planning: Planning): Promise<[Detected[], number]> {
  const filled = firstOf(planning.inputs, LISTED_INPUTS, mayHaveText);
  const some = filled.slice(0, filled.findIndex(({ access }) => access === "pipe") + 1 || Infinity);
  const unlisted = sum(planning.inputs, (input) => Number(mayHaveText(input))) - some.length;
  const stated = statedFormat(options);
  const detected: Detected[] = [];
  if (!stated) await new Detector([], options, planning).detectAll(some, (each) => detected.push(each));
  const format = stated ?? detectFormat(planning.firstName, "", [], options);
  return [detected.length > 0 ? detected : some.map((input) => ({ input, format })), unlisted];
}

export function peekJob({ records = 3, ...options }: Parsed<typeof PEEK_OPTIONS>): PlannedJob {
  return {
    name: "peek",
    async plan(planning) {
      options.unnest &&= await partFields(options.unnest, options, planning);
      const [detected, unlisted] = await firstInputs(options, planning);
      const shown = detected.filter(
        ({ format }, index) => detected.findIndex((other) => other.format === format) === index,
      );
      const specOf = shown.length > 1 ? specAmongOthers : readSpec;
      const [first = { firstInput: 0, spec: readSpec(statedFormat(options) ?? "lines", options) }, ...rest] = shown.map(
        ({ input, format }, index): InputFormat => ({
          firstInput: index && input.index,
          spec: { ...specOf(format, options), guessesHeader: true },
        }),
      );
      const spec: PeekSpec = {
        records,
        listed: detected.map(({ input: { name, index }, format }) => ({ name, index, format })),
        unlisted,
        reading: readingArguments({ ...options, encoding: planning.encoding }),
      };
      const topOnly = shown.map(({ input }) => input.index);
      return [
        { program: { name: "peek", options: spec }, formats: [first, ...rest], reducers: 0, cut: "never", topOnly },
      ];
    },
  };
}
