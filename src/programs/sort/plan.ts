import { UsageError } from "../../core/errors.ts";
// Plans sort and dedupe, which both write records as they were read.
import { commaList, flag, type Parsed, repeated } from "../../core/options.ts";
import type { PlannedJob, Planning, Step } from "../../engine/task/step.ts";
import { formatByName } from "../../formats/detect.ts";
import { FORMATS } from "../../formats/registry.ts";
import { forAllInputs } from "../../formats/spec.ts";
import { planRefining, QUERY_OPTIONS, type RefineOptions, type RefineSpec } from "../../query/spec.ts";
import { reorderStep } from "../reorder-step.ts";

export const SORT_OPTIONS = {
  by: repeated("Fields, with commas: field[:num|:time][:desc]", commaList),
  numeric: flag("By the number that each line begins with", "n"),
  reverse: flag("In descending order", "r"),
  ...QUERY_OPTIONS,
};

export const DEDUPE_OPTIONS = {
  by: repeated("Keep the first record for each value of these fields", commaList),
  count: flag("Add a tab and how often it occurred", "c"),
  keepOrder: flag("Write in input order"),
  ...QUERY_OPTIONS,
};

type SortOptions = Parsed<typeof SORT_OPTIONS>;
type DedupeOptions = Parsed<typeof DEDUPE_OPTIONS>;

export interface SortKey {
  /** Left out, the whole record. */
  field?: string;
  /** leading: the number that the text begins with, else zero. */
  type: "text" | "num" | "time" | "leading";
  descending: boolean;
}

export interface SortSpec {
  refine: RefineSpec;
  keys: SortKey[];
}

export interface DedupeSpec {
  refine: RefineSpec;
  by: string[];
  count: boolean;
  keepOrder: boolean;
}

async function planStep(
  options: RefineOptions,
  fields: string[],
  planning: Planning,
): Promise<[Omit<Step, "program">, RefineSpec, Record<string, string>]> {
  const byName = formatByName(planning.firstName);
  const { spec, files, read, reducers, watched } = await planRefining(
    options,
    fields,
    planning,
    byName && FORMATS[byName].isTable ? byName : "lines",
  );
  const { isTable } = FORMATS[read.format];
  if (isTable && planning.outputFormat !== "text") {
    throw new UsageError(`rows of ${read.format} are written as they were read, so leave out --output-format`);
  }
  return [
    {
      formats: forAllInputs({ ...read, keepsBlank: true }),
      reducers,
      cut: "anywhere",
      keepsHeader: isTable,
      columns: ["record"],
      ...watched,
    },
    spec,
    files,
  ];
}

function parseSortKey(text: string, { numeric, reverse }: SortOptions): SortKey {
  const [, field, type, direction] = /^(.+?)(?::(num|time|text))?(?::(asc|desc))?$/.exec(
    text.replace(/:(asc|desc):(num|time|text)$/, ":$2:$1"),
  )!;
  return {
    field,
    type: (type as SortKey["type"]) ?? (numeric ? "num" : "text"),
    descending: direction ? direction === "desc" : Boolean(reverse),
  };
}

export function sortJob(options: SortOptions): PlannedJob {
  const named = (options.by ?? []).map((text) => parseSortKey(text, options));
  const whole: SortKey = { type: options.numeric ? "leading" : "text", descending: Boolean(options.reverse) };
  return {
    name: "sort",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const [step, refine, files] = await planStep(
        options,
        named.map(({ field }) => field!),
        planning,
      );
      const program = {
        name: "sort",
        files,
        options: { refine, keys: named.length > 0 ? named : [whole] } satisfies SortSpec,
      };
      return [{ ...step, program, cut: refine.route ? "anywhere" : "into-parts" }];
    },
  };
}

export function dedupeJob(options: DedupeOptions): PlannedJob {
  const { by = [], count = false, keepOrder = false } = options;
  return {
    name: "dedupe",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const [base, refine, files] = await planStep(options, by, planning);
      const program = { name: "dedupe", files, options: { refine, by, count, keepOrder } satisfies DedupeSpec };
      const step = { ...base, program, columns: count ? ["record", "count"] : ["record"] };
      return keepOrder
        ? [step, reorderStep(step, { by: "position", numeric: count ? [false, false, true] : [false, false] })]
        : [step];
    },
  };
}
