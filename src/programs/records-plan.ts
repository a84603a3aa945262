// What the plans of commands that write records as they were read have in common.
import { UsageError } from "../core/errors.ts";
import type { Planning } from "../engine/task/step.ts";
import { formatByName } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { type InputFormats, withSettings } from "../formats/spec.ts";
import type { QuerySettings } from "../query/options.ts";
import { planQuery, type QueryPlanning } from "../query/plan.ts";
import type { RecordUse } from "./field-names/record-table.ts";

function areTables([{ spec }]: InputFormats): boolean {
  return FORMATS[spec.format].isTable === true;
}

function forWholeRecords(formats: InputFormats, { outputFormat, isToFile }: Planning): InputFormats {
  if (formats.some((other) => areTables([other]) !== areTables(formats))) {
    throw new UsageError(
      "some inputs are tables and some are not, so their records can't go under one header\nRead them apart, or use filter --fields.",
    );
  }
  if (areTables(formats) && outputFormat !== "text" && !isToFile)
    throw new UsageError(
      `rows of ${formats[0].spec.format} are written as they were read, so leave out --output-format`,
    );
  return withSettings(formats, { keepsBlank: true });
}

/** The `fields` to write for each record are none if it is written as one cell. */
export async function planRecords(options: QuerySettings, use: RecordUse, given: QueryPlanning) {
  const table =
    given.isToFile && given.outputFormat !== "text"
      ? await (await import("./field-names/record-table.ts")).planRecordTable(options, use, given)
      : undefined;
  if (typeof table === "object") {
    const { columns, fields, adaptFormats } = table;
    const planned = await planQuery(
      table.options,
      [...new Set([...use.named, ...fields])],
      { ...given, adaptFormats },
      "lines",
    );
    // A found field is no mistake of the user's, even if no record that is read has a value for it.
    const requiredFields = planned.step.requiredFields!.filter((field) => use.named.includes(field));
    const step = { ...planned.step, requiredFields, columns, writesText: false, light: false };
    return { ...planned, fields, step };
  }
  const byName = formatByName(given.firstName);
  const unnamed = table ?? (byName && FORMATS[byName].isTable ? byName : "lines");
  const planning: QueryPlanning = { ...given, adaptFormats: (formats) => forWholeRecords(formats, given) };
  const planned = await planQuery(options, use.named, planning, unnamed);
  const keepsHeader = areTables(planned.step.formats) && given.outputFormat === "text";
  const step = { ...planned.step, keepsHeader, columns: ["record"], writesText: table !== undefined, light: false };
  return { ...planned, fields: [], step };
}
