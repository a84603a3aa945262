import { UsageError } from "../core/errors.ts";
import { type FormatName, type FormatOptions, FORMATS } from "../core/format-options.ts";
import { compileRegex } from "../core/regex.ts";
import { suggestion } from "../core/wording.ts";

/** Fields that every format has. */
export const FILE_FIELD = "_file";
export const RECORD_FIELD = "_record";

export function isCommonField(field: string): boolean {
  return field === FILE_FIELD || field === RECORD_FIELD;
}

/** How a step reads its input. */
export interface ReadSpec extends Omit<FormatOptions, "format"> {
  /** `handover` is what one step writes for the next: `tsv` without a header, every row a record, any bytes. */
  format: FormatName | "regex" | "handover";
  /** A field that the header has, when whole rows are read. */
  headerHas?: string;
  /** With no field named, what looks like a title is passed over all the same. */
  guessesHeader?: boolean;
  /** For `words`: a blank line is a record. */
  keepsBlank?: boolean;
}

/** The format that the options name or imply. */
export function statedFormat(options: FormatOptions): ReadSpec["format"] | undefined {
  const { format, regex, logFormat } = options;
  if (format !== undefined && !FORMATS.includes(format)) {
    throw new UsageError(
      `there is no format "${format}".${suggestion(format, FORMATS)}\nFormats: ${FORMATS.join(", ")}`,
    );
  }
  if (regex !== undefined && (logFormat !== undefined || (format ?? "lines") !== "lines")) {
    throw new UsageError("--regex is a format of its own, and goes with neither --format nor --log-format");
  }
  if (logFormat !== undefined && (format ?? "access") !== "access")
    throw new UsageError("--log-format needs --format access");
  return regex !== undefined ? "regex" : logFormat !== undefined ? "access" : format;
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r", 0: "\0", "\\": "\\" };

/** Shells make it hard to type a tab or a line break. */
function unescaped(text: string | undefined): string | undefined {
  return text?.replace(/\\([tnr0\\])/g, (_, letter) => ESCAPES[letter]);
}

export function readSpec(format: ReadSpec["format"], options: FormatOptions): ReadSpec {
  const { noHeader, logFormat, regex, recordStart, tz } = options;
  const separator = unescaped(options.separator);
  const recordDelimiter = unescaped(options.recordDelimiter);
  const isTable = format === "csv" || format === "tsv";
  const refusals: [unknown, string][] = [
    [separator === "" || recordDelimiter === "", "--separator and --record-delimiter can't be empty"],
    [separator && !isTable && format !== "kv", `--separator is for the formats csv and kv, not ${format}`],
    [
      separator && isTable && !/^[^"\r\n\x80-\uffff]$/.test(separator),
      "--separator must be one ASCII character, and no quote or line break",
    ],
    [recordDelimiter && recordStart, "use either --record-delimiter or --record-start"],
    [
      isTable && (recordDelimiter || recordStart),
      `the rows of ${format} end at line breaks, so they take no --record-delimiter or --record-start`,
    ],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
  if (regex !== undefined) compileRegex("--regex", regex);
  if (recordStart !== undefined) compileRegex("--record-start", recordStart);
  if (tz !== undefined) checkZone(tz);
  return { format, separator, noHeader, logFormat, regex, recordDelimiter, recordStart, tz };
}

function checkZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions();
  } catch {
    throw new UsageError(`--tz needs a zone such as UTC, Europe/Berlin or Asia/Shanghai, not "${timeZone}"`);
  }
}

export function isPosition(field: string): boolean {
  return /^[1-9]\d{0,4}$/.test(field);
}

/** Header names match like this when they don't match exactly. */
export function looseName(name: string): string {
  return name.trim().normalize().toLowerCase();
}
