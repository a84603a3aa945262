import { commaList, flag, type Parsed, repeated } from "../../core/options.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { QUERY_OPTIONS } from "../../query/options.ts";
import { partFields } from "../../query/spaced-lists.ts";
import type { Query } from "../../query/spec.ts";
import { arrangeStep, withPlaces } from "../arrange/plan.ts";
import { planRecords } from "../records-plan.ts";

export const DEDUPE_OPTIONS = {
  by: repeated("Keep the first record for each value of these fields", commaList),
  count: flag("Add a tab and the number of occurrences to each record", "c"),
  keepOrder: flag("Write in input order"),
  ...QUERY_OPTIONS,
};

export interface DedupeSpec {
  query: Query;
  by: string[];
  /** With none, records are written as they were read. */
  fields: string[];
  count: boolean;
  keepOrder: boolean;
  /** Several rows may come from one record. */
  unnests: boolean;
}

export function dedupeJob(options: Parsed<typeof DEDUPE_OPTIONS>): PlannedJob {
  const { count = false, keepOrder = false } = options;
  const unnests = options.unnest !== undefined;
  return {
    name: "dedupe",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const by = await partFields(options.by ?? [], options, planning);
      const { query, files, fields, ...planned } = await planRecords(options, { named: by, addsCell: count }, planning);
      const { columns: names, writesText } = planned.step;
      const step: Step = {
        ...planned.step,
        program: {
          name: "dedupe",
          files,
          options: { query, by, fields, count, keepOrder, unnests } satisfies DedupeSpec,
        },
        cut: "anywhere",
        columns: count ? [...names, "count"] : names,
      };
      if (!keepOrder) return [step];
      const columns = withPlaces([
        { name: "position", type: "text" },
        ...names.map((name) => ({ name, type: "text" }) as const),
        ...(count ? [{ name: "count", type: "number" } as const] : []),
      ]);
      const order = [{ name: "position", by: "text" as const, descending: false }];
      const arranged = arrangeStep({ columns, order, shown: columns.slice(1) }, step.reducers);
      return [
        { ...step, writesText: false },
        { ...arranged, writesText },
      ];
    },
  };
}
