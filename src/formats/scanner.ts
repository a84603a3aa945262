import { UsageError } from "../core/errors.ts";
import type { RegexPlan } from "../core/regex/plan.ts";
import { unknownField } from "../core/wording.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import type { Framer } from "./framing.ts";
import type { Pattern } from "./pattern.ts";

/** The top of an input, in kernel memory. */
export interface Head {
  file: string;
  start: Address;
  end: Address;
  atEnd: boolean;
}

export interface Header {
  /** Where the records begin. */
  dataStart: Address;
  /** The row as it was written, one character for each byte; and a form in which equal headers are equal. */
  row?: { latin1: string; signature: string };
  notice?: string;
}

/** Cuts one format's records into the fields that a job names. It is made for one `Rows`, whose columns it fills. */
export interface Scanner {
  /** The fields that it fills. For a whole table's rows, they change with each header. */
  readonly fields: readonly string[];
  /** The column of each of those fields. */
  readonly columns: readonly Column[];
  /** For a whole table's rows: how many fields its first row vouches for. The others may be trailing separators. */
  readonly sureFieldCount?: number;
  /** A whole record is its text, not an object of fields. */
  readonly hasPlainRecords?: boolean;
  /** It needs each record to be UTF-8. */
  readonly decodesRecords?: boolean;
  /** The rows that it drops are counted as unmatched. */
  readonly dropsUnmatched?: boolean;
  /** A quoted cell may hold line breaks, so a quote that is not closed makes a record endless. */
  readonly hasQuotedLines?: boolean;
  /**
   * A record is a line whose start fits this, and all lines up to the next such. Colour codes are dropped first, and
   * nothing is captured.
   */
  readonly opener?: Pattern;
  /** Fills the columns and gives verdicts for the `count` framed records. */
  scan(count: number): void;
  /** Says what a verdict of BAD or above means. */
  reason(verdict: number, row: number): string;
  /** For a format with a header. Returns nothing if it needs to see more of the input. */
  open?(head: Head): Header | undefined;
  /** For a format that frames its own records. */
  frame?: Framer;
  /** Runs after `frame`, on the rows that are this task's, before their verdicts count. */
  sift?(count: number): void;
  /**
   * For a format that stores a program's text escaped or in pieces: that text for each framed record, which --grep
   * searches too. Nothing if these expressions can't find more in it than in the records. It gives no verdicts.
   */
  decodedTexts?(count: number, plans: readonly RegexPlan[]): Column | undefined;
  /** For a format whose records can hold line breaks: the likeliest start of a record from the line at `start` on. */
  guessStart?(start: Address, end: Address): Address;
  /** Takes the place of `guessStart` where records need not begin lines: the likeliest start after the byte at `start`. */
  findStart?(start: Address, end: Address, atEnd: boolean): Address;
  /** For a format whose records and values may be indented: rewrites the column's cells without their line breaks. */
  putOnOneLine?(column: Column, count: number): void;
  /**
   * For a format in which a line can change how those below it are read: what the lines so far have said, as text. A
   * task that starts within an input guesses it, as it guesses its first record. Nothing stands for the state at the top.
   */
  state?: { get(): string; set(state: string | undefined): void };
  /** For a format whose records each have their own fields: all of them, as an object. */
  parseWhole?(row: number): Record<string, unknown>;
}

/** The fields that a job names, or "all" for whole records. */
export type Wanted = readonly string[] | "all";

/** A format with fixed fields was asked for another. */
export class UnknownField extends UsageError {
  readonly field: string;

  constructor(field: string, format: string, known: readonly string[]) {
    super(unknownField(field, format, known));
    this.field = field;
  }
}

/** For a format with fixed fields. */
export function checkedFields(wanted: Wanted, known: readonly string[], format: string): readonly string[] {
  if (wanted === "all") return known;
  const unknown = wanted.find((field) => !known.includes(field));
  if (unknown !== undefined) throw new UnknownField(unknown, format, known);
  return wanted;
}

/** Marks the fields as lacking, for a scanner that stores only what it finds. */
export function clearColumns(columns: readonly Column[], count: number): void {
  for (const column of columns) kernel.clearBytes(column, count * Span.size);
}
