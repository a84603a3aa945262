// The scanner of every format that has a `message`. A field that the format lacks is looked for in there.
import { cellStart, cellText } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { FORMATS } from "../registry.ts";
import type { Rows } from "../rows.ts";
import { clearColumns, type Scanner, type Wanted } from "../scanner.ts";
import { type ReadSpec, TIME_FIELDS } from "../spec.ts";
import { MessageFields } from "./message-fields.ts";

export interface Cutter extends Pick<
  Scanner,
  "scan" | "reason" | "opener" | "open" | "frame" | "sift" | "decodedTexts"
> {
  /** Runs once the message has supplied what it can. */
  finish?(count: number): void;
}

export interface MessageFormat<Field extends string> {
  /** Its own fields, in the order of the line. One of them is `message`. */
  fields: readonly Field[];
  /** The message is what a program wrote, which may begin with a stamp and a level of its own. */
  wrapsLines: boolean;
  /** The cutter fills a column for each of the format's own fields. */
  createCutter(columns: Record<Field, Column>, rows: Rows, spec: ReadSpec): Cutter;
}

export function messageScanner<Field extends string>(
  { fields: ownFields, wrapsLines, createCutter }: MessageFormat<Field>,
  rows: Rows,
  wanted: Wanted,
  spec: ReadSpec,
): Scanner {
  const { suppliedFields = [] } = FORMATS[spec.format];
  const fields = wanted === "all" ? ownFields : wanted;
  const columnOf = (field: string) => (fields.includes(field) ? rows.field(field) : rows.track(allocateColumn()));
  const own = new Map<string, Column>(ownFields.map((field) => [field, columnOf(field)]));
  const { finish, ...cutter } = createCutter(Object.fromEntries(own) as Record<Field, Column>, rows, spec);

  const inMessage = new MessageFields(rows, own.get("message")!, wrapsLines);
  const sought = fields.filter((field) => !own.has(field) || suppliedFields.includes(field));
  const soughtColumns = sought.map((field) => rows.field(field));
  const find = inMessage.finder(new Map(sought.map((field, index) => [field, soughtColumns[index]])));
  const foreignColumns = soughtColumns.filter((_, index) => !own.has(sought[index]));
  return {
    ...cutter,
    fields,
    // The columns that nobody asked for follow, since `parseWhole` reads them.
    columns: [...new Set([...fields.map((field) => rows.field(field)), ...own.values()])],
    scan(count) {
      cutter.scan(count);
      clearColumns(foreignColumns, count);
      if (!soughtColumns.every((column) => kernel.allFilled(column, count))) find(count);
      finish?.(count);
    },
    parseWhole(row) {
      const present = [...own].filter(
        ([field, column]) => cellStart(column, row) !== 0 || !suppliedFields.includes(field),
      );
      const line = Object.fromEntries(present.map(([field, column]) => [field, cellText(column, row)]));
      // The line's own fields come first, and prevail.
      const all: Record<string, unknown> = { ...line, ...inMessage.of(row), ...line };
      const timeField = TIME_FIELDS.find((field) => field in all);
      return timeField ? { ...all, time: all[timeField] } : all;
    },
  };
}
