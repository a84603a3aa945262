// Reads a log whose lines follow a layout: templates cut some fields, and others follow from those.
import { cellLength, copyColumn } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { DROP, judge, type Rows, UNWANTED } from "./rows.ts";
import { checkedFields, type Scanner, type Wanted } from "./scanner.ts";
import { compileTemplates, type Template } from "./template.ts";

/** Fields that follow from another one. */
export interface Derivation {
  from: string;
  fields: readonly string[];
  /** Gets the column of `from`, and then one for each of `fields`, which is UNWANTED if nobody needs it. */
  fill(count: number, source: Column, ...targets: Column[]): void;
}

export interface Layout {
  /** As in "the access log has no field …". */
  title: string;
  /** The start of a bad line's reason. */
  misfit: string;
  /** The fields that the templates cut, in the order of the line. */
  fields: readonly string[];
  /** Each line is cut by the first that fits. `cut` has the names whose values are needed. */
  templates(cut: ReadonlySet<string>): Template[];
  /** Further names for fields, or for values that the templates capture without listing them. */
  aliases?: Readonly<Record<string, string>>;
  /** Each stands after the one that makes its source. They don't replace a field that the line has itself. */
  derivations?: readonly Derivation[];
  /** The tally of the lines in which a template captures NO_RECORD. */
  leftOut?: string;
}

/** A template captures some text under this name to say that its line belongs to the log, but is no record. */
export const NO_RECORD = "no record";

/** A line of a named format, and some of the fields that it must give. A test runs them all, and no job loads them. */
export interface Sample {
  /** A whole input, or its lines. The bundler leaves out only plain literals. */
  text: string | string[];
  /** For each record. A missing value is "". */
  records: Record<string, string>[];
}

function fieldsOf({ fields, aliases = {}, derivations = [] }: Layout): string[] {
  const withDerived = (field: string): string[] => [
    field,
    ...derivations.filter(({ from }) => from === field).flatMap((derivation) => derivation.fields.flatMap(withDerived)),
  ];
  return [...new Set([...fields, ...Object.keys(aliases)].flatMap(withDerived))];
}

/** Returns how many rows it dropped. */
function dropMarked(marks: Column, count: number): number {
  const marked = Array.from({ length: count }, (_, row) => row).filter((row) => cellLength(marks, row) > 0);
  for (const row of marked) judge(row, DROP);
  return marked.length;
}

export function layoutScanner(layout: Layout): (rows: Rows, wanted: Wanted) => Scanner {
  return (rows, wanted) => {
    const aliases = new Map(Object.entries(layout.aliases ?? {}));
    const known = fieldsOf(layout);
    const fields = checkedFields(wanted, known, layout.title);
    const isCut = (field: string) => aliases.has(field) || layout.fields.includes(field);

    const cutColumns = new Map<string, Column>();
    const derivedColumns = new Map<string, Column>();
    const columnOf = (field: string, own?: Column): Column => {
      const made = isCut(field) ? cutColumns : derivedColumns;
      const name = aliases.get(field) ?? field;
      if (!made.has(name)) made.set(name, own ?? allocateColumn());
      return made.get(name)!;
    };
    const columns = fields.map((field) => rows.field(field));
    // A field and its other name are one value, which the kernel stores once.
    const copies = fields
      .map((field, index) => [columns[index], columnOf(field, columns[index])])
      .filter(([copy, original]) => copy !== original);
    // From the last to the first, since a derivation may need a field that an earlier one makes.
    const fills: ((count: number) => void)[] = [];
    for (const { from, fields: made, fill } of (layout.derivations ?? []).toReversed()) {
      if (!known.includes(from) || !made.some((field) => derivedColumns.has(field))) continue;
      const [source, targets] = [columnOf(from), made.map((field) => derivedColumns.get(field) ?? UNWANTED)];
      fills.unshift((count) => fill(count, source, ...targets));
    }
    const marks = layout.leftOut === undefined ? undefined : allocateColumn();
    if (marks) cutColumns.set(NO_RECORD, marks);
    const cutter = compileTemplates(layout.templates(new Set(cutColumns.keys())), cutColumns);
    return {
      fields,
      columns,
      scan(count) {
        cutter.scan(count);
        if (marks && kernel.hasField(marks, count)) rows.tally(layout.leftOut!, dropMarked(marks, count));
        for (const fill of fills) fill(count);
        for (const [copy, original] of copies) copyColumn(copy, original, count);
      },
      reason: (_verdict, row) => `${layout.misfit}: ${cutter.explain(row)}`,
    };
  };
}
