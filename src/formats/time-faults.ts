// Says why a text is no time, and which option settles it.
import { DATE_OR_EPOCH, EARLY_EPOCH, NO_SUCH_TIME, NOT_IN_THAT_YEAR, UNCLEAR_ZONE } from "../kernels/exports.ts";
import type { ReadSpec } from "./spec.ts";
import { hasSeveralMeanings } from "./zone-names.ts";

const DAY_AND_MONTH = /^\s*\d\d?([/.-])\d\d?\1(\d\d)(\d\d)?/;

function zoneFault(text: string, tz: string | undefined): string {
  const letters = text.match(/[a-z]+/gi)?.find(hasSeveralMeanings);
  if (!letters) return "in no zone that is known: write its name as fixed text in --time-format, and give --tz";
  if (tz === undefined) return `in no clear zone: ${letters} has several meanings, so name the zone with --tz`;
  return `in no clear zone: ${letters} has several meanings, and --tz ${tz} has none of them at that time`;
}

function shapeFault(text: string): string {
  if (/^\s*\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s*$/.test(text))
    return "a time of day without a date: use it as text, or take its hour with --let 'hour=time.slice(0, 2)'";
  if (/^\d{6} [\d:]+$/.test(text)) {
    const clock = text.includes(":") ? "%T" : "%H%M%S";
    return `no clear date: the order of its parts is never guessed, so give a --time-format such as '%y%m%d ${clock}'`;
  }
  const [, mark, , isLong] = DAY_AND_MONTH.exec(text) ?? [];
  if (!mark) {
    return "no time (such as 2024-03-01T10:00:00Z, 01/Mar/2024:10:00:00 +0000, or an epoch): give its layout with --time-format";
  }
  const year = isLong ? "%Y" : "%y";
  const [dayFirst, monthFirst] = [`%d${mark}%m${mark}${year}`, `%m${mark}%d${mark}${year}`];
  const yearFirst = isLong ? "" : `, or %y${mark}%m${mark}%d if the year is first`;
  return `no clear date: day and month are never guessed, so give a --time-format that begins ${dayFirst} or ${monthFirst}${yearFirst}`;
}

/** The words after "which is". */
export function timeFault(text: string, verdict: number, { timeFormat, year, tz }: ReadSpec): string {
  if (verdict === UNCLEAR_ZONE) return zoneFault(text, tz);
  if (verdict === NOT_IN_THAT_YEAR) {
    return year === undefined
      ? "no day of the year that the file's last change suggests: give the year with --year"
      : `no day of --year ${year}`;
  }
  if (timeFormat !== undefined) return `no time by --time-format '${timeFormat}'`;
  if (verdict === DATE_OR_EPOCH) {
    return "not clearly a date or an epoch: give --time-format, such as %Y%m%d%H, %s for epoch seconds or %Q for milliseconds";
  }
  if (verdict === EARLY_EPOCH) {
    return "too small for an epoch (before 1973): give --time-format, such as excel for a spreadsheet's days, %y%m%d, %s for epoch seconds or %Q for milliseconds";
  }
  if (verdict === NO_SUCH_TIME) return "no time that exists: if its parts are in another order, give --time-format";
  return shapeFault(text);
}
