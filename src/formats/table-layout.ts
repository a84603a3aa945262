// Decides from a table's top how all of it is written, and says what was decided.
import { counted } from "../core/wording.ts";
import type { Address } from "../kernels/exports.ts";
import type { CellCutter, CellSyntax, RowShape } from "./cell-cutter.ts";
import { findFirstRow } from "./first-row.ts";
import { findHeader, type FirstRow, tryHeader } from "./header.ts";
import type { Head } from "./scanner.ts";
import { isPosition, type ReadSpec } from "./spec.ts";
import { latin1Of, lineAt, TableHead, type TopRow } from "./table-head.ts";
import type { Top } from "./top.ts";
import { type TsvStyle, tsvStyleOf } from "./tsv-style.ts";

export interface TableLayout {
  shape: RowShape & { width: number };
  header: TopRow | undefined;
  /** Where the records begin. */
  dataStart: Address;
}

/** The line with which Excel names the separator. */
const SEPARATOR_LINE = /^"?sep=([,;\t|])"?$/;

const TSV_SYNTAX: Record<TsvStyle["style"], CellSyntax> = {
  escaped: { quoting: false, escapes: "where sound" },
  quoted: { quoting: true },
  plain: { quoting: false },
};

function explain(top: Top, { titles, comments, choice }: FirstRow, shape: RowShape, tsv: TsvStyle | undefined): void {
  const separator = shape.separator === "\t" ? "tab" : `"${shape.separator}"`;
  top.explain(`the separator is ${separator}${shape.isPadded ? " with the spaces after it" : ""}`);
  const passed = [titles > 0 && counted(titles, "row"), comments > 0 && counted(comments, "comment line")];
  if (titles + comments > 0) top.announce(`passed over ${passed.filter(Boolean).join(" and ")} above the header`);
  for (const decision of [choice, tsv]) {
    if (decision?.sentence && decision.isInDoubt) top.announce(decision.sentence);
    else if (decision?.sentence) top.explain(decision.sentence);
  }
}

/**
 * `fields` are those that the job names. `laterPart` has the rows, if `head` only lends them its header. Nothing if
 * the input has no rows. It may throw `HeadTooShort`.
 */
export function layoutOf(
  head: Head,
  fields: readonly string[],
  { spec, top }: { spec: ReadSpec; top: Top },
  format: CellSyntax,
  cutter: CellCutter,
  laterPart?: Head,
): TableLayout | undefined {
  const line = lineAt(head, head.start);
  const declared = spec.noHeader ? undefined : SEPARATOR_LINE.exec(latin1Of(line))?.[1];
  const start = declared ? line.next : head.start;
  const separator = spec.separator ?? format.separator ?? declared;
  const detectTsv = (rows: Head) => (spec.tsvStyle ? { style: spec.tsvStyle } : tsvStyleOf(rows, separator!));
  let tsv = format.escapes && detectTsv({ ...head, start });
  // That style is the default, so it may only mean that the few rows of the first part's top show no other.
  if (laterPart && tsv?.style === "escaped") tsv = detectTsv(laterPart);
  const syntax = tsv ? { ...TSV_SYNTAX[tsv.style], separator: format.separator } : format;

  const table = new TableHead(head, cutter, syntax, separator, Boolean(spec.asIs));
  const named = fields.filter((field) => !isPosition(field));
  const first =
    named.length > 0
      ? findHeader(table, start, named)
      : (tryHeader(table, start, spec.namedFields ?? []) ?? findFirstRow(table, start, fields, spec));
  if (!first) return undefined;
  const { row, isHeader } = first;
  const shape = {
    quoting: syntax.quoting,
    escapes: syntax.escapes,
    separator: row.separator,
    // In a record of tab-separated text, a space at the start of a cell is no sign of anything.
    isPadded: row.isPadded && (isHeader || !tsv),
    width: row.cells.length,
    // A header may end with a separator that the rows lack.
    leastCells: row.cells.findLastIndex((cell) => cell.trim()) + 1,
    isStrict: !spec.noHeader,
    dropsBlank: true,
    hasComments: !spec.asIs,
  };
  top.separator = row.separator;
  explain(top, first, shape, tsv);
  return { shape, header: isHeader ? row : undefined, dataStart: isHeader ? row.next : start };
}
