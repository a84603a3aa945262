// What the plans of commands that write records as they were read have in common.
import { UsageError } from "../core/errors.ts";
import type { Planning } from "../engine/task/step.ts";
import { formatByName } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { type InputFormats, withSettings } from "../formats/spec.ts";
import type { QuerySettings } from "../query/options.ts";
import { planQuery, type QueryPlanning } from "../query/plan.ts";

function areTables([{ spec }]: InputFormats): boolean {
  return FORMATS[spec.format].isTable === true;
}

function forWholeRecords(formats: InputFormats, { outputFormat }: Planning): InputFormats {
  if (formats.some((other) => areTables([other]) !== areTables(formats))) {
    throw new UsageError(
      "some inputs are tables and some are not, so their records can't go under one header\nRead them apart, or use filter --fields.",
    );
  }
  if (areTables(formats) && outputFormat !== "text")
    throw new UsageError(
      `rows of ${formats[0].spec.format} are written as they were read, so leave out --output-format`,
    );
  return withSettings(formats, { keepsBlank: true });
}

export async function planRecords(options: QuerySettings, fields: string[], given: QueryPlanning) {
  const byName = formatByName(given.firstName);
  const planning: QueryPlanning = { ...given, adaptFormats: (formats) => forWholeRecords(formats, given) };
  const planned = await planQuery(options, fields, planning, byName && FORMATS[byName].isTable ? byName : "lines");
  const keepsHeader = areTables(planned.step.formats);
  return { ...planned, step: { ...planned.step, keepsHeader, columns: ["record"], light: false } };
}
