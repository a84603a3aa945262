import { commaList, flag, type Parsed, repeated } from "../../core/options.ts";
import type { PlannedJob } from "../../engine/task/step.ts";
import { QUERY_OPTIONS } from "../../query/options.ts";
import { partFields } from "../../query/spaced-lists.ts";
import type { Query } from "../../query/spec.ts";
import { planRecords } from "../records-plan.ts";
import { asOrderCheck } from "./check.ts";

export const SORT_OPTIONS = {
  by: repeated("Sort by these fields: field[:num|:time][:desc],…", commaList),
  numeric: flag("Sort by the number that each line begins with", "n"),
  reverse: flag("Sort in descending order", "r"),
  check: flag("Only check the order, and print the record count and a checksum", "c"),
  ...QUERY_OPTIONS,
};

type SortOptions = Parsed<typeof SORT_OPTIONS>;

export interface SortKey {
  /** Left out, the whole record. */
  field?: string;
  /** leading: the number that the text begins with, else zero. */
  type: "text" | "num" | "time" | "leading";
  descending: boolean;
}

export interface SortSpec {
  query: Query;
  keys: SortKey[];
  /** With none, records are written as they were read. */
  fields: string[];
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
  const whole: SortKey = { type: options.numeric ? "leading" : "text", descending: Boolean(options.reverse) };
  const job: PlannedJob = {
    name: "sort",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const named = (await partFields(options.by ?? [], options, planning)).map((text) => parseSortKey(text, options));
      const use = { named: named.map(({ field }) => field!) };
      const { query, files, step, fields } = await planRecords(options, use, planning);
      const spec: SortSpec = { query, keys: named.length > 0 ? named : [whole], fields };
      return [
        { ...step, program: { name: "sort", files, options: spec }, cut: query.route ? "anywhere" : "into-parts" },
      ];
    },
  };
  return options.check ? asOrderCheck(job, options) : job;
}
