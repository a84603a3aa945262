// The map side of a job file: from `emit` to the table.
import { KIB } from "../../core/units.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { ShapeList } from "../../encoding/dictionary.ts";
import { writeValue } from "../../encoding/values.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Definition } from "../../job/types.ts";
import { cellEnd, cellStart, setCell } from "../../kernels/columns.ts";
import {
  type Address,
  HASH_THE_REST,
  PARTITION_PREFIX_BYTES,
  Span,
  KEEP_FIRST,
  KEEP_LAST,
} from "../../kernels/exports.ts";
import { bytes, doubles, view, words } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, RECORD_ROOM, WORD_BYTES } from "../../kernels/memory.ts";
import type { Table } from "../../shuffle/table.ts";
import type { Aggregation } from "./aggregation.ts";
import { Combiner } from "./combiner.ts";
import { hashOfKey } from "./key-hash.ts";
import type { KeyLayout } from "./key-layout.ts";
import { PairBatch } from "./pair-batch.ts";
import { Spreader } from "./spreader.ts";
import { putCounted, Tallies } from "./tallies.ts";
import type { ValueParts } from "./value-parts.ts";

const BATCH_BYTES = 128 * KIB;
/** Shorter string keys are written at once by a loop, and longer ones by a call. The rest wait for their batch. */
const LEAST_BATCHED_UNITS = 13;
const MOST_BATCHED_UNITS = 4096;
/** Up to this share of the pairs, values that the kernel can't tally are not worth a second sort to fold them. */
const FEW_UNFOLDED = 1 / 4;

// V8 compiles a module's own constants into its code, but fetches imported ones at each use.
const [BYTES, WORDS, DOUBLES] = [bytes, words, doubles];
const SPAN_WORDS = Span.size / WORD_BYTES;
const [START, LENGTH] = [Span.offsets.start / WORD_BYTES, Span.offsets.length / WORD_BYTES];

export class Emitter {
  readonly #context: MapContext;
  readonly #layout: KeyLayout;
  readonly #aggregation: Aggregation | undefined;
  readonly #strategy: Aggregation["strategy"];
  readonly #pick: ValueParts["pick"];
  readonly #spreader: Spreader | undefined;
  readonly #partitions: number;
  readonly #choosesParts: boolean;
  readonly #talliesWords: boolean;
  readonly #prefixBytes: number;
  readonly #start = allocate(2 * BATCH_BYTES + 2 * RECORD_ROOM);
  readonly #full = this.#start + BATCH_BYTES;
  readonly #out = new Cursor(bytes, this.#start, this.#start + 2 * BATCH_BYTES + 2 * RECORD_ROOM);
  /** Pairs whose values the kernel counts or tallies, and pairs with encoded values. */
  readonly #tallied = new PairBatch();
  readonly #encoded = new PairBatch();
  readonly #tallies: Tallies;
  readonly #numbers: Address;
  readonly #talliesParts: boolean;
  readonly #combiner: Combiner | undefined;
  readonly #table: Table;
  readonly #shapes: ShapeList;
  #count = 0;
  /** The most that the keys which wait can take. */
  #waitingBytes = 0;
  /** Since the last spill: how many pairs were emitted, and how many went into the table as encoded values. */
  #tableCount = 0;
  #unfoldedCount = 0;

  constructor(context: MapContext, job: Definition, layout: KeyLayout, aggregation: Aggregation | undefined) {
    this.#context = context;
    this.#layout = layout;
    this.#shapes = new ShapeList(context.dictionary);
    this.#aggregation = aggregation;
    this.#strategy = aggregation?.strategy ?? "values";
    this.#pick = aggregation?.parts.pick;
    this.#tallies = new Tallies(aggregation?.tallyPlaces ?? []);
    this.#numbers = this.#tallies.numbers;
    this.#talliesParts = this.#strategy === "tally" && aggregation!.parts.areSeveral;
    this.#spreader = aggregation?.spreads ? new Spreader(aggregation, this.#out) : undefined;
    this.#partitions = context.partitions;
    this.#choosesParts = context.partitions > 1 && layout.choosesParts;
    this.#talliesWords =
      (this.#strategy === "tally" || this.#strategy === "count") && layout.hasPlainStrings && !this.#choosesParts;
    this.#prefixBytes = context.partitions > 1 ? PARTITION_PREFIX_BYTES : 0;
    const rule = context.partitions > 1 ? "prefix" : "hash";
    const combiner = (this.#combiner = Combiner.create(context, job, layout, aggregation));
    this.#table = context.table(rule, 1, (size, pairsOf) => {
      if (combiner && this.#unfoldedCount > (this.#talliesParts ? FEW_UNFOLDED * this.#tableCount : 0))
        combiner.combine(pairsOf);
      else context.runWriter.write(size, pairsOf);
      this.#tableCount = this.#unfoldedCount = 0;
    });
  }

  emit(key: unknown, emitted: unknown): void {
    const value = this.#pick === undefined ? emitted : this.#pick(emitted);
    if (!(this.#talliesWords && typeof key === "string" && typeof value === "number" && this.#tallyWord(key, value)))
      this.#addPair(key, value, emitted);
    if (++this.#count === BATCH_ROWS || this.#out.at + this.#waitingBytes > this.#full) this.#flush();
  }

  /** The commonest pair, a short ASCII key and a number, takes no call. Returns false for any other key. */
  #tallyWord(key: string, value: number): boolean {
    const length = key.length;
    if (length >= LEAST_BATCHED_UNITS) return false;
    const start = this.#out.at;
    const at = start + this.#prefixBytes;
    // Where there is no prefix, these two bytes are written over or left unused.
    BYTES[start] = BYTES[start + 1] = HASH_THE_REST & 0xff;
    let seen = 0;
    for (let index = 0; index < length; index++) seen |= BYTES[at + index] = key.charCodeAt(index);
    if (seen >= 0x80) return false;
    const row = this.#tallied.count++;
    const cell = (this.#tallied.keys >> 2) + SPAN_WORDS * row;
    WORDS[cell + START] = start;
    WORDS[cell + LENGTH] = (this.#out.at = at + length) - start;
    DOUBLES[(this.#numbers >> 3) + row] = value;
    return true;
  }

  /** `value` is what the aggregators take of the `emitted` one. */
  #addPair(key: unknown, value: unknown, emitted: unknown): void {
    const out = this.#out;
    const strategy = this.#strategy;
    const isTallied = strategy === "tally" ? this.#takeNumbers(value) : strategy === "count";
    const batch = isTallied ? this.#tallied : this.#encoded;
    const row = batch.count;
    const start = out.at;
    if (typeof key === "string" && this.#layout.hasPlainStrings) this.#addTextKey(batch, key, emitted);
    else this.#addTypedKey(batch, key, emitted);
    const end = out.at;

    if (!isTallied) {
      this.#aggregation?.check(value);
      writeValue(out, value, this.#shapes);
      setCell(batch.values, row, end, out.at - end);
    }
    batch.count = row + 1;
    this.#spreader?.add(this.#table, start, this.#layout.groupEnd(bytes, start + this.#prefixBytes, end), value);
  }

  #takeNumbers(value: unknown): boolean {
    if (this.#talliesParts) return this.#tallies.takeParts(value as unknown[], this.#tallied.count);
    if (typeof value === "number") DOUBLES[(this.#numbers >> 3) + this.#tallied.count] = value;
    return typeof value === "number";
  }

  #addTextKey(batch: PairBatch, key: string, value: unknown): void {
    const partition = this.#choosesParts ? this.#layout.chosenPartition(key, value, this.#partitions) : HASH_THE_REST;
    if (key.length >= LEAST_BATCHED_UNITS && key.length <= MOST_BATCHED_UNITS) {
      this.#waitingBytes += 3 * key.length + PARTITION_PREFIX_BYTES;
      return batch.texts.add(key, batch.count, partition);
    }
    const out = this.#out;
    const start = out.at;
    if (this.#partitions > 1) {
      view.setUint16(start, partition, true);
      out.at += PARTITION_PREFIX_BYTES;
    }
    out.writeText(key);
    setCell(batch.keys, batch.count, start, out.at - start);
  }

  #addTypedKey(batch: PairBatch, key: unknown, value: unknown): void {
    const out = this.#out;
    const start = out.at;
    const partitions = this.#partitions;
    if (partitions > 1) out.at += PARTITION_PREFIX_BYTES;
    this.#layout.write(out, key);
    setCell(batch.keys, batch.count, start, out.at - start);
    if (partitions === 1) return;
    const partition = this.#choosesParts
      ? this.#layout.chosenPartition(key, value, partitions)
      : (hashOfKey(this.#layout, key, start + PARTITION_PREFIX_BYTES, out) & 0x7fffffff) % partitions;
    view.setUint16(start, partition, true);
  }

  #flush(): void {
    this.#tallied.texts.settle(this.#out, this.#tallied.keys, this.#partitions > 1);
    this.#encoded.texts.settle(this.#out, this.#encoded.keys, this.#partitions > 1);
    if (this.#tallied.count > 0) this.#flushTallied();
    this.#flushEncoded();
    this.#tableCount += this.#count;
    this.#spreader?.flush(this.#table);
    this.#context.counters.mapOutputRecords += this.#count;
    this.#context.heartbeat.beat();
    this.#count = this.#waitingBytes = 0;
    this.#out.at = this.#start;
  }

  #flushTallied(): void {
    if (this.#strategy === "count") return putCounted(this.#table, this.#tallied);
    const { keys } = this.#tallied;
    for (const [row, value] of this.#tallies.flush(this.#table, this.#tallied)) {
      if (this.#encoded.count === BATCH_ROWS) this.#flushEncoded();
      const start = this.#out.at;
      writeValue(this.#out, value);
      this.#encoded.add(cellStart(keys, row), cellEnd(keys, row), start, this.#out.at);
    }
  }

  #flushEncoded(): void {
    const { keys, values } = this.#encoded;
    const count = this.#encoded.take();
    if (count === 0) return;
    if (this.#strategy === "first" || this.#strategy === "last")
      this.#table.put(keys, values, count, 0, this.#strategy === "last" ? KEEP_LAST : KEEP_FIRST);
    else this.#table.append(keys, values, count);
    this.#unfoldedCount += count;
  }

  /** What is thrown now has nothing to do with the current record. */
  get isCombining(): boolean {
    return this.#combiner?.isBusy ?? false;
  }

  finish(): void {
    this.#flush();
    this.#table.flush();
    this.#combiner?.finish();
  }
}
