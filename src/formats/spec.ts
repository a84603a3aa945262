// How a step reads an input: a format of the registry, and the options that go with it.
import { UsageError } from "../core/errors.ts";
import { type Parsed, pickOptions } from "../core/options.ts";
import type { RegexPlan } from "../core/regex/plan.ts";
import { FORMAT_OPTIONS } from "./options.ts";
import { FORMAT_NAMES, type FormatId, FORMATS } from "./registry.ts";

/** Fields that every format has. */
export const FILE_FIELD = "_file";
export const RECORD_FIELD = "_record";

/** A record's time is in the first of these that it has. */
export const TIME_FIELDS = ["time", "timestamp", "ts", "@timestamp"];

export function isCommonField(field: string): boolean {
  return field === FILE_FIELD || field === RECORD_FIELD;
}

export type FormatSettings = Parsed<typeof FORMAT_OPTIONS>;

export interface ReadSpec extends Omit<FormatSettings, "format"> {
  format: FormatId;
  /** Only the records that match all of these are read. */
  greps?: string[];
  /** See `regex-plans.ts`. */
  regexPlans?: RegexPlan[];
  /** Fields that this table has no column for, while inputs of other formats may have them. */
  lacks?: string[];
  /** A field that the header has, when whole rows are read. */
  headerHas?: string;
  /** The fields that a command names besides taking whole rows. The header is the row that has them, if any does. */
  namedFields?: string[];
  /**
   * Fields that a pass over whole rows has found in the inputs. A table is opened as it was then, so each has the column
   * that it was named after. They are empty in a table that lacks them.
   */
  foundFields?: string[];
  /** For JSON lines: the plan has guessed that no record has other fields. One that does throws a `WrongGuess`. */
  guessedFields?: string[];
  /** The first lines of the table of which this input may be a later part, without a header of its own. */
  continuesTop?: string;
  /** What to do if the first row was wrongly taken for either, where --no-header and --has-header don't apply. */
  firstRowAdvice?: { ifRecord: string; ifHeader: string };
  /** With no field named, what looks like a title is passed over even if no row below is plainly a header. */
  guessesHeader?: boolean;
  /** Records are written as they were read. For `words`, a blank line is then a record. */
  keepsBlank?: boolean;
  /** As on Hadoop: NULs at the start of a line and a half-written last line are data like any other. */
  keepsBytes?: boolean;
}

/** How the inputs from `firstInput` on are read, up to the next entry's. */
export interface InputFormat {
  firstInput: number;
  /** If set, it holds only for the inputs whose bit is 1, counted from `firstInput`. The others go by the entry before. */
  bits?: Uint8Array;
  spec: ReadSpec;
}

/** In input order. The first entry begins at input 0. */
export type InputFormats = readonly [InputFormat, ...InputFormat[]];

export function forAllInputs(spec: ReadSpec): InputFormats {
  return [{ firstInput: 0, spec }];
}

function holdsFor({ firstInput, bits }: InputFormat, inputIndex: number): boolean {
  const bit = inputIndex - firstInput;
  return !bits || Boolean(bits[bit >> 3] & (1 << (bit & 7)));
}

/** Gives formats to inputs in input order, with one entry for each spec, however often they take turns. */
export class FormatAssigner {
  readonly #entries = new Map<ReadSpec, InputFormat>();
  readonly #inputCount: number;

  constructor(inputCount: number) {
    this.#inputCount = inputCount;
  }

  /** The first spec also holds for all inputs that get none. */
  assign(inputIndex: number, spec: ReadSpec): void {
    if (this.#entries.size === 0) this.#entries.set(spec, { firstInput: 0, spec });
    if (!this.#entries.has(spec))
      this.#entries.set(spec, { firstInput: inputIndex, spec, bits: new Uint8Array(Math.ceil(this.#inputCount / 8)) });
    const { firstInput, bits } = this.#entries.get(spec)!;
    const bit = inputIndex - firstInput;
    if (bits) bits[bit >> 3] |= 1 << (bit & 7);
  }

  get formats(): InputFormats {
    const [first, ...rest] = this.#entries.values();
    return [first, ...rest];
  }
}

export function specOfInput(formats: InputFormats, inputIndex: number): ReadSpec {
  let [low, high] = [0, formats.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (formats[middle].firstInput <= inputIndex) low = middle;
    else high = middle;
  }
  while (!holdsFor(formats[low], inputIndex)) low--;
  return formats[low].spec;
}

/** Changes each way of reading once, so that the inputs that share one still do. */
export function withSettings(formats: InputFormats, settings: Partial<ReadSpec>): InputFormats {
  const changed = new Map(
    [...new Set(formats.map(({ spec }) => spec))].map((spec) => [spec, { ...spec, ...settings }]),
  );
  const [first, ...rest] = formats.map((format) => ({ ...format, spec: changed.get(format.spec)! }));
  return [first, ...rest];
}

/** How every step but the first reads its input. */
export const FROM_STEP_BEFORE = forAllInputs({ format: "handover" });

/** Whether the inputs are what an earlier step wrote. */
export function areIntermediate([{ spec }]: InputFormats): boolean {
  return FORMATS[spec.format].isIntermediate === true;
}

/** The format that the options name or imply. */
export function statedFormat({ format, regex, logFormat }: FormatSettings): FormatId | undefined {
  if (regex !== undefined && (logFormat !== undefined || (format ?? "lines") !== "lines")) {
    throw new UsageError("--regex is a format of its own, and goes with neither --format nor --log-format");
  }
  if (logFormat !== undefined && (format ?? "access") !== "access")
    throw new UsageError("--log-format needs --format access");
  return regex !== undefined ? "regex" : logFormat !== undefined ? "access" : format;
}

/** Checks that the options suit the format. */
export function readSpec(format: FormatId, options: FormatSettings): ReadSpec {
  const { separator, recordDelimiter, recordStart } = options;
  const { isTable, takesSeparator, ignoresLines } = FORMATS[format];
  const separated = FORMAT_NAMES.filter((name) => FORMATS[name].takesSeparator);
  const refusals: [unknown, string][] = [
    [separator && !takesSeparator, `--separator is for the formats ${separated.join(", ")}, not ${format}`],
    [
      separator && isTable && !/^[^"\r\n\x80-\uffff]$/.test(separator),
      "--separator must be one ASCII character, and no quote or line break",
    ],
    [options.noHeader && options.hasHeader, "use either --no-header or --has-header"],
    [options.hasHeader && !isTable, `--has-header is for tables, not ${format}; add --format csv or --format tsv`],
    [options.tsvStyle && format !== "tsv", `--tsv-style is for the format tsv, not ${format}`],
    [recordDelimiter && recordStart, "use either --record-delimiter or --record-start"],
    [
      isTable && (recordDelimiter || recordStart),
      `the rows of ${format} end at line breaks, so they take no --record-delimiter or --record-start`,
    ],
    [
      ignoresLines && (recordDelimiter || recordStart),
      `${format} finds the ends of its records by itself, so it takes no --record-delimiter or --record-start`,
    ],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
  return { ...pickOptions(FORMAT_OPTIONS, options), format };
}

/** Whether the bytes near a split's start can't show for sure where a record begins. */
export function hasUnsureStarts({ format, recordDelimiter }: ReadSpec): boolean {
  return Boolean(FORMATS[format].isTable || FORMATS[format].hasUnsureStarts) || recordDelimiter !== undefined;
}

export function isPosition(field: string): boolean {
  return /^[1-9]\d{0,4}$/.test(field);
}

/** The number of the cell that a position names, counted from 0. */
export function cellAt(position: string): number {
  return Number(position) - 1;
}

/** Header names match like this when they don't match exactly. */
export function looseName(name: string): string {
  return name.trim().normalize().toLowerCase();
}
