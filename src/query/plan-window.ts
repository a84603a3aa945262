// Plans --since and --until: which fields have a record's time.
import { UsageError } from "../core/errors.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import type { Planning } from "../engine/task/step.ts";
import { FORMATS } from "../formats/registry.ts";
import { type ReadSpec, TIME_FIELDS } from "../formats/spec.ts";
import type { ChosenFormats } from "./plan-formats.ts";
import type { TimeWindow } from "./spec.ts";

/** Whether the name stands in the text as a column's or a key's does. */
function isNamedIn(text: string, name: string, isTable: boolean): boolean {
  const pattern = isTable
    ? String.raw`(^#?|[,;|\t])[ "]*${name}[ "]*([,;|\t]|$)`
    : String.raw`"${name}"\s*:|(^|\s)${name}=`;
  return new RegExp(pattern, isTable ? "im" : "m").test(text);
}

/** `top` is the text at the top of the input. */
function timeFieldOf({ format, regex }: ReadSpec, top: string): string | undefined {
  const { isTable = false, isLog, isUnstructured } = FORMATS[format];
  if (isUnstructured) return undefined;
  const groups = regex === undefined ? undefined : groupNames(compileRegex("--regex", regex));
  return TIME_FIELDS.find((field) =>
    groups ? groups.includes(field) : isLog || !top.trim() || isNamedIn(top, field, isTable),
  );
}

export async function timeFieldsOf(
  kinds: ChosenFormats["kinds"],
  planning: Planning,
): Promise<Pick<TimeWindow, "name" | "fields">> {
  const found = new Set<string | undefined>();
  for (const { spec, input } of kinds) found.add(timeFieldOf(spec, (await planning.head({ input })).text));
  const names = TIME_FIELDS.filter((field) => found.has(field));
  if (names.length === 0) {
    throw new UsageError(
      `--since and --until need one of the fields ${TIME_FIELDS.join(", ")}, and the input has none\n` +
        "Name your own with --where 'when>=2024-03-01 10:00', or make one with --extract or --let.",
    );
  }
  // Where each record names its fields, another service or file may use another of the names.
  const mayVary = kinds.some(({ spec: { format } }) => FORMATS[format].hasOpenFields && !FORMATS[format].isLog);
  return { name: names[0], fields: mayVary ? TIME_FIELDS : names };
}
