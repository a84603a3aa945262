// The reduce side of a join: gives each record's position the row of its key, and sorts those back into input order.
import type { SortedOutput } from "../../engine/task/ahead.ts";
import { OUTPUT_BYTES } from "../../engine/task/task-context.ts";
import { cellBytes } from "../../kernels/columns.ts";
import { Matching, Span } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, freeBytes, RECORD_ROOM } from "../../kernels/memory.ts";
import { allocateStruct, readField, writeField } from "../../kernels/structs.ts";
import { repeatedKey, type TableFile } from "../../query/lookup/table.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { RunWriter } from "../../shuffle/run-writer.ts";
import { Table } from "../../shuffle/table.ts";

export function matchPairs(pairs: Pairs, table: TableFile, newPath: () => string): SortedOutput {
  const state = allocateStruct(Matching, { row: 0, rowLength: 0, longestMatch: 0, secondRow: -1 });
  const get = (field: keyof typeof Matching.offsets) => readField(Matching, state, field);
  const [positions, rows] = [allocateColumn(), allocateColumn()];
  const savedRow = allocate(RECORD_ROOM);
  const writer = new RunWriter(1, newPath);
  const sorter = new Table({
    bytes: freeBytes() - OUTPUT_BYTES,
    partitions: 1,
    rule: "hash",
    drain: (size, pairsOf) => writer.write(size, pairsOf),
  });
  for (let count; (count = pairs.next()) > 0;) {
    const matches = kernel.matchProbes(state, pairs.values, pairs.shared, count, positions, rows);
    if (get("secondRow") >= 0) throw repeatedKey(table, cellBytes(pairs.keys, get("secondRow")));
    // A batch may have one long row over and over.
    const step = Math.max(1, Math.floor(RECORD_ROOM / get("longestMatch")));
    for (let first = 0; first < matches; first += step)
      sorter.append(positions + Span.size * first, rows + Span.size * first, Math.min(step, matches - first));

    // The last key may go on in the next batch.
    const [row, rowLength] = [get("row"), get("rowLength")];
    if (row === 0 || row === savedRow) continue;
    bytes.copyWithin(savedRow, row, row + rowLength);
    writeField(Matching, state, "row", savedRow);
  }
  sorter.flush();
  return { runs: writer.runs, longestValueBytes: get("longestMatch") };
}
