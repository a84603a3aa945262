import { UsageError } from "../../core/errors.ts";
import { commaList, count, type Parsed, repeated } from "../../core/options.ts";
import type { PlannedJob, Planning, Step } from "../../engine/task/step.ts";
import { formatByName } from "../../formats/detect.ts";
import { QUERY_OPTIONS } from "../../query/options.ts";
import { planQuery, type QueryPlanning } from "../../query/plan.ts";
import { partFields } from "../../query/spaced-lists.ts";
import type { Query } from "../../query/spec.ts";
import { planRecords } from "../records-plan.ts";

const { route: _route, ...UNROUTED_OPTIONS } = QUERY_OPTIONS;

export const FILTER_OPTIONS = {
  fields: repeated("Write these fields as rows, in place of whole records", commaList),
  limit: count("Stop after N records", 1),
  ...UNROUTED_OPTIONS,
};

type FilterSettings = Parsed<typeof FILTER_OPTIONS>;

export interface FilterSpec {
  query: Query;
  /** With none, records are written as they were read. */
  fields: string[];
}

async function planFilter(options: FilterSettings, given: Planning): Promise<Step> {
  const { limit } = options;
  if (given.reducers) throw new UsageError("filter writes one part, in input order, so leave out --reducers");
  if (limit !== undefined && given.isRemote)
    throw new UsageError("--limit reads only the top of the input, so it does not go with --spark\nLeave out either.");
  const planning: QueryPlanning = {
    ...given,
    reducers: 1,
    head: (how) => given.head({ ...how, isStreamed: true }),
    wantsEarlyRows: limit !== undefined || given.inputs.some(({ access }) => access === "pipe"),
  };
  const named = await partFields(options.fields ?? [], options, planning);
  const { query, files, step, fields } =
    named.length > 0
      ? { ...(await planQuery(options, named, planning, formatByName(planning.firstName) ?? "lines")), fields: named }
      : await planRecords(options, { named, stopsEarly: limit !== undefined }, planning);
  const { requiredFields = [], expectedFields = [] } = step;
  return {
    ...step,
    ...(named.length > 0 && { columns: named }),
    // A field that the first records lack may well be in the later ones.
    ...(limit !== undefined && { limit, requiredFields: [], expectedFields: [...requiredFields, ...expectedFields] }),
    program: { name: "filter", files, options: { query, fields } satisfies FilterSpec },
    reducers: 0,
    cut: "never",
  };
}

/** `onTerminal` makes a table the default for rows. */
export function filterJob(options: FilterSettings, onTerminal = false): PlannedJob {
  return {
    name: "filter",
    defaultOutputFormat: !options.fields?.length ? "text" : onTerminal ? "table" : "tsv",
    protectedFiles: options.lookup ? [options.lookup] : [],
    plan: async (planning) => [await planFilter(options, planning)],
  };
}
