// What the plans of commands that write records as they were read have in common.
import { UsageError } from "../core/errors.ts";
import type { Planning } from "../engine/task/step.ts";
import { formatByName } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { withSettings } from "../formats/spec.ts";
import type { QuerySettings } from "../query/options.ts";
import { planQuery } from "../query/plan.ts";

export async function planRecords(options: QuerySettings, fields: string[], planning: Planning) {
  const byName = formatByName(planning.firstName);
  const planned = await planQuery(options, fields, planning, byName && FORMATS[byName].isTable ? byName : "lines");
  const [{ spec }] = planned.step.formats;
  const { isTable } = FORMATS[spec.format];
  if (planned.step.formats.some((other) => FORMATS[other.spec.format].isTable !== isTable)) {
    throw new UsageError(
      "some inputs are tables and some are not, so their records can't go under one header\nRead them apart, or use filter --fields.",
    );
  }
  if (isTable && planning.outputFormat !== "text")
    throw new UsageError(`rows of ${spec.format} are written as they were read, so leave out --output-format`);
  const formats = withSettings(planned.step.formats, { keepsBlank: true });
  return { ...planned, step: { ...planned.step, formats, keepsHeader: isTable, columns: ["record"], light: false } };
}
