// Says why a text is not the number that was needed, and which option would read it.
import { excerpt } from "../core/wording.ts";
import { AMBIGUOUS, OTHER_MARK } from "../kernels/exports.ts";
import type { DecimalMark } from "./decimal-mark.ts";
import { sizesIn, type UnitName, unitReading } from "./units.ts";

/** Verdicts that a reader of plain numbers may give, besides BAD. */
export const NOT_WHOLE = OTHER_MARK + 1;
export const ROUNDED = OTHER_MARK + 2;

export const AMBIGUITY =
  "ambiguous: its mark could part decimals or thousands, so name the decimal mark with --decimal point or --decimal comma";

/** The letters at the end of a text that begins with a number. */
const UNIT_AT_END = /^\s*[-+−]?[.,]?\d.{0,80}?(?<!\p{L})(\p{L}+)\s*$/u;
const LIST = /[\d-](,| :) [\d-]/;

function otherMark(text: string, { kind, shownBy }: DecimalMark): string {
  if (!/[.,]/.test(text)) return "no number: a space parts thousands only with --decimal comma";
  if (kind === "likely point") return "no number unless its comma marks decimals, as --decimal comma would say";
  const source = shownBy ? `"${excerpt(shownBy)}" at the top of the input shows (see --decimal)` : "--decimal names";
  return `no number with the decimal ${kind} that ${source}`;
}

function noNumber(text: string, field: string, unit: UnitName | undefined): string {
  if (/\d:\d\d|\d{4}[-/]\d\d?[-/]\d/.test(text))
    return `no number; for times, group has earliest:${field} and latest:${field}, and sort has --by ${field}:time`;
  if (LIST.test(text)) return "a list, and no number (as text, it can be grouped by or matched with ~)";
  const sign = /\d/.test(text) && /[\p{Sc}%]/u.exec(text)?.[0];
  if (sign) return `no number: "${sign}" is never dropped, so take the digits out with --extract`;
  const name = UNIT_AT_END.exec(text)?.[1];
  if (!name) return "no number";
  if (unit) {
    const known = sizesIn(unit).map(({ names }) => names[0]);
    return `no number that --unit ${field}=${unit} reads (it takes ${known.join(", ")}, larger units first)`;
  }
  const reading = unitReading(name);
  return reading ? `no number without --unit ${field}=${reading}` : "no number";
}

export function numberFault(
  text: string,
  verdict: number,
  column: { field: string; mark: DecimalMark; unit: UnitName | undefined },
): string {
  if (verdict === AMBIGUOUS) return AMBIGUITY;
  if (verdict === OTHER_MARK) return otherMark(text, column.mark);
  if (verdict === NOT_WHOLE) return "no whole number";
  if (verdict === ROUNDED) return 'an integer that "number" would round, so declare the field as "bigint"';
  return noNumber(text, column.field, column.unit);
}
