// Decides where each input has its messages, when --of does not say.
import { compileRegex, groupNames } from "../../core/regex.ts";
import type { Planning } from "../../engine/task/step.ts";
import { formatByName, lackingInHeader, linesOfHead } from "../../formats/detect.ts";
import { FORMATS } from "../../formats/registry.ts";
import { type InputFormats, isCommonField, type ReadSpec, RECORD_FIELD, statedFormat } from "../../formats/spec.ts";
import type { QuerySettings } from "../../query/options.ts";
import { fieldsMadeBy, isMaker } from "../../query/order-operators.ts";
import type { Query } from "../../query/spec.ts";

const MESSAGE_FIELDS = ["message", "msg"];
const LOGFMT_MESSAGE = /(?:^|\s)(?:message|msg)=/;
/** Of the lines that are not indented, so many must begin a record. The others are those of stack traces and banners. */
const LEAST_OPENING_SHARE = 1 / 4;
/** Where each line is a record, so many must look like one. */
const LEAST_TYPICAL_SHARE = 1 / 2;

interface Head {
  name: string;
  text: string;
}

/** Those of MESSAGE_FIELDS that the records may have. */
function messageFieldsOf({ format, regex }: ReadSpec, { text }: Head): string[] {
  const { hasMessage, hasJsonValues, isTable } = FORMATS[format];
  if (hasMessage) return ["message"];
  if (hasJsonValues || format === "logfmt") return MESSAGE_FIELDS;
  const groups = regex === undefined ? [] : groupNames(compileRegex("--regex", regex));
  return MESSAGE_FIELDS.filter((field) =>
    isTable ? lackingInHeader(text, [field]).length === 0 : groups.includes(field),
  );
}

/**
 * Detection settles for a few typical lines, since other commands need a format to find their fields. Here a wrong
 * guess would join or reject lines that are fine as they are.
 */
function isWorthReadingAs(spec: ReadSpec, head: Head): boolean {
  const { looksLike, hasLongRecords, declaredBy } = FORMATS[spec.format];
  if (formatByName(head.name) || declaredBy) return true;
  if (messageFieldsOf(spec, head).length === 0) return false;
  const typical = spec.format === "logfmt" ? LOGFMT_MESSAGE : looksLike;
  const lines = linesOfHead(head.text).filter((line) => !hasLongRecords || !/^\s/.test(line));
  const least = lines.length * (hasLongRecords ? LEAST_OPENING_SHARE : LEAST_TYPICAL_SHARE);
  return !typical || lines.filter((line) => typical.test(line)).length >= least;
}

/** Returns the fields that may have a record's text, and the formats and the query with which they are read too. */
export async function planTexts(detected: InputFormats, query: Query, options: QuerySettings, planning: Planning) {
  const { separator, noHeader, hasHeader, tsvStyle, unnest } = options;
  const isSettled =
    [statedFormat(options), separator, noHeader, hasHeader, tsvStyle, unnest].some(Boolean) ||
    !query.inputFields.every(isCommonField);
  const kinds = [];
  for (const entry of detected) {
    const head = await planning.head(entry === detected[0] ? {} : { input: planning.inputs.at(entry.firstInput) });
    const spec: ReadSpec =
      isSettled || isWorthReadingAs(entry.spec, head) ? entry.spec : { ...entry.spec, format: "lines" };
    kinds.push({ entry, spec, own: messageFieldsOf(spec, head) });
  }

  const made = query.operators.filter(isMaker).flatMap(fieldsMadeBy);
  const owned = kinds.flatMap(({ own }) => own);
  const textFields = MESSAGE_FIELDS.filter((field) => owned.includes(field) || made.includes(field));
  const mayLackMessage = kinds.some(({ spec }) => !FORMATS[spec.format].hasMessage);
  if (mayLackMessage) textFields.push(RECORD_FIELD);
  const added = textFields.filter((field) => !made.includes(field) && !query.inputFields.includes(field));
  const [first, ...others] = kinds.map(({ entry, spec, own }) => {
    const lacks = added.filter((field) => !own.includes(field) && !isCommonField(field));
    return { ...entry, spec: { ...spec, lacks: [...(spec.lacks ?? []), ...lacks] } };
  });
  const formats: InputFormats = [first, ...others];
  return { formats, textFields, query: { ...query, inputFields: [...query.inputFields, ...added] } };
}
