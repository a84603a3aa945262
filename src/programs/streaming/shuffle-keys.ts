// How pairs travel through the shuffle, which knows only byte order and partition prefixes.
//
// With a comparator, the shuffle's key is made of the key's fields, and the pair itself travels wrapped in the value.
import type { MapContext } from "../../engine/task/map-context.ts";
import { copyColumn, fixedColumn, joiner, type Piece } from "../../kernels/columns.ts";
import { type Address, type Column, KeySpec as KeySpecStruct, PARTITION_PREFIX_BYTES } from "../../kernels/exports.ts";
import { kernel, words } from "../../kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn, BATCH_ROWS, clearScratch, WORD_BYTES } from "../../kernels/memory.ts";
import { allocateStruct } from "../../kernels/structs.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { Table, TableOptions } from "../../shuffle/table.ts";
import type { KeySpec } from "./key-specs.ts";
import type { PairColumns, PairSink } from "./lines.ts";
import { type AddPairs, longFolder } from "./long-values.ts";
import type { KeyFields, Partitioning, StreamingSpec } from "./spec.ts";

const HASH_FACTOR = 31;
const DIGIT_ZERO = 0x30;

/** Works on a batch of so many rows. */
type BatchAction = (count: number) => void;

function rangeFinder(
  keys: Column,
  separator: string,
  spec: KeySpec,
): { ranges: Column; presence: Column; find: BatchAction } {
  const { startField, startByte, endField, endByte, numeric } = spec;
  const [start, separatorLength] = allocateBytes(separator);
  const layout = allocateStruct(KeySpecStruct, {
    separator: start,
    separatorLength,
    startField,
    startByte,
    endField,
    endByte,
    isNumeric: numeric,
  });
  const [ranges, presence] = [allocateColumn(), allocateColumn()];
  return { ranges, presence, find: (count) => kernel.keyRanges(keys, count, layout, ranges, presence) };
}

/** Writes the hash of each key to `hashes`. */
function hasher(partitioning: Partitioning, keys: Column, hashes: Address): BatchAction {
  if (partitioning === "string") return (count) => kernel.hashAsJavaStrings(keys, count, hashes);
  const finders =
    typeof partitioning === "object"
      ? partitioning.specs.map((spec) => rangeFinder(keys, partitioning.separator, { ...spec, numeric: false }))
      : [{ ranges: keys, find() {} }];
  // A LongWritable's hash is its low 32 bits, which is what reading its digits leaves.
  const [factor, zero] = partitioning === "long" ? [10, DIGIT_ZERO] : [HASH_FACTOR, 0];
  return (count) => {
    words.fill(partitioning === "text" ? 1 : 0, hashes >> 2, (hashes >> 2) + count);
    for (const { ranges, find } of finders) {
      find(count);
      kernel.foldHashes(ranges, count, hashes, factor, zero);
    }
  };
}

/** The pieces of a key whose byte order is the comparator's. What they need is added to `actions`. */
function orderedPieces({ separator, specs }: KeyFields, keys: Column, actions: BatchAction[]): Piece[] {
  return specs.flatMap((spec) => {
    const { ranges, presence, find } = rangeFinder(keys, separator, spec);
    const column = spec.numeric ? allocateColumn() : ranges;
    actions.push(find);
    if (spec.numeric) actions.push((count) => kernel.orderNumbers(ranges, count, column, true));
    return [
      { column: presence, descending: spec.reverse },
      { column, delimited: true, descending: spec.reverse },
    ];
  });
}

interface CollectorOptions {
  /** Its share of the memory that is left, and what takes its pairs, as for `MapContext.table`. */
  share?: number;
  drain?: TableOptions["drain"];
  /** Gives the partition of each batch, in place of the job's partitioner. */
  partition?: () => number;
}

/** Gathers map output. Its table is made by `open`, which must come after the mapper's other allocations. */
export class Collector {
  readonly add: PairSink;
  readonly open: () => void;
  #table!: Table;

  constructor(
    context: MapContext,
    { partitioning, order, reducer }: StreamingSpec,
    { keys, values }: PairColumns,
    { share, drain, partition }: CollectorOptions = {},
  ) {
    const actions: BatchAction[] = [];
    const keyPieces = order ? orderedPieces(order, keys, actions) : [{ column: keys }];
    const valuePieces = [{ column: values }];
    if (order) {
      const [column, lengths] = fixedColumn(WORD_BYTES);
      actions.push((count) => kernel.writeLengths(keys, count, lengths));
      valuePieces.unshift({ column }, { column: keys });
    }
    const needsPrefix = context.partitions > 1 && Boolean(partition || order || partitioning !== "text");
    if (needsPrefix) {
      const [column, prefixes] = fixedColumn(PARTITION_PREFIX_BYTES);
      const hashes = allocate(WORD_BYTES * BATCH_ROWS);
      actions.push(
        partition
          ? (count) => words.fill(partition(), hashes >> 2, (hashes >> 2) + count)
          : hasher(partitioning, keys, hashes),
        (count) => kernel.writePartitions(hashes, count, context.partitions, prefixes),
      );
      keyPieces.unshift({ column });
    }
    const [joinKeys, joinValues] = [joiner(keyPieces), joiner(valuePieces)];
    // With a comparator, keys that differ may sort as equal, and the order of their pairs decides the groups.
    const addPairs: AddPairs =
      reducer === "aggregate" && !order ? longFolder(keys) : (table, ...batch) => table.append(...batch);
    this.open = () => (this.#table = context.table(needsPrefix ? "prefix" : "hash", share, drain));
    this.add = (count) => {
      clearScratch();
      for (const action of actions) action(count);
      addPairs(this.#table, joinKeys(count), joinValues(count), count);
    };
  }

  flush(): void {
    this.#table.flush();
  }
}

/** Puts the pairs of a shuffled batch into `into` as they were collected. */
export function restorePairs({ order }: StreamingSpec, shuffled: Pairs, count: number, into: PairColumns): void {
  if (order) return kernel.unwrapPairs(shuffled.values, count, into.keys, into.values);
  copyColumn(into.keys, shuffled.keys, count);
  copyColumn(into.values, shuffled.values, count);
}
