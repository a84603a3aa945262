// Formats that are a template of values and fixed text: access logs, and key-value lines.
import { UsageError } from "../core/errors.ts";
import { cellStart, cellText, copyColumn } from "../kernels/columns.ts";
import {
  type Column,
  DASH_IS_MISSING,
  DIGITS_ONLY,
  MAY_END,
  OPENING,
  Placeholder as PlaceholderStruct,
  QUOTED,
} from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateColumn } from "../kernels/memory.ts";
import { allocateStructs } from "../kernels/structs.ts";
import { DROP, judge, RECORDS, type Rows, UNWANTED } from "./rows.ts";
import { checkedFields, clearColumns, type Head, type Header, type Scanner, type Wanted } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

const TAB = 0x09;
const SPACE = 0x20;

/** A value, and the fixed text that ends it. */
interface Placeholder {
  name: string;
  text: string;
  flags: number;
}

/** The combined format. The common one is the same line, ending after the bytes. */
const COMBINED = '$ip $_ $user [$time] "$request" $status $bytes $_"$referer" "$agent"';

/** The usual field for each of nginx's variables. */
const USUAL_NAMES = new Map([
  ["remote_addr", "ip"],
  ["remote_user", "user"],
  ["time_local", "time"],
  ["time_iso8601", "time"],
  ["msec", "time"],
  ["request_method", "method"],
  ["request_uri", "url"],
  ["uri", "path"],
  ["args", "query"],
  ["query_string", "query"],
  ["server_protocol", "protocol"],
  ["body_bytes_sent", "bytes"],
  ["bytes_sent", "bytes"],
  ["http_referer", "referer"],
  ["http_user_agent", "agent"],
]);
const NUMERIC_NAME = /(^|_)(bytes|length|time|status|ratio)(_|$)/;
const FROM_REQUEST = ["method", "url", "protocol"];
const FROM_URL = ["path", "query"];

function parseTemplate(template: string): Placeholder[] {
  const [opening, ...rest] = template.split(/\$(\{\w+\}|\w+)/);
  if (rest.length === 0)
    throw new UsageError("--log-format has no $variable; put it in single quotes, so that the shell leaves them");
  const placeholders: Placeholder[] = opening ? [{ name: "_", text: opening, flags: OPENING }] : [];
  let mayEnd = false;
  for (let index = 0; index < rest.length; index += 2) {
    const name = rest[index].replace(/[{}]/g, "");
    const text = rest[index + 1];
    const isLast = index + 2 === rest.length;
    if (!text && !isLast)
      throw new UsageError(`--log-format has nothing after $${name}, so there is no telling where it ends`);
    const usual = USUAL_NAMES.get(name) ?? name;
    mayEnd ||= usual === "bytes" || !text;
    const flags =
      (text.startsWith('"') ? QUOTED : 0) |
      (usual === "status" || usual === "bytes" ? DIGITS_ONLY : 0) |
      (NUMERIC_NAME.test(name) ? DASH_IS_MISSING : 0) |
      (mayEnd ? MAY_END : 0);
    placeholders.push({ name, text, flags });
  }
  return placeholders;
}

/** Returns the function that scans a batch. It stops at the last placeholder that is wanted or that a line must have. */
function compile(
  placeholders: Placeholder[],
  columns: Map<Placeholder, Column>,
  dropsBlank: boolean,
): (count: number) => void {
  const firstOptional = placeholders.findIndex((placeholder) => placeholder.flags & MAY_END);
  const needed =
    placeholders.findLastIndex(
      (placeholder, index) => columns.has(placeholder) || index <= firstOptional || firstOptional < 0,
    ) + 1;
  const template = allocateStructs(
    PlaceholderStruct,
    placeholders.map((placeholder) => {
      const [text, textLength] = allocateBytes(placeholder.text);
      return { column: columns.get(placeholder) ?? UNWANTED, flags: placeholder.flags, text, textLength };
    }),
  );
  const targets = [...columns.values()];
  return (count) => {
    clearColumns(targets, count);
    kernel.scanTemplate(count, template, needed, dropsBlank);
  };
}

function dropBlankLines(count: number): void {
  for (let row = 0; row < count; row++) {
    const first = bytes[cellStart(RECORDS, row)];
    if ((first === SPACE || first === TAB) && /^[ \t]*$/.test(cellText(RECORDS, row))) judge(row, DROP);
  }
}

export function keyValueScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const fields = checkedFields(wanted, ["key", "value"], "the format kv");
  const { separator = "\t" } = spec;
  const placeholders = [
    { name: "key", text: separator, flags: MAY_END },
    { name: "value", text: "", flags: MAY_END },
  ];
  const columns = new Map(
    placeholders
      .filter(({ name }) => fields.includes(name))
      .map((placeholder) => [placeholder, rows.field(placeholder.name)]),
  );
  // A line without the separator is all key, as on Hadoop. Where every line is so, the file likely has another one.
  const open = ({ file, start, end, atEnd }: Head): Header => {
    const top = bytes.subarray(start, end);
    const isUncut = top.length > 0 && (atEnd || top.includes("\n")) && !top.includes(separator);
    const notice = `${file}: its first lines have no ${JSON.stringify(separator)}, so each is all key; see --separator`;
    return { dataStart: start, notice: isUncut ? notice : undefined };
  };
  return {
    fields,
    columns: fields.map((field) => rows.field(field)),
    open,
    scan: compile(placeholders, columns, false),
    reason: () => "",
  };
}

export function accessScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const placeholders = parseTemplate(spec.logFormat ?? COMBINED);
  const placeholderOf = new Map(
    placeholders.filter(({ name }) => name !== "_").map((placeholder) => [placeholder.name, placeholder]),
  );
  for (const [variable, usual] of USUAL_NAMES) {
    if (placeholderOf.has(variable) && !placeholderOf.has(usual))
      placeholderOf.set(usual, placeholderOf.get(variable)!);
  }
  const known = [...placeholderOf.keys()].flatMap((name) =>
    name === "request" ? [name, "method", "url", ...FROM_URL, "protocol"] : name === "url" ? [name, ...FROM_URL] : name,
  );
  const fields = checkedFields(wanted, [...new Set(known)], "the access log");

  const cutColumns = new Map<Placeholder, Column>();
  const derivedColumns = new Map<string, Column>();
  const columnOf = (name: string, own?: Column): Column => {
    const placeholder = placeholderOf.get(name);
    const column = (placeholder ? cutColumns.get(placeholder) : derivedColumns.get(name)) ?? own ?? allocateColumn();
    if (placeholder) cutColumns.set(placeholder, column);
    else derivedColumns.set(name, column);
    return column;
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
  const cutValues = compile(placeholders, cutColumns, true);
  return {
    fields,
    columns,
    scan(count) {
      cutValues(count);
      if (!kernel.allKept(count)) dropBlankLines(count);
      if (requests) kernel.splitRequests(count, requests, methods, requestUrls, protocols);
      if (urls) kernel.splitUrls(count, urls, paths, queries);
      for (const [copy, original] of copies) copyColumn(copy, original, count);
    },
    reason: () =>
      spec.logFormat ? "does not fit --log-format" : "not a line of a common or combined access log (see --log-format)",
  };
}
