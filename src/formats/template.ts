// Formats that are a template of values and fixed text: access logs, and key-value lines.
import { UsageError } from "../core/errors.ts";
import { cellStart, cellText, copyColumn } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateColumn, allocateWords } from "../kernels/memory.ts";
import { DROP, judge, RECORDS, type Rows, UNWANTED } from "./rows.ts";
import { checkedFields, clearColumns, type Head, type Header, type Scanner, type Wanted } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

const TAB = 0x09;
const SPACE = 0x20;

// The flags of `assembly/template.ts`.
const QUOTED = 1;
const DIGITS = 2;
const DASH_IS_MISSING = 4;
const MAY_END = 8;
const OPENING = 16;

/** A value, and the fixed text that ends it. */
interface Step {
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

function parseTemplate(template: string): Step[] {
  const [opening, ...rest] = template.split(/\$(\{\w+\}|\w+)/);
  if (rest.length === 0)
    throw new UsageError("--log-format has no $variable; put it in single quotes, so that the shell leaves them");
  const steps: Step[] = opening ? [{ name: "_", text: opening, flags: OPENING }] : [];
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
      (usual === "status" || usual === "bytes" ? DIGITS : 0) |
      (NUMERIC_NAME.test(name) ? DASH_IS_MISSING : 0) |
      (mayEnd ? MAY_END : 0);
    steps.push({ name, text, flags });
  }
  return steps;
}

/** Returns the function that scans a batch. It stops at the last step that is wanted or that a line must have. */
function compile(steps: Step[], columns: Map<Step, Column>, dropsBlank: boolean): (count: number) => void {
  const firstOptional = steps.findIndex((step) => step.flags & MAY_END);
  const needed =
    steps.findLastIndex((step, index) => columns.has(step) || index <= firstOptional || firstOptional < 0) + 1;
  const program = allocateWords(
    steps.flatMap((step) => [columns.get(step) ?? UNWANTED, step.flags, ...allocateBytes(step.text)]),
  );
  const targets = [...columns.values()];
  return (count) => {
    clearColumns(targets, count);
    kernel.scanTemplate(count, program, needed, dropsBlank);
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
  const steps = [
    { name: "key", text: separator, flags: MAY_END },
    { name: "value", text: "", flags: MAY_END },
  ];
  const columns = new Map(
    steps.filter(({ name }) => fields.includes(name)).map((step) => [step, rows.field(step.name)]),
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
    scan: compile(steps, columns, false),
    reason: () => "",
  };
}

export function accessScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const steps = parseTemplate(spec.logFormat ?? COMBINED);
  const stepOf = new Map(steps.filter(({ name }) => name !== "_").map((step) => [step.name, step]));
  for (const [variable, usual] of USUAL_NAMES) {
    if (stepOf.has(variable) && !stepOf.has(usual)) stepOf.set(usual, stepOf.get(variable)!);
  }
  const known = [...stepOf.keys()].flatMap((name) =>
    name === "request" ? [name, "method", "url", ...FROM_URL, "protocol"] : name === "url" ? [name, ...FROM_URL] : name,
  );
  const fields = checkedFields(wanted, [...new Set(known)], "the access log");

  const stepColumns = new Map<Step, Column>();
  const derivedColumns = new Map<string, Column>();
  const columnOf = (name: string, own?: Column): Column => {
    const step = stepOf.get(name);
    const column = (step ? stepColumns.get(step) : derivedColumns.get(name)) ?? own ?? allocateColumn();
    if (step) stepColumns.set(step, column);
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
  const scanSteps = compile(steps, stepColumns, true);
  return {
    fields,
    columns,
    scan(count) {
      scanSteps(count);
      if (!kernel.allKept(count)) dropBlankLines(count);
      if (requests) kernel.splitRequests(count, requests, methods, requestUrls, protocols);
      if (urls) kernel.splitUrls(count, urls, paths, queries);
      for (const [copy, original] of copies) copyColumn(copy, original, count);
    },
    reason: () =>
      spec.logFormat ? "does not fit --log-format" : "not a line of a common or combined access log (see --log-format)",
  };
}
