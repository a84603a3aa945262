// Collects a map task's pairs in a fixed stretch of memory, and hands them on, sorted, whenever that is full.
//
// Records grow from the front of the stretch. The hash index lies at its far end, and the sort's entries take that
// place when the index is no longer needed.
import { ShortOfRoom } from "../core/limits.ts";
import { MIB } from "../core/units.ts";
import {
  type Address,
  BY_PREFIX,
  BY_WHOLE_KEY,
  type Column,
  Entry,
  KEEP_FIRST,
  PARTITION_PREFIX_BYTES,
  type Pointer,
  RECORD_ALIGNMENT,
  SLOT_BYTES,
  Sort,
  Table as TableState,
  TableRecord,
} from "../kernels/exports.ts";
import { bytes, kernel, MAX_TABLE_BYTES, words } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, CACHE_LINE_BYTES, COLUMN_ROWS, DOUBLE_BYTES, WORD_BYTES } from "../kernels/memory.ts";
import { allocateStruct, readField, writeField } from "../kernels/structs.ts";
import { IndexReview } from "./index-review.ts";
import { Pairs } from "./pairs.ts";

/** A sort buffer is spilled at this size, so that sorting and copying it stay in cache. */
const SORT_RUN_BYTES = Math.min(32 * MIB, MAX_TABLE_BYTES);
const FIRST_INDEX_BITS = 12;
/** For each record: an index that is a quarter full and the one it grows from, or two sort entries. */
const WORKSPACE_BYTES = Math.max((4 + 2) * SLOT_BYTES, 2 * Entry.size);
const RECORD_OVERHEAD_BYTES = TableRecord.size + RECORD_ALIGNMENT;

type StateField = keyof typeof TableState.offsets;

/** A state that counts is a double. */
export const COUNT_BYTES = DOUBLE_BYTES;

/** How a key gives its partition: by Hadoop's hash of it, or of so many of its fields, or by its first two bytes. */
export type PartitionRule = "hash" | { hashedFields: number } | "prefix";

export interface TableOptions {
  bytes: number;
  partitions: number;
  rule: PartitionRule;
  /** Takes a full table's pairs, without any prefix. Each partition may be asked for once, in order. */
  drain(bytes: number, pairsOf: (partition: number) => Pairs | undefined): void;
}

/** Sorts entries as they are read. */
class SortedPairs extends Pairs {
  readonly #sort = allocate(Sort.size);
  #start = 0;
  #at = 0;
  #end = 0;
  #skip = 0;

  open(start: Address, end: Address, spare: Address, skip: number): this {
    kernel.startSort(this.#sort, start, (end - start) / Entry.size, spare, skip);
    this.#start = this.#at = start;
    this.#end = end;
    this.#skip = skip;
    return this;
  }

  next(): number {
    const count = Math.min(BATCH_ROWS, (this.#end - this.#at) / Entry.size);
    const isFirst = this.#at === this.#start;
    kernel.listPairs(this.#sort, this.#at, count, isFirst, this.#skip, this.keys, this.values, this.shared);
    this.#at += count * Entry.size;
    return count;
  }
}

export class Table {
  /** After `put`: the address of each pair's value in the table. Valid until the next `put` or `append`. */
  readonly states: Address = allocate(WORD_BYTES * COLUMN_ROWS);
  /** How often it has been emptied. An address within it holds for as long as this stays the same. */
  flushes = 0;
  readonly #options: TableOptions;
  readonly #sorted = new SortedPairs();
  readonly #partitionEnds: Address;
  readonly #table: Pointer<"Table">;
  readonly #end: Address;
  readonly #review = new IndexReview();
  #indexedCount = 0;
  #reservedBytes = 0;

  constructor(options: TableOptions) {
    this.#options = options;
    this.#partitionEnds = allocate(WORD_BYTES * options.partitions);
    const heap = allocate(options.bytes);
    this.#table = allocateStruct(TableState, { heap, top: heap, recordCount: 0, index: 0, indexBits: 0 });
    this.#end = (heap + options.bytes) & -CACHE_LINE_BYTES;
  }

  #get(field: StateField): number {
    return readField(TableState, this.#table, field);
  }

  #set(field: StateField, value: number): void {
    writeField(TableState, this.#table, field, value);
  }

  get #usedBytes(): number {
    return this.#get("top") - this.#get("heap") + this.#get("recordCount") * WORKSPACE_BYTES;
  }

  /** The kernels' Table, for a kernel that adds records within what was reserved. */
  get address(): Pointer<"Table"> {
    return this.#table;
  }

  /** From now on, each `put` leaves room for so many further records, with so many bytes of keys and values in all. */
  reserve(count: number, contentBytes: number): void {
    this.#reservedBytes = contentBytes + count * (RECORD_OVERHEAD_BYTES + WORKSPACE_BYTES);
  }

  /** Adds every pair as a record of its own. `values` may be 0. */
  append(keys: Column, values: Column, count: number): void {
    this.#makeRoom(keys, values, count, 0);
    kernel.appendPairs(this.#table, keys, values, count, 0, this.states);
  }

  /**
   * Finds or makes a record for each key. A new one's value is `stateBytes` of zeros, then the cell of `values` if
   * that is not 0; `keep` says whether a later pair's cell takes its place. A key can end up in several
   * records all the same, so whoever reads them must merge. Keys that repeat in another way than the rest should have
   * a `kindNumber` of their own.
   */
  put(
    keys: Column,
    values: Column,
    count: number,
    stateBytes: number,
    keep: number = KEEP_FIRST,
    kindNumber = 0,
  ): void {
    this.#makeRoom(keys, values, count, stateBytes);
    const kind = this.#review.kind(kindNumber);
    if (kind.unindexedRuns > 0) return kernel.appendPairs(this.#table, keys, values, count, stateBytes, this.states);
    const before = this.#get("recordCount");
    while (2 * (this.#indexedCount + count) > 1 << this.#get("indexBits")) this.#growIndex();
    kernel.putPairs(this.#table, keys, values, count, stateBytes, keep, this.states);
    const inserts = this.#get("recordCount") - before;
    this.#indexedCount += inserts;
    kind.lookups += count;
    kind.inserts += inserts;
  }

  #growIndex(): void {
    const oldBits = this.#get("indexBits");
    const oldBytes = oldBits && SLOT_BYTES << oldBits;
    const bits = Math.max(FIRST_INDEX_BITS, oldBits + 1);
    const index = this.#end - (SLOT_BYTES << bits);
    bytes.copyWithin(index - oldBytes, this.#end - oldBytes, this.#end);
    bytes.fill(0, index, this.#end);
    this.#set("index", index);
    this.#set("indexBits", bits);
    kernel.moveSlots(this.#table, index - oldBytes, oldBytes / SLOT_BYTES);
  }

  #makeRoom(keys: Column, values: Column, count: number, stateBytes: number): void {
    const content = kernel.totalLength(keys, count) + (values && kernel.totalLength(values, count));
    const needed =
      content + count * (RECORD_OVERHEAD_BYTES + stateBytes + WORKSPACE_BYTES) + 2 * (SLOT_BYTES << FIRST_INDEX_BITS);
    const room = this.#options.bytes - needed - this.#reservedBytes;
    if (room < 0) throw new ShortOfRoom("a batch of pairs");
    const mayGrow = this.#indexedCount > 0 && !this.#review.skipsIndex;
    const limit = Math.min(room, mayGrow ? MAX_TABLE_BYTES : SORT_RUN_BYTES);
    const used = this.#usedBytes;
    if (used > limit || (mayGrow && this.#review.findsNoUse(used, Math.min(SORT_RUN_BYTES, limit * 0.8), limit)))
      this.flush();
  }

  flush(): void {
    const { partitions, rule, drain } = this.#options;
    const count = this.#get("recordCount");
    if (count === 0) return;
    const spare = this.#end - count * Entry.size;
    const entries = spare - count * Entry.size;
    const skip = rule === "prefix" ? PARTITION_PREFIX_BYTES : 0;
    const ruleCode = rule === "prefix" ? BY_PREFIX : rule === "hash" ? BY_WHOLE_KEY : rule.hashedFields;
    kernel.listEntries(this.#table, entries, spare, ruleCode, partitions, this.#partitionEnds);
    const ends = [entries, ...words.subarray(this.#partitionEnds >> 2, (this.#partitionEnds >> 2) + partitions)];
    drain(this.#get("top") - this.#get("heap"), (partition) => {
      const [start, end] = ends.slice(partition, partition + 2);
      if (start === end) return undefined;
      return this.#sorted.open(start, end, spare + start - entries, skip);
    });
    this.#set("top", this.#get("heap"));
    this.#set("recordCount", 0);
    this.#set("indexBits", 0);
    this.#indexedCount = 0;
    this.flushes++;
    this.#review.endRun();
  }
}
