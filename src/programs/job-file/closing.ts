// Writes the result of a job whose last loop has been ended by `until`. That is known only after a round has handed its
// pairs over, so this step turns each of that round's parts into a part of the output, with its pairs in the same order.
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import { fixedColumn } from "../../kernels/columns.ts";
import { type Column, PARTITION_PREFIX_BYTES } from "../../kernels/exports.ts";
import { bytes } from "../../kernels/kernel.ts";
import type { WritePair } from "../../output/pair-writer.ts";
import { partWriter } from "./columns.ts";
import { handedOverPairs, PAIR_FIELD } from "./handed-over.ts";

/** A key is the number of the part, and the pair's offset in it. */
const OFFSET_BYTES = 6;
const KEY_BYTES = PARTITION_PREFIX_BYTES + OFFSET_BYTES;

function writePairs(write: WritePair, column: Column, count: number): void {
  for (const [key, value] of handedOverPairs(column, count)) write(key, value);
}

function createMapper(context: MapContext): Mapper {
  const reader = context.read([PAIR_FIELD], "none");
  const { rows } = reader;
  const pairs = rows.field(PAIR_FIELD);
  if (context.partitions === 0) {
    const write = partWriter(context);
    return { reader, map: () => writePairs(write, pairs, rows.count), finish() {} };
  }
  const [keys, cells] = fixedColumn(KEY_BYTES);
  const table = context.table("prefix");
  return {
    reader,
    map() {
      for (let row = 0, at = cells; row < rows.count; row++, at += KEY_BYTES) {
        bytes.writeUInt16LE(reader.input!.index, at);
        bytes.writeUIntBE(rows.offsetOf(row), at + PARTITION_PREFIX_BYTES, OFFSET_BYTES);
      }
      table.append(keys, pairs, rows.count);
    },
    finish: () => table.flush(),
  };
}

export function load(): Program {
  return {
    createMapper,
    reduce(pairs, context) {
      const write = partWriter(context);
      for (let count; (count = pairs.next()) > 0;) writePairs(write, pairs.values, count);
    },
  };
}
