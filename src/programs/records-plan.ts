// What the plans of commands that write records as they were read have in common.
import { UsageError } from "../core/errors.ts";
import type { Planning } from "../engine/task/step.ts";
import { formatByName } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { forAllInputs } from "../formats/spec.ts";
import type { QuerySettings } from "../query/options.ts";
import { planQuery } from "../query/plan.ts";

export async function planRecords(options: QuerySettings, fields: string[], planning: Planning) {
  const byName = formatByName(planning.firstName);
  const planned = await planQuery(options, fields, planning, byName && FORMATS[byName].isTable ? byName : "lines");
  const [{ spec }] = planned.step.formats;
  const { isTable } = FORMATS[spec.format];
  if (isTable && planning.outputFormat !== "text")
    throw new UsageError(`rows of ${spec.format} are written as they were read, so leave out --output-format`);
  const formats = forAllInputs({ ...spec, keepsBlank: true });
  return { ...planned, step: { ...planned.step, formats, keepsHeader: isTable, columns: ["record"], light: false } };
}
