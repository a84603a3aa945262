// Decides the decimal mark of each column of an input, from its top.
import { excerpt } from "../core/wording.ts";
import { FITS_COMMA, FITS_POINT, PLAIN_POINT_SEEN } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { FORMATS } from "./registry.ts";
import type { Rows } from "./rows.ts";

export interface DecimalMark {
  /**
   * Where no mark is shown, it is "either" in a table with `;`: 12.5 and 12,5 are read, and 1.200 and 1,200 are not.
   * Elsewhere it is "likely point": 1.200 is read too, and 12,5 is not.
   */
  kind: "point" | "comma" | "either" | "likely point";
  /** The value of the top that shows the mark. */
  shownBy?: string;
  /** A value of the top that has two readings, unless the mark is known. */
  doubtful?: string;
}

/** Outside of a table with `;`, this may as well be a list. */
const COMMA_ALONE = /^\D*\d*,/;
/** These find every text whose reading can depend on the records below it. */
const COMMA_OR_SPACE = /,|\d \d/;
const POINT_BEFORE_THREE = /(?<!\d)[1-9]\d{0,2}\.\d{3}(?!\d)/;

function marksOf(text: string): number {
  const start = kernel.borrowScratch(Buffer.byteLength(text));
  return kernel.marksOfCell(start, bytes.write(text, start));
}

/** A table with `;` can have either mark, and is believed only if all its top agrees. */
function markOfSemicolonTable(texts: string[]): DecimalMark {
  const [point, comma, doubtful] = [FITS_POINT, FITS_COMMA, FITS_POINT | FITS_COMMA].map((marks) =>
    texts.find((text) => marksOf(text) === marks),
  );
  if (!point === !comma) return { kind: "either", doubtful };
  return { kind: point ? "point" : "comma", shownBy: point ?? comma, doubtful };
}

/** The first value that shows a mark decides. In a log, 1.200 rules out a comma, so that a live one need not wait. */
function markOfOtherInput(texts: string[], isTable: boolean): DecimalMark {
  let doubtful: string | undefined;
  let mayBeComma = true;
  for (const text of texts) {
    const marks = marksOf(text);
    if (marks === FITS_POINT) return { kind: "point", shownBy: text, doubtful };
    if (marks === FITS_COMMA && mayBeComma && !COMMA_ALONE.test(text)) return { kind: "comma", shownBy: text };
    if (marks !== (FITS_POINT | FITS_COMMA)) continue;
    if (text.includes(",")) doubtful ??= text;
    else mayBeComma &&= isTable;
  }
  return { kind: "likely point", doubtful };
}

function isTable({ spec }: Rows): boolean {
  return FORMATS[spec.format].isTable === true;
}

function markShownAtTop(rows: Rows, field: string): DecimalMark {
  const hasSemicolons = rows.top.separator === ";";
  const last = hasSemicolons ? 0 : PLAIN_POINT_SEEN;
  let seen = 0;
  const texts = rows.top.textsOf(field, (cells, count) => {
    seen = kernel.keepFirstOfEachKind(cells, count, seen, last);
    return (seen & last) !== 0;
  });
  return hasSemicolons ? markOfSemicolonTable(texts) : markOfOtherInput(texts, isTable(rows));
}

/** The mark, where it does not take the top to know it. */
function statedMark({ spec }: Rows): DecimalMark | undefined {
  if (FORMATS[spec.format].isIntermediate) return { kind: "point" };
  if (spec.decimal) return { kind: spec.decimal };
  return spec.format === "access" ? { kind: "likely point" } : undefined;
}

export function markInOpenInput(rows: Rows, field: string): DecimalMark {
  return statedMark(rows) ?? markShownAtTop(rows, field);
}

/** Call this before any input is open. Returns a function that gives the field's mark in the open input. */
export function decimalMarkOf(rows: Rows, field: string): () => DecimalMark {
  const made = rows.madeFields.get(field);
  if (made) return () => made;
  const { top } = rows;
  const question = `decimal mark of ${field}`;
  const decision = () => markInOpenInput(rows, field);
  top.expect(
    field,
    (text) => !statedMark(rows) && (COMMA_OR_SPACE.test(text) || (isTable(rows) && POINT_BEFORE_THREE.test(text))),
  );
  // While a pipe's top is still coming, no text is in doubt, so a mark for the time being reads each as the final one will.
  return () => (top.isComplete ? top.decide(question, decision) : decision());
}

/** Tells `peek` about each field whose numbers are not plainly written with a point. */
export function explainDecimalMarks(rows: Rows, fields: readonly string[]): void {
  for (const field of fields) {
    // The comma in a log's stamp is no sign of a number.
    if (field === "time" && FORMATS[rows.spec.format].isLog) continue;
    const { kind, shownBy, doubtful } = markInOpenInput(rows, field);
    if (shownBy && (kind === "comma" || doubtful))
      rows.top.explain(`${excerpt(field)} has a decimal ${kind}, as "${excerpt(shownBy)}" shows`);
    else if (doubtful)
      rows.top.explain(`${excerpt(field)} has "${excerpt(doubtful)}", which needs --decimal to be read as a number`);
  }
}
