// Plans how the first step of a job reads each of its inputs, and chooses their records.
import { UsageError } from "../../core/errors.ts";
import { flagName, pickOptions } from "../../core/options.ts";
import type { Planning, Step } from "../../engine/task/step.ts";
import { plannedFormats } from "../../formats/regex-plans.ts";
import { forAllInputs, type FormatSettings, statedFormat } from "../../formats/spec.ts";
import { type Inputs, mayHaveText } from "../../input/input.ts";
import { JOB_FORMAT_OPTIONS } from "../../job/formats.ts";
import { CHOOSING_OPTIONS } from "../../query/options.ts";
import { planQuery } from "../../query/plan.ts";
import type { JobOptions } from "./options.ts";
import type { InputOutline } from "./outline.ts";
import type { Choosing } from "./records.ts";

export interface ReadingPlan extends Pick<Step, "formats" | "expectedFields" | "timeWindow"> {
  choosing?: Choosing;
}

/** The options beat what the job says. */
function formatOf({ reading }: InputOutline, options: JobOptions) {
  const { format, regex, logFormat } = (options.format ?? options.regex ?? options.logFormat) ? options : reading;
  return { format, regex, logFormat };
}

export function takesWholeFiles(input: InputOutline, options: JobOptions): boolean {
  return formatOf(input, options).format === "file";
}

function planWholeFiles(input: InputOutline, options: JobOptions, { encoding }: Planning): ReadingPlan {
  const table = { ...JOB_FORMAT_OPTIONS, ...CHOOSING_OPTIONS };
  // With named inputs, the options may be meant for the others.
  const isAlone = input.name === undefined;
  const given = { ...input.reading, ...pickOptions(isAlone ? table : CHOOSING_OPTIONS, options) };
  const [idle] = [
    ...Object.keys(given).flatMap((name) => (name === "format" ? [] : `--${flagName(name, {})}`)),
    ...(isAlone && encoding !== undefined ? ["--encoding"] : []),
    ...(input.fields.length > 0 ? ["fields"] : []),
  ];
  if (idle) throw new UsageError(`the format file gives each file's bytes as they are, so it takes no ${idle}`);
  return { formats: forAllInputs({ format: "file" }) };
}

/** For a plan that is to see only these of the job's inputs. */
function narrowed(planning: Planning, inputs: Inputs, isStreamed: boolean): Planning {
  return {
    ...planning,
    inputs,
    reducers: 1,
    firstName: (inputs.find(mayHaveText) ?? inputs.at(0))?.name ?? "",
    async head(how) {
      for (const input of how?.input ? [how.input] : inputs) {
        const head = await planning.head({ input, isStreamed });
        if (head.text) return head;
      }
      return { name: (how?.input ?? inputs.at(0))?.name ?? "", text: "" };
    },
  };
}

export async function planReading(
  input: InputOutline,
  files: Inputs,
  options: JobOptions,
  planning: Planning,
  isStreamed: boolean,
): Promise<ReadingPlan> {
  if (takesWholeFiles(input, options)) return planWholeFiles(input, options, planning);
  const { reading: own, fields } = input;
  const stated = formatOf(input, options) as FormatSettings;
  // A job that names no format and no field gets lines, even if a condition needs them cut up.
  const getsLines = fields.length === 0 && statedFormat(stated) === undefined && !(options.unnest ?? own.unnest);
  const isCut = options.where ?? options.since ?? options.until;
  const format = getsLines && !isCut ? "lines" : stated.format;
  const settings = { ...own, ...options, ...stated, format };
  const { query, step } = await planQuery(settings, fields, narrowed(planning, files, isStreamed), "lines");
  const formats = await plannedFormats(step.formats);
  return { choosing: { query, getsLines }, formats, expectedFields: step.expectedFields, timeWindow: step.timeWindow };
}
