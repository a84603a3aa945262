// The map side of a job file: from `emit` to the table.
import { KIB } from "../../core/units.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { ShapeList } from "../../encoding/dictionary.ts";
import { writeItem } from "../../encoding/keys.ts";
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
import { bytes, doubles, kernel, view, words } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, RECORD_ROOM, WORD_BYTES } from "../../kernels/memory.ts";
import { COUNT_BYTES, type Table } from "../../shuffle/table.ts";
import type { Aggregation } from "./aggregation.ts";
import { Combiner } from "./combiner.ts";
import { isMissing } from "./folds.ts";
import type { KeyLayout } from "./key-layout.ts";
import { PairBatch, SPREAD } from "./pair-batch.ts";
import { Tallies } from "./tallies.ts";
import { TALLY_AT } from "./tally-layout.ts";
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
  readonly #spreads: boolean;
  readonly #partitions: number;
  readonly #choosesParts: boolean;
  readonly #talliesWords: boolean;
  readonly #prefixBytes: number;
  readonly #start = allocate(2 * BATCH_BYTES + 2 * RECORD_ROOM);
  readonly #full = this.#start + BATCH_BYTES;
  readonly #out = new Cursor(bytes, this.#start, this.#start + 2 * BATCH_BYTES + 2 * RECORD_ROOM);
  /** Pairs whose values the kernel counts or tallies, pairs with encoded values, and a group's single values. */
  readonly #tallied = new PairBatch();
  readonly #encoded = new PairBatch();
  readonly #spread = new PairBatch();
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
    this.#spreads = aggregation?.spreads ?? false;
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
    if (this.#spreads) for (const place of this.#aggregation!.spreadPlaces) this.#addSpread(start, end, value, place);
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
      : (this.#hashOf(key, start + PARTITION_PREFIX_BYTES, out.at) & 0x7fffffff) % partitions;
    view.setUint16(start, partition, true);
  }

  /** Strings and whole numbers go where Hadoop sends a Text and a LongWritable. */
  #hashOf(key: unknown, start: Address, end: Address): number {
    const groupKey = this.#layout.groupBy === 1 ? (key as unknown[])[0] : key;
    if (typeof groupKey === "bigint") return Number(BigInt.asIntN(32, groupKey));
    if (Number.isInteger(groupKey)) return groupKey as number;
    if (typeof groupKey !== "string") {
      // The low bits of that hash hardly differ between encoded numbers.
      const hash = kernel.hadoopHash(start, this.#layout.groupEnd(bytes, start, end) - start);
      return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 8;
    }
    this.#out.writeText(groupKey);
    const hash = kernel.hadoopHash(end, this.#out.at - end);
    this.#out.at = end;
    return hash;
  }

  #addSpread(keyStart: Address, keyEnd: Address, picked: unknown, place: number): void {
    const { parts } = this.#aggregation!;
    const value = parts.at(picked, place);
    if (isMissing(value)) return;
    const out = this.#out;
    const start = out.at;
    const length = this.#layout.groupEnd(bytes, keyStart + this.#prefixBytes, keyEnd) - keyStart;
    out.reserve(length);
    kernel.copyBytes(start, keyStart, length);
    out.at += length;
    out.writeByte(SPREAD);
    if (parts.areSeveral) out.at = out.bytes.writeUInt32BE(place, out.at);
    writeItem(out, value, true);
    this.#spread.add(start, out.at, 0, 0);
    if (this.#spread.count === BATCH_ROWS) this.#putCounted(this.#spread);
  }

  #flush(): void {
    this.#tallied.texts.settle(this.#out, this.#tallied.keys, this.#partitions > 1);
    this.#encoded.texts.settle(this.#out, this.#encoded.keys, this.#partitions > 1);
    if (this.#tallied.count > 0) this.#flushTallied();
    this.#flushEncoded();
    this.#tableCount += this.#count;
    if (this.#spread.count > 0) this.#putCounted(this.#spread);
    this.#context.counters.mapOutputRecords += this.#count;
    this.#context.heartbeat.beat();
    this.#count = this.#waitingBytes = 0;
    this.#out.at = this.#start;
  }

  /** A state begins with a zero byte, which is the mark TALLY. */
  #putCounted(batch: PairBatch): void {
    this.#table.put(batch.keys, 0, batch.count, TALLY_AT.count + COUNT_BYTES);
    kernel.countRows(this.#table.states, batch.take(), TALLY_AT.count);
  }

  #flushTallied(): void {
    if (this.#strategy === "count") return this.#putCounted(this.#tallied);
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
