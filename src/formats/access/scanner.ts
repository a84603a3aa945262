// Reads access logs: cuts each line by its templates, and then the request and the URL into their parts.
import { copyColumn } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { type Rows, UNWANTED } from "../rows.ts";
import { checkedFields, type Scanner, type Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { compileTemplates } from "../template.ts";
import { COMBINED_FIELDS, combinedTemplates } from "./combined.ts";
import { parseLogFormat, templatesOf } from "./log-format.ts";
import { USUAL_NAMES } from "./variables.ts";

const FROM_REQUEST = ["method", "url", "protocol"];
const FROM_URL = ["path", "query"];

export function accessScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const format = spec.logFormat === undefined ? undefined : parseLogFormat(spec.logFormat);
  const names = format?.variables.map(({ name }) => name) ?? COMBINED_FIELDS;
  /** For each field that is cut from the line, its name in the templates. */
  const variableOf = new Map(names.filter((name) => name !== "_").map((name) => [name, name]));
  for (const [variable, usual] of USUAL_NAMES)
    if (variableOf.has(variable) && !variableOf.has(usual)) variableOf.set(usual, variable);
  const known = [...variableOf.keys()].flatMap((name) =>
    name === "request" ? [name, "method", "url", ...FROM_URL, "protocol"] : name === "url" ? [name, ...FROM_URL] : name,
  );
  const fields = checkedFields(wanted, [...new Set(known)], "the access log");

  const cutColumns = new Map<string, Column>();
  const derivedColumns = new Map<string, Column>();
  const columnOf = (field: string, own?: Column): Column => {
    const made = variableOf.has(field) ? cutColumns : derivedColumns;
    const name = variableOf.get(field) ?? field;
    if (!made.has(name)) made.set(name, own ?? allocateColumn());
    return made.get(name)!;
  };
  const isDerived = (name: string) => derivedColumns.has(name);
  const derived = (name: string) => derivedColumns.get(name) ?? UNWANTED;
  const columns = fields.map((field) => rows.field(field));
  // A variable and its usual name are one value, which the kernel stores once.
  const copies = fields
    .map((field, index) => [columns[index], columnOf(field, columns[index])])
    .filter(([copy, original]) => copy !== original);
  const urls = FROM_URL.some(isDerived) && columnOf("url");
  const requests = FROM_REQUEST.some(isDerived) && columnOf("request");
  const [methods, requestUrls, protocols, paths, queries] = [...FROM_REQUEST, ...FROM_URL].map(derived);
  const cutter = compileTemplates(format ? templatesOf(format) : combinedTemplates(cutColumns.has("user")), cutColumns);
  return {
    fields,
    columns,
    scan(count) {
      cutter.scan(count);
      if (requests) kernel.splitRequests(count, requests, methods, requestUrls, protocols);
      if (urls) kernel.splitUrls(count, urls, paths, queries);
      for (const [copy, original] of copies) copyColumn(copy, original, count);
    },
    reason: (_verdict, row) =>
      format
        ? `does not fit --log-format: ${cutter.explain(row)}`
        : `not a line of a common or combined access log (see --log-format): ${cutter.explain(row)}`,
  };
}
