// What --fill and --pivot share. Both see the result as a grid: one key is its axis, and each combination of the other
// keys is a line. Both must know the axis of the whole result before they write the first line, so every part gets it
// in pairs that sort before all rows.
//
//   a value of the axis   key: AXIS, the value in sortable form          value: its text
//   a row                 key: ROW, the other keys, the axis likewise    value: all its cells
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper } from "../../engine/task/program.ts";
import { cellBytes, cellEnd, cellStart, constantColumn, joiner } from "../../kernels/columns.ts";
import { type Column, Span } from "../../kernels/exports.ts";
import { HeldBytes } from "../../kernels/held-bytes.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate } from "../../kernels/memory.ts";
import type { OperatorSpec } from "../../query/spec.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { ResultColumn } from "../arrange/plan.ts";
import { ResultReader } from "../arrange/result-reader.ts";

const AXIS = 0;
const ROW = 1;

export interface GridSpec {
  /** The keys, then the aggregates. */
  columns: ResultColumn[];
  keyCount: number;
  /** The number of the key that is the axis. */
  axis: number;
  operators?: OperatorSpec[];
}

export interface GridWriter {
  /** Gets the axis in order, each value once, before any line. The bytes are valid only during the call. */
  addToAxis(value: Buffer): void;
  /** Gets the cells of a line's first row. They are valid only during a call. */
  beginLine(cells: Column): void;
  /** Gets each row of the line, in the order of the axis. */
  addRow(cells: Column): void;
  endLine(): void;
}

export function gridMapper(context: MapContext, { columns, keyCount, axis, operators }: GridSpec): Mapper {
  const input = new ResultReader(context, columns, operators);
  const { rows, cells } = input;
  const keys = columns
    .slice(0, keyCount)
    .map(({ name, type }, key) => ({ column: input.sortable(name, type, cells[key]), delimited: true }));
  const prefix = (tag: number) => [{ column: input.parts }, { column: constantColumn(Uint8Array.of(tag)) }];
  const joinAxis = joiner([...prefix(AXIS), keys[axis]]);
  const joinKeys = joiner([...prefix(ROW), ...keys.toSpliced(axis, 1), keys[axis]]);
  const joinValues = joiner(cells.map((column) => ({ column, delimited: true })));
  const table = context.table("prefix");
  return {
    reader: input.reader,
    map() {
      input.prepare();
      const scratch = kernel.borrowScratch(0);
      for (let part = 0; part < context.partitions; part++) {
        input.aimAt(part);
        table.put(joinAxis(rows.count), cells[axis], rows.count, 0);
        kernel.keepScratch(scratch);
      }
      input.aimAt(input.part);
      table.append(joinKeys(rows.count), joinValues(rows.count), rows.count);
    },
    finish: () => table.flush(),
  };
}

export function walkGrid(pairs: Pairs, { columns, keyCount }: GridSpec, writer: GridWriter): void {
  const cells = allocate(Span.size * columns.length);
  const line = new HeldBytes();
  for (let count; (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      const key = cellStart(pairs.keys, row);
      if (bytes[key] === AXIS) {
        if (!pairs.repeatsKey(row)) writer.addToAxis(cellBytes(pairs.values, row));
        continue;
      }
      const lineEnd = kernel.splitKey(key + 1, cellEnd(pairs.keys, row), keyCount - 1, cells);
      kernel.splitKey(cellStart(pairs.values, row), cellEnd(pairs.values, row), columns.length, cells);
      if (line.compareTo(key, lineEnd - key) !== 0) {
        if (line.length > 0) writer.endLine();
        line.hold(key, lineEnd - key);
        writer.beginLine(cells);
      }
      writer.addRow(cells);
    }
  }
  if (line.length > 0) writer.endLine();
}
