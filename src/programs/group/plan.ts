import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { formatByName } from "../../formats/detect.ts";
import type { Aggregate } from "../../query/aggregates.ts";
import { fieldsOf, regexesOf, runsJavaScript } from "../../query/condition.ts";
import { parseAggregates } from "../../query/parse-aggregates.ts";
import { planQuery, type QueryPlan } from "../../query/plan.ts";
import type { Query } from "../../query/spec.ts";
import type { GroupKey } from "./keys.ts";
import type { GroupSettings } from "./options.ts";
import { planShaping } from "./plan-shaping.ts";
import { resultShape } from "./result-shape.ts";
import { withListsParted } from "./spaced-lists.ts";

export interface GroupSpec {
  query: Query;
  by: GroupKey[];
  aggregates: Aggregate[];
}

/** Plans the step that groups. `queryFor` gets the fields that it uses. */
export async function planGrouping(options: GroupSettings, queryFor: (fields: string[]) => Promise<QueryPlan>) {
  const { by = [], agg } = options;
  const aggregates = agg?.length ? agg : parseAggregates("count", "--agg");
  const conditions = aggregates.flatMap(({ condition }) => condition ?? []);
  const fields = [...[...by, ...aggregates].flatMap(({ field }) => field ?? []), ...conditions.flatMap(fieldsOf)];
  const shaped = await planShaping(options, by, aggregates);
  const planned = await queryFor(fields);
  const spec: GroupSpec = { query: planned.query, by, aggregates };
  const step: Step = {
    ...planned.step,
    program: { name: "group", files: planned.files, options: spec },
    cut: by.length > 0 ? "anywhere" : "never",
    columns: [...by.map(({ field }) => field), ...aggregates.map(({ name }) => name)],
    regexes: [...planned.step.regexes!, ...conditions.flatMap(regexesOf)],
    light: planned.step.light && !conditions.some(runsJavaScript),
  };
  const withShaping = (first: Step) => {
    const steps = shaped(first);
    return steps.with(-1, { ...steps.at(-1)!, shape: resultShape(options, by, aggregates) });
  };
  return { step, spec, withShaping };
}

/** `onTerminal` makes a table the default. */
export function groupJob(given: GroupSettings, onTerminal = false): PlannedJob {
  return {
    name: "group",
    defaultOutputFormat: onTerminal ? "table" : "tsv",
    needsHeader: given.pivot !== undefined,
    protectedFiles: given.lookup ? [given.lookup] : [],
    async plan(planning) {
      const options = await withListsParted(given, planning);
      const { step, withShaping } = await planGrouping(options, (fields) =>
        planQuery(options, fields, planning, formatByName(planning.firstName) ?? "lines"),
      );
      return withShaping(step);
    },
  };
}
