// The fields that a parsed record has as a row of a table.
import { RECORD_FIELD } from "./spec.ts";

export function hasMembers(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function addPaths(paths: string[], object: object, prefix: string): string[] {
  for (const [key, value] of Object.entries(object)) {
    if (hasMembers(value) && Object.keys(value).length > 0) addPaths(paths, value, `${prefix}${key}.`);
    else paths.push(prefix + key);
  }
  return paths;
}

/** A nested field has its dotted path. An array stays one field, and so does a record that is no object. */
export function fieldsOf(record: unknown): string[] {
  return hasMembers(record) ? addPaths([], record, "") : [RECORD_FIELD];
}
