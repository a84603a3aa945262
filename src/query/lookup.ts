// The table of --lookup. Each map task holds it in kernel memory, so it counts against the cap.
import { InputError } from "../core/errors.ts";
import { excerpt } from "../core/wording.ts";
import { changedWhileRead } from "../input/decode.ts";
import type { ReaderOptions } from "../input/reader.ts";
import { cellLength, cellStart, cellText, setCell } from "../kernels/columns.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { bytes, kernel, words } from "../kernels/kernel.ts";
import { allocate, WORD_BYTES } from "../kernels/memory.ts";
import { checkSize, type LookupFile, LookupReader, SLOTS_PER_ROW } from "./lookup-file.ts";
import type { Lookup } from "./spec.ts";

/** Spreads a hash over its upper bits, which choose the slot. */
const GOLDEN_RATIO = 0x9e3779b1;

/** A row is a column of spans: its key, then the cells that the job uses. A slot has a row's address, or 0. */
export class LookupTable {
  readonly #spec: Lookup & LookupFile;
  readonly #source: LookupReader;
  readonly #cells: number[];
  readonly #slotCount: number;
  readonly #slots: Address;
  #top: Address;
  readonly #end: Address;

  constructor(spec: Lookup & LookupFile, onHeader: ReaderOptions["onHeader"]) {
    const { keyCell, rowCount, textBytes } = spec.shape;
    this.#spec = spec;
    this.#source = new LookupReader(spec, spec.shape.format, spec.shape.names, onHeader);
    this.#cells = [keyCell, ...spec.fields.map(([, cell]) => cell)];
    const text = this.#cells.reduce((total, cell) => total + (textBytes[cell] ?? 0), 0);
    checkSize(spec.file, rowCount, this.#cells.length, text);
    this.#slotCount = SLOTS_PER_ROW * rowCount + 1;
    this.#slots = allocate(WORD_BYTES * this.#slotCount);
    bytes.fill(0, this.#slots, this.#slots + WORD_BYTES * this.#slotCount);
    const size = rowCount * this.#cells.length * Span.size + text;
    this.#top = allocate(size);
    this.#end = this.#top + size;
  }

  /** Rows are laid down from the front, and their texts from the back. */
  async fill(): Promise<void> {
    const { file, key, shape } = this.#spec;
    const { reader } = this.#source;
    const { rows } = reader;
    let text = this.#end;
    let rowCount = 0;
    const changed = () => changedWhileRead(reader.input!);
    await this.#source.read(() => {
      const all = reader.scanner.columns;
      const columns = this.#cells.map((cell) => all[cell]);
      if (all.length !== shape.names.length || (rowCount += rows.count) > shape.rowCount) throw changed();
      for (let row = 0; row < rows.count; row++) {
        const slot = this.#slotOf(columns[0], row);
        if (words[slot])
          throw new InputError(`${file} has two rows whose ${key} is "${excerpt(cellText(columns[0], row))}"`);
        words[slot] = this.#top;
        this.#top += Span.size * columns.length;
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
