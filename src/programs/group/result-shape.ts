// Describes the result of `group` for tables, charts and typed files.
import { DAY_MS } from "../../formats/time-zone.ts";
import type { KeyShape, ResultShape, ValueShape } from "../../output/shape.ts";
import { type Aggregate, AGGREGATES } from "../../query/aggregates.ts";
import type { GroupKey } from "./keys.ts";
import type { GroupSettings } from "./options.ts";

const LONGEST_MONTH_MS = 31 * DAY_MS;

function keyShape({ buckets }: GroupKey): KeyShape {
  if (buckets?.kind === "time") return { kind: "time", bucketMs: buckets.ms };
  if (buckets?.kind === "months") return { kind: "time", bucketMs: buckets.months * LONGEST_MONTH_MS };
  return { kind: buckets ? "number" : "text" };
}

export function resultShape(options: GroupSettings, by: GroupKey[], aggregates: Aggregate[]): ResultShape {
  const { pivot, calc = [], having, order, top, tz } = options;
  const hasAllRows = having === undefined && top === undefined;
  const pivoted = by.find(({ field, text }) => pivot === field || pivot === text);
  const valueShape = ({ kind }: Aggregate): ValueShape => {
    const { isText, isDouble, isZeroOfNothing } = AGGREGATES[kind];
    return { kind: isText ? "any" : isDouble ? "double" : "exact", isZeroIfAbsent: isZeroOfNothing && hasAllRows };
  };
  return {
    keys: by.filter((key) => key !== pivoted).map(keyShape),
    values: [...aggregates.map(valueShape), ...calc.map((): ValueShape => ({ kind: "any" }))],
    pivot: pivoted && { ...keyShape(pivoted), name: pivoted.field, valueName: aggregates[0].name },
    isOrdered: order !== undefined || top !== undefined,
    tz,
  };
}
