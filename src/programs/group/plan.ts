import { UsageError } from "../../core/errors.ts";
import { commaList, count, type Parsed, repeated } from "../../core/options.ts";
import { parseDuration } from "../../core/units.ts";
import { suggestion } from "../../core/wording.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { formatByName } from "../../formats/detect.ts";
import { forAllInputs } from "../../formats/spec.ts";
import {
  type Condition,
  parseCondition,
  planRefining,
  QUERY_OPTIONS,
  type RefineSpec,
  usesRegex,
} from "../../query/spec.ts";
import { withTop } from "../reorder-step.ts";

export const GROUP_OPTIONS = {
  by: repeated("Fields, with commas; field:5m, field:1h or field:1d buckets a time", (list, flag) =>
    commaList(list, flag).map(parseBy),
  ),
  agg: repeated(
    "count, count:CONDITION, or sum min max mean pNN distinct first last with :field [count]",
    splitAggregates,
  ),
  top: count("Only so many rows, those with the largest first aggregate", 1),
  ...QUERY_OPTIONS,
};

const OF_FIELD = ["sum", "min", "max", "mean", "distinct", "first", "last"] as const;

export type Aggregate =
  | { kind: "count"; condition?: Condition }
  | { kind: (typeof OF_FIELD)[number]; field: string }
  | { kind: "percentile"; field: string; percent: number };

export interface GroupSpec {
  refine: RefineSpec;
  by: { field: string; bucketMs?: number }[];
  aggregates: Aggregate[];
}

function parseBy(text: string): GroupSpec["by"][number] {
  const [, field, bucket] = /^(.+):(\d+[smhdw])$/.exec(text) ?? [];
  return field ? { field, bucketMs: parseDuration("--by", bucket) } : { field: text };
}

/** A condition may hold commas, so after one only a comma before a plain aggregate parts the list. */
function splitAggregates(text: string): string[] {
  const start = new RegExp(String.raw`,\s*(?=count(?:[:,]|$)|(?:${OF_FIELD.join("|")}|p[\d.]+):)`);
  return text.split(start).flatMap((piece) => (piece.startsWith("count:") ? piece : commaList(piece, "--agg")));
}

function parseAggregate(text: string): Aggregate {
  const [, kind, field] = /^([^:]*)(?::(.+))?$/s.exec(text) ?? [text, text];
  if (kind === "count")
    return { kind, condition: field === undefined ? undefined : parseCondition("--agg count:", field) };
  const percent = /^p\d+(\.\d{1,4})?$/.test(kind) ? Number(kind.slice(1)) : NaN;
  const known = OF_FIELD.find((name) => name === kind);
  if (!known && !(percent <= 100)) {
    const hint =
      { avg: " Did you mean mean?", median: " Did you mean p50?" }[kind] ?? suggestion(kind, ["count", ...OF_FIELD]);
    throw new UsageError(
      `there is no aggregate "${kind}".${hint}\nAggregates: count, ${OF_FIELD.join(", ")}, p0 to p100`,
    );
  }
  if (!field) throw new UsageError(`--agg ${kind} needs a field, as in ${kind}:bytes`);
  return known ? { kind: known, field } : { kind: "percentile", field, percent };
}

/** `onTerminal` makes a table the default. */
export function groupJob(options: Parsed<typeof GROUP_OPTIONS>, onTerminal = false): PlannedJob {
  const { by = [], agg: texts = ["count"] } = options;
  const aggregates = texts.map(parseAggregate);
  const valueFields = [...by, ...aggregates].flatMap((item) => ("field" in item ? item.field : []));
  const conditions = aggregates.flatMap((item) => ("condition" in item ? (item.condition ?? []) : []));
  const testedFields = conditions.map(({ field }) => field);
  return {
    name: "group",
    defaultOutputFormat: onTerminal ? "table" : "tsv",
    protectedFiles: options.lookup ? [options.lookup] : [],
    async plan(planning) {
      const unnamedFormat = formatByName(planning.firstName) ?? "lines";
      const { spec, files, read, reducers, watched, light } = await planRefining(
        options,
        [...valueFields, ...testedFields],
        planning,
        unnamedFormat,
      );
      const step: Step = {
        program: { name: "group", files, options: { refine: spec, by, aggregates } satisfies GroupSpec },
        formats: forAllInputs(read),
        reducers,
        cut: by.length > 0 ? "anywhere" : "never",
        columns: [...by.map(({ field }) => field), ...texts],
        ...watched,
        light: light && !conditions.some(usesRegex),
      };
      const numeric = [...by.map(() => false), ...aggregates.map(({ kind }) => kind !== "first" && kind !== "last")];
      return withTop(step, options.top, numeric, by.length, spec.route !== undefined);
    },
  };
}
