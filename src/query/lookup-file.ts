// Reads the file of --lookup, in any format: once for the plan, to check and measure it, and then in each map task.
import { explained, InputError, LimitError, UsageError } from "../core/errors.ts";
import { Heartbeat } from "../core/heartbeat.ts";
import { zeroCounters } from "../core/stats.ts";
import { formatSize, MIB } from "../core/units.ts";
import { excerpt, tallied, unknownField } from "../core/wording.ts";
import type { Program } from "../engine/task/program.ts";
import { type DecimalMark, markInOpenInput } from "../formats/decimal-mark.ts";
import { detectFormat } from "../formats/detect.ts";
import { cellIndex } from "../formats/header.ts";
import { flattened } from "../formats/jsonl.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import { forAllInputs, isPosition, looseName, type ReadSpec } from "../formats/spec.ts";
import { peek } from "../input/chunks.ts";
import { decodedChunks } from "../input/decode.ts";
import type { Input } from "../input/input.ts";
import { describeFile } from "../input/list.ts";
import { type ReaderOptions, RecordReader } from "../input/reader.ts";
import { Span } from "../kernels/exports.ts";
import { kernel, KERNEL_BYTES } from "../kernels/kernel.ts";
import { WORD_BYTES } from "../kernels/memory.ts";
import { allocateMask, markFilled } from "./masks.ts";
import type { LookupShape } from "./spec.ts";

export const SLOTS_PER_ROW = 2;
const MAX_TABLE_BYTES = Math.floor(KERNEL_BYTES / 3);
const MAX_ROW_BYTES = MIB;
/** So much of the file shows its format. */
const DETECTION_BYTES = 65_536;

const PLAIN: DecimalMark = { kind: "point" };

export interface LookupFile {
  file: string;
  /** The name of the key in it. */
  key: string;
  encoding?: string;
  decimal?: ReadSpec["decimal"];
  asIs?: boolean;
}

export interface LookupRequest extends LookupFile {
  /** The fields that the query names. A format without a fixed list of fields is searched for these. */
  candidates: string[];
}

export function checkSize(file: string, rowCount: number, width: number, textBytes: number): void {
  if (rowCount * (SLOTS_PER_ROW * WORD_BYTES + width * Span.size) + textBytes <= MAX_TABLE_BYTES) return;
  throw new LimitError(
    `the lookup table ${file} needs more than the ${formatSize(MAX_TABLE_BYTES)} that a worker has for it\n` +
      "Raise --memory, use fewer --workers, or join the two in a job file.",
  );
}

function inputOf({ file, encoding }: LookupFile): Input {
  const input = { ...explained(InputError, `can't read ${file}`, () => describeFile(file, encoding)), index: 0 };
  if (input.access === "pipe")
    throw new UsageError(`--lookup needs a file, since every worker reads it, and ${file} is none`);
  return input;
}

/** What is no other format is a table. */
async function formatOf(table: LookupFile): Promise<FormatId> {
  const chunks = decodedChunks(inputOf(table));
  const top = String((await peek(chunks, DETECTION_BYTES))[0].subarray(0, DETECTION_BYTES));
  await chunks.return();
  const format = detectFormat(table.file, top, [], {});
  return FORMATS[format].isUnstructured ? "csv" : format;
}

export class LookupReader {
  readonly reader: RecordReader;
  readonly #table: LookupFile;
  readonly #hasOpenFields: boolean;
  readonly #onHeader: ReaderOptions["onHeader"];
  readonly #keyed = allocateMask();

  /** `names` are the fields to read where the format has no fixed list. The first is the key. */
  constructor(table: LookupFile, format: FormatId, names: readonly string[], onHeader?: ReaderOptions["onHeader"]) {
    this.#table = table;
    this.#onHeader = onHeader;
    this.#hasOpenFields = FORMATS[format].hasOpenFields === true;
    this.reader = new RecordReader({
      formats: forAllInputs({
        format,
        headerHas: table.key,
        decimal: FORMATS[format].hasJsonValues ? undefined : table.decimal,
        asIs: table.asIs,
      }),
      wanted: this.#hasOpenFields ? names : "all",
      text: "records",
      maxRecordBytes: MAX_ROW_BYTES,
      counters: zeroCounters(),
      heartbeat: new Heartbeat(),
      tolerant: false,
      onHeader,
      onBad({ line, reason, text }) {
        throw new InputError(`${table.file}:${line}: ${reason}\n  ${excerpt(text)}`);
      },
    });
  }

  /** Calls `take` for each batch. `look` sees it before the records that lack the key are left out. */
  async read(take: () => void, look?: () => void): Promise<void> {
    const { reader } = this;
    try {
      await reader.open({ input: inputOf(this.#table), start: 0, end: Infinity });
      if (reader.scanner.columns.length === 0) throw new InputError(`the lookup table ${this.#table.file} is empty`);
      while (await reader.next(Infinity)) {
        look?.();
        if (this.#hasOpenFields) {
          markFilled(this.#keyed, reader.scanner.columns[0], reader.rows.count);
          kernel.dropUnmet(this.#keyed, reader.rows.count);
          reader.rows.settle();
        }
        take();
      }
      // Every task reads the whole table, so its counts are remarks on it, which are told once.
      for (const [sentence, count] of reader.rows.tallies)
        this.#onHeader?.({ notice: `${this.#table.file}: ${tallied(sentence, count)}` }, reader.input!);
    } finally {
      await reader.close();
    }
  }
}

/** The program that describes a table for the plan. */
export async function load(table: LookupRequest): Promise<Pick<Program, "description">> {
  const { file, key, candidates } = table;
  const format = await formatOf(table);
  const source = new LookupReader(table, format, [...new Set([key, ...candidates])]);
  const { rows, scanner } = source.reader;
  const keyCell = () => (scanner.parseWhole ? 0 : cellIndex(scanner.fields, key, file));
  const textBytes: number[] = [];
  const present = new Set<string>();
  let firstFields: string[] | undefined;
  let rowCount = 0;
  const marks = new Map<string, DecimalMark>();
  const look = () => {
    if (marks.size > 0) return;
    firstFields = scanner.parseWhole && flattened(scanner.parseWhole(0)).map(([name]) => name);
    const used = [key, ...candidates].map(looseName);
    for (const name of scanner.fields)
      marks.set(name, used.includes(looseName(name)) ? markInOpenInput(rows, name) : PLAIN);
  };
  await source.read(() => {
    scanner.columns.forEach((column, cell) => {
      textBytes[cell] = (textBytes[cell] ?? 0) + kernel.totalLength(column, rows.count);
      if (kernel.hasField(column, rows.count)) present.add(scanner.fields[cell]);
    });
    checkSize(file, (rowCount += rows.count), 1, textBytes[keyCell()]);
  }, look);

  const hasKey = firstFields ? rowCount > 0 : keyCell() >= 0 && keyCell() < scanner.fields.length;
  if (!hasKey && isPosition(key)) throw new UsageError(`${file} has no column ${key}`);
  if (!hasKey) throw new UsageError(unknownField(key, file, firstFields ?? scanner.fields));
  const names = scanner.parseWhole
    ? scanner.fields.filter((name) => name === key || present.has(name))
    : scanner.fields;
  const sizes = names.map((name) => textBytes[scanner.fields.indexOf(name)] ?? 0);
  const shape: LookupShape = {
    format,
    names,
    keyCell: keyCell(),
    rowCount,
    textBytes: sizes,
    marks: names.map((name) => marks.get(name) ?? PLAIN),
  };
  return { description: shape };
}
