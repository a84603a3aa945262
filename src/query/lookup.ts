import { explained, InputError, LimitError, UsageError } from "../core/errors.ts";
import { Heartbeat } from "../core/heartbeat.ts";
import { zeroCounters } from "../core/stats.ts";
import { formatSize, MIB } from "../core/units.ts";
import { excerpt } from "../core/wording.ts";
import type { Program } from "../engine/task/program.ts";
import { formatByName } from "../formats/detect.ts";
import { cellIndex } from "../formats/header.ts";
// The table of --lookup. Each map task holds it in kernel memory, so it counts against the cap.
import { forAllInputs } from "../formats/spec.ts";
import { changedWhileRead } from "../input/decode.ts";
import { describeFile } from "../input/list.ts";
import { type ReaderOptions, RecordReader } from "../input/reader.ts";
import { cellLength, cellStart, cellText, setCell } from "../kernels/columns.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { bytes, kernel, KERNEL_BYTES, words } from "../kernels/kernel.ts";
import { allocate } from "../kernels/memory.ts";
import type { Lookup, LookupShape } from "./spec.ts";

type LookupFile = Pick<Lookup, "on" | "encoding"> & { file: string };

const MAX_TABLE_BYTES = Math.floor(KERNEL_BYTES / 3);
const MAX_ROW_BYTES = MIB;
const SLOTS_PER_ROW = 2;
const SLOT_BYTES = 4;
const SPAN_BYTES = 8;
const GOLDEN_RATIO = 0x9e3779b1;

function checkSize(file: string, rowCount: number, width: number, textBytes: number): void {
  if (rowCount * (SLOTS_PER_ROW * SLOT_BYTES + width * SPAN_BYTES) + textBytes <= MAX_TABLE_BYTES) return;
  throw new LimitError(
    `the lookup table ${file} needs more than the ${formatSize(MAX_TABLE_BYTES)} that a worker has for it\n` +
      "Raise --memory, use fewer --workers, or join the two in a job file.",
  );
}

function tableReader({ file, on }: LookupFile, onHeader?: ReaderOptions["onHeader"]): RecordReader {
  return new RecordReader({
    formats: forAllInputs({ format: formatByName(file) === "tsv" ? "tsv" : "csv", headerHas: on }),
    wanted: "all",
    text: "records",
    maxRecordBytes: MAX_ROW_BYTES,
    counters: zeroCounters(),
    heartbeat: new Heartbeat(),
    tolerant: false,
    onHeader,
    onBad({ line, reason, text }) {
      throw new InputError(`${file}:${line}: ${reason}\n  ${excerpt(text)}`);
    },
  });
}

/** Calls `take` for each batch, with the columns in the order of the header. */
async function readTable(
  reader: RecordReader,
  { file, encoding }: LookupFile,
  take: (columns: readonly Column[]) => void,
) {
  const input = { ...explained(InputError, `can't read ${file}`, () => describeFile(file, encoding)), index: 0 };
  if (input.access === "pipe")
    throw new UsageError(`--lookup needs a file, since every worker reads it, and ${file} is none`);
  try {
    await reader.open({ input, start: 0, end: Infinity });
    const { columns } = reader.scanner;
    if (columns.length === 0) throw new InputError(`the lookup table ${file} is empty`);
    while (await reader.next(Infinity)) take(columns);
  } finally {
    await reader.close();
  }
}

/** For the plan: checks the table, and measures it. */
export async function load(table: LookupFile): Promise<Pick<Program, "description">> {
  const reader = tableReader(table);
  const keyCell = () => cellIndex(reader.scanner.fields, table.on, table.file);
  const textBytes: number[] = [];
  let rowCount = 0;
  await readTable(reader, table, (columns) => {
    const { count } = reader.rows;
    columns.forEach((column, cell) => (textBytes[cell] = (textBytes[cell] ?? 0) + kernel.totalLength(column, count)));
    checkSize(table.file, (rowCount += count), 1, textBytes[keyCell()]);
  });
  const names = reader.scanner.fields;
  if (keyCell() >= names.length) throw new UsageError(`${table.file} has no column ${table.on}`);
  return { description: { names, keyCell: keyCell(), rowCount, textBytes } satisfies LookupShape };
}

/** A row is a column of spans: its key, then the cells that the job uses. A slot has a row's address, or 0. */
export class LookupTable {
  readonly #spec: Lookup & LookupFile;
  readonly #reader: RecordReader;
  readonly #cells: number[];
  readonly #slotCount: number;
  readonly #slots: Address;
  #top: Address;
  readonly #end: Address;

  constructor(spec: Lookup & LookupFile, onHeader: ReaderOptions["onHeader"]) {
    const { keyCell, rowCount, textBytes } = spec.shape;
    this.#spec = spec;
    this.#reader = tableReader(spec, onHeader);
    this.#cells = [keyCell, ...spec.fields.map(([, cell]) => cell)];
    const text = this.#cells.reduce((total, cell) => total + (textBytes[cell] ?? 0), 0);
    checkSize(spec.file, rowCount, this.#cells.length, text);
    this.#slotCount = SLOTS_PER_ROW * rowCount + 1;
    this.#slots = allocate(SLOT_BYTES * this.#slotCount);
    bytes.fill(0, this.#slots, this.#slots + SLOT_BYTES * this.#slotCount);
    const size = rowCount * this.#cells.length * SPAN_BYTES + text;
    this.#top = allocate(size);
    this.#end = this.#top + size;
  }

  /** Rows are laid down from the front, and their texts from the back. */
  async fill(): Promise<void> {
    const { file, on, shape } = this.#spec;
    let text = this.#end;
    let rowCount = 0;
    const changed = () => changedWhileRead(this.#reader.input!);
    await readTable(this.#reader, this.#spec, (all) => {
      const columns = this.#cells.map((cell) => all[cell]);
      if (all.length !== shape.names.length || (rowCount += this.#reader.rows.count) > shape.rowCount) throw changed();
      for (let row = 0; row < this.#reader.rows.count; row++) {
        const slot = this.#slotOf(columns[0], row);
        if (words[slot])
          throw new InputError(`${file} has two rows whose ${on} is "${excerpt(cellText(columns[0], row))}"`);
        words[slot] = this.#top;
        this.#top += SPAN_BYTES * columns.length;
        columns.forEach((column, index) => {
          const [start, length] = [cellStart(column, row), cellLength(column, row)];
          if ((text -= length) < this.#top) throw changed();
          bytes.copyWithin(text, start, start + length);
          setCell(words[slot], index, text, length);
        });
      }
    });
    if (rowCount < shape.rowCount) throw changed();
  }

  /** The index in `words` of the slot that has this key, or of the free one where it belongs. */
  #slotOf(keys: Column, row: number): number {
    const start = cellStart(keys, row);
    const length = cellLength(keys, row);
    const hash = Math.imul(kernel.hadoopHash(start, length), GOLDEN_RATIO) >>> 0;
    for (let slot = Math.floor((hash / 2 ** 32) * this.#slotCount); ; slot = (slot + 1) % this.#slotCount) {
      const index = (this.#slots >> 2) + slot;
      const held = words[index];
      if (!held || kernel.compare(cellStart(held, 0), cellLength(held, 0), start, length) === 0) return index;
    }
  }

  /** Fills a column for each of the spec's fields, and returns how many keys had no row. */
  lookUp(keys: Column, count: number, targets: readonly Column[]): number {
    let misses = 0;
    for (let row = 0; row < count; row++) {
      const held = words[this.#slotOf(keys, row)];
      if (!held) misses++;
      for (let index = 0; index < targets.length; index++) {
        if (held) setCell(targets[index], row, cellStart(held, index + 1), cellLength(held, index + 1));
        else setCell(targets[index], row, 0, 0);
      }
    }
    return misses;
  }
}
