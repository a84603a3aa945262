// Plans --since and --until: which fields have a record's time.
import { UsageError } from "../core/errors.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import { FORMATS } from "../formats/registry.ts";
import type { ReadSpec } from "../formats/spec.ts";
import type { TimeWindow } from "./spec.ts";

/** The first of these that the input has counts. */
export const TIME_FIELDS = ["time", "timestamp", "ts", "@timestamp"];

/** Whether the name stands in the text as a column's or a key's does. */
function isNamedIn(text: string, name: string, isTable: boolean): boolean {
  const pattern = isTable
    ? String.raw`(^#?|[,;|\t])[ "]*${name}[ "]*([,;|\t]|$)`
    : String.raw`"${name}"\s*:|(^|\s)${name}=`;
  return new RegExp(pattern, isTable ? "im" : "m").test(text);
}

/** `top` is the text at the top of the input. */
export function timeFieldsOf({ format, regex }: ReadSpec, top: string): Pick<TimeWindow, "name" | "fields"> {
  const { isTable = false, hasOpenFields } = FORMATS[format];
  const groups = regex === undefined ? undefined : groupNames(compileRegex("--regex", regex));
  const has = (field: string) =>
    groups ? groups.includes(field) : isTable || hasOpenFields ? !top.trim() || isNamedIn(top, field, isTable) : true;
  const name = format === "lines" || format === "words" || format === "kv" ? undefined : TIME_FIELDS.find(has);
  if (name === undefined) {
    throw new UsageError(
      `--since and --until need one of the fields ${TIME_FIELDS.join(", ")}, and the input has none\n` +
        "Name your own with --where 'when>=2024-03-01 10:00', or make one with --extract or --let.",
    );
  }
  // Where each record names its fields, another service or file may use another of the names.
  return { name, fields: hasOpenFields ? TIME_FIELDS : [name] };
}
