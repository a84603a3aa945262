// Reads access logs: cuts each line by its templates, and then the request and the URL into their parts.
import { kernel } from "../../kernels/kernel.ts";
import { type Derivation, type Layout, layoutScanner } from "../layout.ts";
import type { Rows } from "../rows.ts";
import type { Scanner, Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { COMBINED_FIELDS, combinedTemplates } from "./combined.ts";
import { parseLogFormat, templatesOf } from "./log-format.ts";
import { USUAL_NAMES } from "./variables.ts";

export const REQUEST_PARTS: Derivation = {
  from: "request",
  fields: ["method", "url", "protocol"],
  fill: (count, requests, methods, urls, protocols) => kernel.splitRequests(count, requests, methods, urls, protocols),
};

const URL_PARTS: Derivation = {
  from: "url",
  fields: ["path", "query"],
  fill: (count, urls, paths, queries) => kernel.splitUrls(count, urls, paths, queries),
};

const COMBINED: Layout = {
  title: "the access log",
  misfit: "not a line of a common or combined access log (see --log-format)",
  fields: COMBINED_FIELDS,
  templates: (cut) => combinedTemplates(cut.has("user")),
  derivations: [REQUEST_PARTS, URL_PARTS],
};

function layoutOf(logFormat: string): Layout {
  const format = parseLogFormat(logFormat);
  const fields = format.variables.map(({ name }) => name).filter((name) => name !== "_");
  const aliases: Record<string, string> = {};
  for (const [variable, usual] of USUAL_NAMES)
    if (fields.includes(variable) && !fields.includes(usual)) aliases[usual] ??= variable;
  return { ...COMBINED, misfit: "does not fit --log-format", fields, aliases, templates: () => templatesOf(format) };
}

export function accessScanner(rows: Rows, wanted: Wanted, { logFormat }: ReadSpec): Scanner {
  return layoutScanner(logFormat === undefined ? COMBINED : layoutOf(logFormat))(rows, wanted);
}
