// Surveys a column's cells. The kernel does all but the two checks that are seldom needed.
import { isUtf8 } from "node:buffer";
import { cellBytes, cellLength, cellText } from "../../kernels/columns.ts";
import { type Address, CellSurvey, type Column, HAS_EXPONENT, HAS_NUMBER, HAS_TEXT } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { readField, writeStruct } from "../../kernels/structs.ts";
import type { Hint, Survey } from "./column-types.ts";

/** A number of so many digits always comes back from a double as it was. */
const SAFE_DIGITS = 15;

function significantDigits(number: string): string {
  return number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
}

function exceedsDouble(cells: Column, row: number, hasExponents: boolean): boolean {
  if (cellLength(cells, row) <= SAFE_DIGITS && !hasExponents) return false;
  const text = cellText(cells, row);
  const back = String(Number(text));
  return back !== text && significantDigits(back) !== significantDigits(text);
}

function someRow(count: number, test: (row: number) => boolean): boolean {
  for (let row = 0; row < count; row++) if (test(row)) return true;
  return false;
}

export interface Surveying {
  /** Room for a CellSurvey. */
  struct: Address;
  hint: Hint;
  /** If all rows together are UTF-8, no cell needs that check. */
  isAllUtf8: boolean;
}

/** Returns `known` with these cells added. */
export function surveyed(known: Survey, cells: Column, count: number, { struct, hint, isAllUtf8 }: Surveying): Survey {
  const survey = { ...known };
  writeStruct(CellSurvey, struct, survey);
  kernel.surveyCells(cells, count, struct);
  for (const field of Object.keys(CellSurvey.offsets) as (keyof typeof CellSurvey.offsets)[])
    survey[field] = readField(CellSurvey, struct, field);

  const { kinds, wholeDigits, places } = survey;
  const hasExponents = (kinds & HAS_EXPONENT) !== 0;
  const areNumbers = (kinds & (HAS_NUMBER | HAS_TEXT)) === HAS_NUMBER;
  if (areNumbers && hint !== "double" && (hasExponents || wholeDigits + places > SAFE_DIGITS))
    survey.exceedsDouble ||= someRow(count, (row) => exceedsDouble(cells, row, hasExponents));
  if (!isAllUtf8) survey.isBinary ||= someRow(count, (row) => !isUtf8(cellBytes(cells, row)));
  return survey;
}
