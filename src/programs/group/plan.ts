import { commaList, count, type Parsed, repeated } from "../../core/options.ts";
import { parseDuration } from "../../core/units.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { formatByName } from "../../formats/detect.ts";
import { type Aggregate, AGGREGATES } from "../../query/aggregates.ts";
import { fieldsOf, runsJavaScript } from "../../query/condition.ts";
import { QUERY_OPTIONS } from "../../query/options.ts";
import { AGGREGATES_HELP, parseAggregates } from "../../query/parse-aggregates.ts";
import { planQuery } from "../../query/plan.ts";
import type { Query } from "../../query/spec.ts";
import { withTop } from "../arrange/plan.ts";

export interface GroupKey {
  field: string;
  bucketMs?: number;
}

export interface GroupSpec {
  query: Query;
  by: GroupKey[];
  aggregates: Aggregate[];
}

function parseKeys(list: string, option: string): GroupKey[] {
  return commaList(list, option).map((text) => {
    const [, field, bucket] = /^(.+):(\d+[smhdw])$/.exec(text) ?? [];
    return field ? { field, bucketMs: parseDuration(option, bucket) } : { field: text };
  });
}

export const GROUP_OPTIONS = {
  by: repeated("Fields, with commas; field:5m, field:1h or field:1d buckets a time", parseKeys),
  agg: repeated(AGGREGATES_HELP, parseAggregates),
  top: count("Only so many rows, those with the largest first aggregate", 1),
  ...QUERY_OPTIONS,
};

/** `onTerminal` makes a table the default. */
export function groupJob(options: Parsed<typeof GROUP_OPTIONS>, onTerminal = false): PlannedJob {
  const { by = [], agg: aggregates = parseAggregates("count", "--agg") } = options;
  const conditions = aggregates.flatMap(({ condition }) => condition ?? []);
  const fields = [...[...by, ...aggregates].flatMap(({ field }) => field ?? []), ...conditions.flatMap(fieldsOf)];
  return {
    name: "group",
    defaultOutputFormat: onTerminal ? "table" : "tsv",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const planned = await planQuery(options, fields, planning, formatByName(planning.firstName) ?? "lines");
      const { query, files } = planned;
      const step: Step = {
        ...planned.step,
        program: { name: "group", files, options: { query, by, aggregates } satisfies GroupSpec },
        cut: by.length > 0 ? "anywhere" : "never",
        columns: [...by.map(({ field }) => field), ...aggregates.map(({ name }) => name)],
        light: planned.step.light && !conditions.some(runsJavaScript),
      };
      const numeric = [...by.map(() => false), ...aggregates.map(({ kind }) => !AGGREGATES[kind].isText)];
      return withTop(step, options.top, numeric, by.length, query.route !== undefined);
    },
  };
}
