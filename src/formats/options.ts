// How users say what their records look like: on the command line, to the library, or in a job file.
import { UsageError } from "../core/errors.ts";
import { assignments, choice, commaList, count, flag, parsed, repeated, section, text } from "../core/options.ts";
import { checkedRegex } from "../core/regex.ts";
import { FORMAT_NAMES } from "./registry.ts";
import { checkedLayout } from "./time-layout.ts";
import { UNIT_NAMES } from "./units.ts";

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r", 0: "\0", "\\": "\\" };

/** Shells make it hard to type a tab or a line break, so these take escapes. */
function delimiter(written: string, option: string): string {
  if (written === "") throw new UsageError(`${option} can't be empty`);
  return written.replace(/\\([tnr0\\])/g, (_, letter) => ESCAPES[letter]);
}

function checkedZone(timeZone: string, option: string): string {
  try {
    new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions();
    return timeZone;
  } catch {
    throw new UsageError(`${option} needs a zone such as UTC, Europe/Berlin or Asia/Shanghai, not "${timeZone}"`);
  }
}

const UNITS_BY_FIELD = assignments(`field=unit: reads 1.2s or 3KB as a number of ${UNIT_NAMES.join(", ")}`);

function checkedUnits(...[given, option]: Parameters<typeof UNITS_BY_FIELD.parse>) {
  const units = Object.entries(UNITS_BY_FIELD.parse(given, option));
  return Object.fromEntries(units.map(([field, unit]) => [field, choice("", UNIT_NAMES).parse(unit as never, option)]));
}

/** Their values reach every scanner, as part of the ReadSpec. They must be plain data. */
export const FORMAT_OPTIONS = section("Reading:", {
  format: choice(`The input format [detected]: ${FORMAT_NAMES.join(", ")}`, FORMAT_NAMES),
  separator: parsed("The separator of csv cells, or of key and value in kv", delimiter),
  noHeader: flag("The first row is a record; fields are 1, 2, …"),
  hasHeader: flag("The first row is the header, even if it looks like a record"),
  asIs: flag("Keep a table's comments, repeated headers, totals and padding as data"),
  tsvStyle: choice("How the cells of tsv input are written: escaped, quoted or plain [detected]", [
    "escaped",
    "quoted",
    "plain",
  ]),
  logFormat: text("nginx's log_format string, or Apache's LogFormat"),
  regex: parsed("Parse records with this expression; its named groups are the fields", checkedRegex),
  recordDelimiter: parsed("The text that ends a record [a line break]", delimiter),
  recordStart: parsed("A regular expression for the first line of a multi-line record", checkedRegex),
  unnest: repeated("Make a record of each element of this array; repeat for nested arrays", commaList),
  decimal: choice("The decimal mark, point or comma [detected]", ["point", "comma"]),
  unit: { ...UNITS_BY_FIELD, parse: checkedUnits },
  tz: parsed("The time zone of buckets, and of timestamps that name none [UTC]", checkedZone),
  timeFormat: parsed("The layout of times, such as '%d/%m/%Y %H:%M', or excel", checkedLayout),
  year: count("The starting year of timestamps that have none [from the file's date]", 1000, 9999),
});
