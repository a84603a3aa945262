import type { TaskContext } from "../../engine/task/task-context.ts";
import { cellEnd, cellLength, cellStart } from "../../kernels/columns.ts";
import { type Address, type Column, GroupCell, GroupShape, SIDE_TOTAL_BYTES, Span } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateBytes, freeBytes } from "../../kernels/memory.ts";
import { allocateStruct, allocateStructs } from "../../kernels/structs.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { areNumberBuckets } from "./keys.ts";
import { GroupLayout } from "./layout.ts";
import { Percentiles } from "./percentiles.ts";
import type { GroupSpec } from "./plan.ts";

/** Of the free memory, for the numbers that percentiles are selected from. Long numbers and kept texts need the rest. */
const PILES_SHARE = 2 / 9;
const BLANK_CELL = { kind: 0, offset: 0, countOffset: 0, squaresOffset: 0, side: 0, ranks: 0 };

/** Writes a group's fields when its first pair comes, and its aggregates when the next group's does. */
export class GroupReducer {
  readonly #out: RowWriter;
  readonly #fieldCount: number;
  /** For each field, whether it is a number in sortable form. */
  readonly #areNumbers: boolean[];
  readonly #layout: GroupLayout;
  readonly #fields: Column;
  /** The states of the open group, and the kind of each. */
  readonly #totals: Address;
  readonly #kinds: Address;
  #isOpen = false;
  /** What `splitKey` gave for the current key. */
  #prefixBytes = 0;

  constructor(context: TaskContext, { by, aggregates }: GroupSpec) {
    const layout = (this.#layout = new GroupLayout(aggregates));
    this.#out = context.output();
    this.#fieldCount = by.length;
    this.#areNumbers = by.map(({ buckets }) => areNumberBuckets(buckets));
    this.#fields = allocate(Span.size * by.length);
    this.#totals = allocate(layout.stateBytes);
    this.#kinds = allocateBytes(Uint8Array.from(layout.states, ({ kind }) => kind))[0];
    for (const state of layout.states) state.address = this.#totals + state.offset;
    const percentiles = layout.sideKeys.filter((sideKey) => sideKey instanceof Percentiles);
    const pileBytes = (freeBytes() * PILES_SHARE) / percentiles.length;
    for (const each of percentiles) each.open(pileBytes, context);
  }

  reduce(pairs: Pairs): void {
    const shape = this.#shapeForKernel(pairs);
    for (let count; (count = pairs.next()) > 0;) this.#takeBatch(pairs, count, shape);
    this.#close();
  }

  /** The hot loop stands apart, or V8 would compile it again each time that a task ends. */
  #takeBatch(pairs: Pairs, count: number, shape: Address | undefined): void {
    const { states, stateBytes, sideKeys } = this.#layout;
    for (let row = 0; row < count;) {
      const isNewKey = !pairs.repeatsKey(row);
      if (isNewKey && (this.#prefixBytes = this.#splitKey(pairs, row)) === 0) {
        this.#close();
        if (shape) {
          row = this.#packGroups(shape, pairs, row, count);
          this.#prefixBytes = this.#splitKey(pairs, row);
        }
      }
      const prefixBytes = this.#prefixBytes;
      if (prefixBytes > 0) {
        const number = bytes[cellStart(pairs.keys, row) + prefixBytes - 1];
        row = sideKeys[number].take(pairs, row, count, prefixBytes);
      } else if (!isNewKey) {
        kernel.mergeStates(this.#totals, cellStart(pairs.values, row++), this.#kinds, states.length);
      } else {
        this.#open();
        kernel.copyBytes(this.#totals, cellStart(pairs.values, row++), stateBytes);
      }
    }
  }

  /** Lists the key's fields. For a side key, returns their length with that of its number; for a main pair, 0. */
  #splitKey({ keys }: Pairs, row: number): number {
    const [start, end] = [cellStart(keys, row), cellEnd(keys, row)];
    const fieldsEnd = kernel.splitKey(start, end, this.#fieldCount, this.#fields);
    return fieldsEnd < end ? fieldsEnd - start + 1 : 0;
  }

  /** The kernel can write rows whose aggregates are all numbers, in the styles that have tabs. */
  #shapeForKernel({ keys, values, shared }: Pairs): Address | undefined {
    const { states, sideKeys, cells } = this.#layout;
    const hasTextKeys = this.#fieldCount > 0 && !this.#areNumbers.includes(true);
    if (this.#out.quotesCells || !hasTextKeys || !cells.every((cell) => cell.forKernel)) return undefined;
    return allocateStruct(GroupShape, {
      keys,
      values,
      shared,
      fieldCount: this.#fieldCount,
      kinds: this.#kinds,
      kindCount: states.length,
      totals: this.#totals,
      sides: allocate(SIDE_TOTAL_BYTES * sideKeys.length),
      sideKinds: allocateBytes(Uint8Array.from(sideKeys, ({ kernelKind = 0 }) => kernelKind))[0],
      sideCount: sideKeys.length,
      cells: allocateStructs(
        GroupCell,
        cells.map((cell) => ({ ...BLANK_CELL, ...cell.forKernel!() })),
      ),
      cellCount: cells.length,
    });
  }

  /** Returns the first row that the kernel left. */
  #packGroups(shape: Address, pairs: Pairs, first: number, count: number): number {
    let row = first;
    this.#out.packed((to, limit) => {
      row = kernel.packGroups(to, limit, shape, first, count);
      return pairs.keysBetween(first, row);
    });
    return row;
  }

  /** The one row of a job without --by and without records. */
  writeEmptyGroup(): void {
    bytes.fill(0, this.#totals, this.#totals + this.#layout.stateBytes);
    this.#open();
    this.#close();
  }

  #open(): void {
    this.#isOpen = true;
    for (let field = 0; field < this.#fieldCount; field++) {
      const [start, length] = [cellStart(this.#fields, field), cellLength(this.#fields, field)];
      if (!this.#areNumbers[field]) this.#out.bytes(start, length);
      else if (length > 0) this.#out.orderedNumber(start);
      else this.#out.missing();
    }
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    for (const cell of this.#layout.cells) cell.write(this.#out);
    for (const sideKey of this.#layout.sideKeys) sideKey.reset();
    this.#out.endRow();
  }
}
