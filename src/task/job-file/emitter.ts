// The map side of a job file: from `emit` to the table.
import { crc32 } from "node:zlib";
import { KIB } from "../../core/units.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { writeItem } from "../../encoding/keys.ts";
import { writeValue } from "../../encoding/values.ts";
import type { Definition } from "../../job/types.ts";
import { cellEnd, cellStart, setCell } from "../../kernels/columns.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, doubles, kernel, view, words } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, RECORD_ROOM } from "../../kernels/memory.ts";
import { HASH_THE_REST, type Table } from "../../shuffle/table.ts";
import type { MapContext } from "../map-context.ts";
import { type Aggregation, isMissing } from "./aggregation.ts";
import { Combiner } from "./combiner.ts";
import type { KeyLayout } from "./key-layout.ts";
import { PairBatch, SPREAD } from "./pair-batch.ts";

const BATCH_BYTES = 128 * KIB;
const COUNT_BYTES = 8;

export class Emitter {
  readonly #context: MapContext;
  readonly #job: Definition;
  readonly #layout: KeyLayout;
  readonly #aggregation: Aggregation | undefined;
  readonly #lane: Aggregation["lane"];
  readonly #partitions: number;
  readonly #start = allocate(2 * BATCH_BYTES + 2 * RECORD_ROOM);
  readonly #out = new Cursor(bytes, this.#start, this.#start + BATCH_BYTES + 2 * RECORD_ROOM);
  /** Pairs whose values the kernel counts or tallies, pairs with encoded values, and a group's single values. */
  readonly #tallied = new PairBatch();
  readonly #encoded = new PairBatch();
  readonly #spread = new PairBatch();
  readonly #numbers = allocate(8 * BATCH_ROWS);
  readonly #refused = allocate(4 * BATCH_ROWS);
  readonly #combiner: Combiner | undefined;
  readonly #table: Table;
  #count = 0;
  #holdsUnfolded = false;

  constructor(context: MapContext, job: Definition, layout: KeyLayout, aggregation: Aggregation | undefined) {
    this.#context = context;
    this.#job = job;
    this.#layout = layout;
    this.#aggregation = aggregation;
    this.#lane = aggregation?.lane ?? "values";
    this.#partitions = context.partitions;
    const rule = context.partitions > 1 ? "prefix" : "hash";
    const combiner = (this.#combiner = Combiner.create(context, job, layout, aggregation));
    this.#table = context.table(rule, 1, (size, pairsOf) => {
      if (combiner && this.#holdsUnfolded) combiner.combine(pairsOf);
      else context.runWriter.write(size, pairsOf);
      this.#holdsUnfolded = false;
    });
  }

  emit(key: unknown, value: unknown): void {
    const out = this.#out;
    const start = out.at;
    if (this.#partitions > 1) out.at += 2;
    this.#layout.write(out, key);
    const end = out.at;
    if (this.#partitions > 1) view.setUint16(start, this.#partitionOf(key, value, start + 2, end), true);

    const lane = this.#lane;
    if (lane === "count" || (lane === "tally" && typeof value === "number")) {
      if (lane === "tally") doubles[(this.#numbers >> 3) + this.#tallied.count] = value as number;
      setCell(this.#tallied.keys, this.#tallied.count++, start, end - start);
    } else {
      this.#aggregation?.check(value);
      writeValue(out, value);
      this.#encoded.add(start, end, end, out.at);
    }
    if (this.#aggregation?.spreads && !isMissing(value)) this.#addSpread(start, end, value);
    if (++this.#count === BATCH_ROWS || out.at - this.#start > BATCH_BYTES) this.#flush();
  }

  /** Strings and whole numbers go where Hadoop sends a Text and a LongWritable. */
  #partitionOf(key: unknown, value: unknown, start: Address, end: Address): number {
    const layout = this.#layout;
    const partitions = this.#partitions;
    if (this.#job.partition) return layout.chosenPartition(key, value, partitions);
    if (typeof key === "string" && layout.hasPlainStrings) return HASH_THE_REST;
    const groupKey = layout.groupBy === 1 ? (key as unknown[])[0] : key;
    let hash: number;
    if (typeof groupKey === "string") {
      this.#out.writeText(groupKey);
      hash = kernel.hadoopHash(end, this.#out.at - end);
      this.#out.at = end;
    } else if (typeof groupKey === "bigint") hash = Number(BigInt.asIntN(32, groupKey));
    else if (Number.isInteger(groupKey)) hash = groupKey as number;
    else hash = crc32(bytes.subarray(start, layout.groupEnd(bytes, start, end)));
    return (hash & 0x7fffffff) % partitions;
  }

  #addSpread(keyStart: Address, keyEnd: Address, value: unknown): void {
    const out = this.#out;
    const start = out.at;
    const length = this.#layout.groupEnd(bytes, keyStart + (this.#partitions > 1 ? 2 : 0), keyEnd) - keyStart;
    out.reserve(length);
    kernel.copyBytes(start, keyStart, length);
    out.at += length;
    out.writeByte(SPREAD);
    writeItem(out, value, true);
    this.#spread.add(start, out.at, 0, 0);
  }

  #flush(): void {
    const table = this.#table;
    const lane = this.#lane;
    if (this.#tallied.count > 0) this.#flushTallied();
    if (this.#encoded.count > 0) {
      const { keys, values } = this.#encoded;
      if (lane === "first" || lane === "last") table.put(keys, values, this.#encoded.take(), 0, lane === "last");
      else table.append(keys, values, this.#encoded.take());
      this.#holdsUnfolded = true;
    }
    if (this.#spread.count > 0) this.#putCounted(this.#spread);
    this.#context.counters.mapOutputRecords += this.#count;
    this.#count = 0;
    this.#out.at = this.#start;
  }

  /** A state begins with a zero byte, which is the mark TALLY. */
  #putCounted(batch: PairBatch): void {
    this.#table.put(batch.keys, 0, batch.count, 1 + COUNT_BYTES);
    kernel.countRows(this.#table.states, batch.take(), 1);
  }

  #flushTallied(): void {
    const { keys } = this.#tallied;
    if (this.#lane === "count") return this.#putCounted(this.#tallied);
    const count = this.#tallied.take();
    const { needsRange } = this.#aggregation!;
    this.#table.put(keys, 0, count, 1 + (needsRange ? 40 : 24));
    const refusals = kernel.tallyDoubles(this.#table.states, count, 1, this.#numbers, needsRange, this.#refused);
    for (let index = 0; index < refusals; index++) {
      const row = words[(this.#refused >> 2) + index];
      const start = this.#out.at;
      writeValue(this.#out, doubles[(this.#numbers >> 3) + row]);
      this.#encoded.add(cellStart(keys, row), cellEnd(keys, row), start, this.#out.at);
    }
  }

  finish(): void {
    this.#flush();
    this.#table.flush();
    this.#combiner?.finish();
  }
}
