// Plans --lookup: each worker holds the table, or it is joined through the shuffle. The result is the same.
import { explained, InputError, LimitError, UsageError } from "../../core/errors.ts";
import { statOf } from "../../core/file-names.ts";
import { leadsToHdfsFolder } from "../../core/paths.ts";
import { formatSize, MIB } from "../../core/units.ts";
import type { Ahead } from "../../engine/task/ahead.ts";
import { isCommonField } from "../../formats/spec.ts";
import type { Input } from "../../input/input.ts";
import { describeFile, STDIN_NAMES } from "../../input/list.ts";
import type { QuerySettings } from "../options.ts";
import type { QueryPlan, QueryPlanning } from "../plan.ts";
import type { Lookup } from "../spec.ts";
import { estimateOf, isBetterHeld } from "./choose.ts";
import { planJoin } from "./plan-join.ts";
import type { Survey, SurveySpec } from "./survey.ts";
import { heldBytesFor, type TableFile } from "./table.ts";

/** So much of a table shows about how large all of it is. */
const SAMPLE_BYTES = 4 * MIB;

export interface PlannedLookup {
  operator: Lookup;
  /** Takes the plan of the query that has the operator, and returns it ready to run. */
  finish(plan: QueryPlan): Promise<QueryPlan>;
}

type LookupSettings = QuerySettings & Required<Pick<QuerySettings, "lookup" | "on">>;

/** The table is read several times, so a pipe is copied first. */
async function tableInput(name: string, planning: QueryPlanning, ahead: Ahead | undefined): Promise<Input> {
  const isInHdfs = ahead && leadsToHdfsFolder(name);
  const file = isInHdfs ? (await import("../../input/hdfs.ts")).pathInHdfs(name) : name;
  const input = explained(InputError, `can't read ${name}`, () => {
    const stats = statOf(file);
    if (stats.isDirectory())
      throw new UsageError(`--lookup takes one file, and ${name} is a folder; a job writes one file with --to`);
    return describeFile(file, planning.encoding, stats);
  });
  if (input.access !== "pipe") return { ...input, index: 0 };
  if (!ahead) throw new UsageError(`with --spark, --lookup needs a file to ship, and ${name} is none`);
  if (STDIN_NAMES.includes(name) && planning.inputs.some(({ path }) => path === "-"))
    throw new UsageError("stdin can't be both the input and the table of --lookup");
  return { ...(await ahead.rereadable({ ...input, index: -1 })), index: 0 };
}

function planHeld({ table, size, fields, notices }: Survey, on: string, { path }: Input): PlannedLookup {
  return {
    operator: { kind: "lookup", on, table, fields, notices, rows: size },
    finish: async ({ query, step }) => ({
      query,
      files: { lookup: path },
      step: { ...step, heldBytes: heldBytesFor(size) },
    }),
  };
}

/** The table supplies those of the `named` fields that it has. */
export async function planTable(
  options: LookupSettings,
  named: string[],
  planning: QueryPlanning,
): Promise<PlannedLookup> {
  const { lookup: name, on, lookupColumns: columns, decimal, asIs } = options;
  const twice = columns?.find((column, index) => columns.indexOf(column) < index);
  if (twice) throw new UsageError(`--lookup-columns has ${twice} twice`);
  const ahead = await planning.ahead?.();
  const input = await tableInput(name, planning, ahead);
  const candidates = [...new Set(named)].filter((field) => field !== on.field && !isCommonField(field));
  const file: TableFile = { name, key: on.key, columns, candidates, encoding: input.encoding, decimal, asIs };
  const surveyOf = (mostBytes: number) => {
    const spec: SurveySpec = { file, mostBytes };
    return planning.describe({ name: "lookup", options: spec, files: { lookup: input.path } }) as Promise<Survey>;
  };

  const shouldHold = (survey: Survey) =>
    !ahead || planning.wantsEarlyRows || planning.isCached || isBetterHeld(estimateOf(survey, input), planning);
  let survey = await surveyOf(SAMPLE_BYTES);
  if (!survey.isWhole && shouldHold(survey)) survey = await surveyOf(Infinity);
  const { size } = estimateOf(survey, input);
  if (survey.isWhole && planning.workersHolding(heldBytesFor(size)) > 0 && shouldHold(survey))
    return planHeld(survey, on.field, input);
  if (ahead)
    return planJoin({ table: survey.table, input, size, on: on.field, workers: planning.workersHolding(0) }, ahead);
  throw new LimitError(
    `the lookup table ${name} takes ${formatSize(heldBytesFor(survey.size))} in memory, which is more than a task on Spark has for it\n` +
      "Raise --memory, or run the job on one machine, where a table may have any size.",
  );
}
