// Combines a full table's pairs into a second table, which spills when it is full in its turn.
import { KIB } from "../../core/units.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { ShapeList } from "../../encoding/dictionary.ts";
import { readKey } from "../../encoding/keys.ts";
import { writeValue } from "../../encoding/values.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Definition } from "../../job/types.ts";
import { type Address, PARTITION_PREFIX_BYTES } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, RECORD_ROOM } from "../../kernels/memory.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { Table } from "../../shuffle/table.ts";
import type { Aggregation } from "./aggregation.ts";
import { callCombine } from "./emit-guard.ts";
import { Groups } from "./groups.ts";
import { jobError } from "./job-error.ts";
import { type KeyLayout, showKey } from "./key-layout.ts";
import { PairBatch, STATE, TALLY } from "./pair-batch.ts";
import { GroupValues } from "./values.ts";

const BATCH_BYTES = 128 * KIB;
const TABLE_SHARE = 0.35;

export class Combiner {
  /** Stays true if combining throws. */
  isBusy = false;
  readonly #context: MapContext;
  readonly #combineGroup: (groups: Groups) => void;
  readonly #start = allocate(BATCH_BYTES + RECORD_ROOM);
  readonly #out = new Cursor(bytes, this.#start, this.#start + BATCH_BYTES + RECORD_ROOM);
  readonly #batch = new PairBatch();
  readonly #table: Table;
  readonly #shapes: ShapeList;
  #partition = 0;

  /** A table can't wait for a promise. A combiner may run any number of times, so an async one runs none. */
  static create(
    context: MapContext,
    job: Definition,
    layout: KeyLayout,
    aggregation?: Aggregation,
  ): Combiner | undefined {
    const isNeeded = aggregation
      ? aggregation.strategy === "tally" || aggregation.strategy === "values"
      : job.combine?.constructor === Function;
    return isNeeded ? new Combiner(context, job, layout, aggregation) : undefined;
  }

  private constructor(context: MapContext, job: Definition, layout: KeyLayout, aggregation?: Aggregation) {
    this.#context = context;
    this.#shapes = new ShapeList(context.dictionary);
    this.#combineGroup = (groups) => {
      // A table's keys stay where they are.
      const { keyStart, keyLength } = groups;
      try {
        if (aggregation) this.#fold(groups, aggregation);
        else this.#call(groups, job, layout);
      } catch (error) {
        const key = showKey(readKey(new Cursor(bytes), keyStart, keyLength));
        throw jobError(error, `in ${aggregation ? "an aggregator" : "combine"}, at the key ${key}: `);
      }
    };
    this.#table = context.table("prefix", TABLE_SHARE);
  }

  combine(pairsOf: (partition: number) => Pairs | undefined): void {
    this.isBusy = true;
    for (this.#partition = 0; this.#partition < this.#context.partitions; this.#partition++) {
      const pairs = pairsOf(this.#partition);
      const groups = pairs && new Groups(pairs, undefined, this.#context.heartbeat);
      while (groups?.nextGroup()) this.#combineGroup(groups);
    }
    this.isBusy = false;
  }

  #call(groups: Groups, job: Definition, layout: KeyLayout): void {
    const values = new GroupValues(groups);
    callCombine(job, groups.key(), values, (key, value) => {
      const start = this.#beginPair();
      layout.write(this.#out, key);
      const keyEnd = this.#out.at;
      writeValue(this.#out, value, this.#shapes);
      this.#endPair(start, keyEnd);
    });
    values.close();
  }

  /** The kernel's tallies and counts are small already, and pass as they are. */
  #fold(groups: Groups, aggregation: Aggregation): void {
    const { keyStart, keyLength } = groups;
    let states: unknown[] | undefined;
    while (groups.nextPair()) {
      if (groups.valueLength === 0 || bytes[groups.valueStart] !== TALLY)
        groups.foldPair(aggregation, (states ??= aggregation.init()));
      else {
        const start = this.#beginPair();
        const keyEnd = this.#copy(keyStart, keyLength);
        this.#copy(groups.valueStart, groups.valueLength);
        this.#endPair(start, keyEnd);
      }
    }
    if (!states) return;
    const start = this.#beginPair();
    const keyEnd = this.#copy(keyStart, keyLength);
    this.#out.writeByte(STATE);
    writeValue(this.#out, states, this.#shapes);
    this.#endPair(start, keyEnd);
  }

  #copy(start: Address, length: number): Address {
    this.#out.reserve(length);
    kernel.copyBytes(this.#out.at, start, length);
    return (this.#out.at += length);
  }

  #beginPair(): Address {
    view.setUint16(this.#out.at, this.#partition, true);
    return (this.#out.at += PARTITION_PREFIX_BYTES) - PARTITION_PREFIX_BYTES;
  }

  #endPair(start: Address, keyEnd: Address): void {
    this.#batch.add(start, keyEnd, keyEnd, this.#out.at);
    if (this.#batch.count === BATCH_ROWS || this.#out.at - this.#start > BATCH_BYTES) this.#flush();
  }

  #flush(): void {
    this.#table.append(this.#batch.keys, this.#batch.values, this.#batch.take());
    this.#out.at = this.#start;
  }

  finish(): void {
    this.#flush();
    this.#table.flush();
  }
}
