// A pair's key is the row's part, its keys of the order, and its position, so that rows that tie can be cut into
// ranges too. Its value is the cells that are shown.
import type { Program } from "../../engine/task/program.ts";
import type { Rows } from "../../formats/rows.ts";
import { positionsOf } from "../../input/positions.ts";
import { cellBytes, cellEnd, cellLength, cellStart, cellText, copyColumn, joiner } from "../../kernels/columns.ts";
import { ACCEPTS_LESS, type Column, Span } from "../../kernels/exports.ts";
import { HeldBytes } from "../../kernels/held-bytes.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import { allocateMask } from "../../query/masks.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { recordsWriter } from "../records.ts";
import type { ArrangeSpec, OrderKey, ShownColumn } from "./plan.ts";
import { ResultReader } from "./result-reader.ts";

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/;

/**
 * Returns a function that drops a batch's rows if `top` earlier rows of their part are known to come before them.
 * It remembers one row of each batch, which is enough to drop nearly all.
 */
function outrankedDropper(rows: Rows, keys: Column, top: number): (part: number) => void {
  const met = allocateMask();
  let leaders: Buffer[] = [];
  let bound: Buffer | undefined;
  let leadersPart = 0;
  rows.track(keys);
  return (part) => {
    if (part !== leadersPart) [leaders, bound, leadersPart] = [[], undefined, part];
    if (bound) {
      const start = kernel.borrowScratch(bound.length);
      bytes.set(bound, start);
      kernel.compareCells(keys, rows.count, start, bound.length, ACCEPTS_LESS, met);
      kernel.dropUnmet(met, rows.count);
      rows.settle();
    }
    if (rows.count === 0 || leaders.push(Buffer.from(cellBytes(keys, 0))) < 2 * top) return;
    leaders = leaders.sort(Buffer.compare).slice(0, top);
    bound = leaders[top - 1];
  };
}

/** An expression may give anything, so what a column of numbers holds is checked before it is written as one. */
function writeText(out: RowWriter, text: string, isNumber: boolean): void {
  if (text === "" && isNumber) out.missing();
  else if (isNumber && PLAIN_NUMBER.test(text)) out.literal(text);
  else out.text(text);
}

function writeRow(out: RowWriter, cells: Column, { columns, shown, packedAt }: ArrangeSpec): void {
  if (packedAt !== undefined && out.rowCount === 0) {
    const names: string[] = JSON.parse(cellText(cells, packedAt));
    out.nameColumns(shown.map(({ name }) => name).toSpliced(packedAt, 2, ...names));
  }
  for (let cell = 0; cell < shown.length; cell++) {
    if (cell === packedAt) {
      // The aggregate's own column follows the keys.
      const isNumber = columns[packedAt].type === "number";
      for (const text of JSON.parse(cellText(cells, ++cell))) writeText(out, text, isNumber);
    } else if (shown[cell].type === "text") out.bytes(cellStart(cells, cell), cellLength(cells, cell));
    else if (shown[cell].cell === undefined) writeText(out, cellText(cells, cell), true);
    else out.number(cellStart(cells, cell), cellLength(cells, cell));
  }
  out.endRow();
}

function writeRows(pairs: Pairs, out: RowWriter, spec: ArrangeSpec): void {
  const { shown, top = Infinity, perCount = 0 } = spec;
  const cells = allocate(Span.size * Math.max(shown.length, perCount));
  const section = new HeldBytes();
  let left = top;
  for (let count; (left > 0 || perCount > 0) && (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      const key = cellStart(pairs.keys, row);
      const sectionBytes = perCount && kernel.splitKey(key, cellEnd(pairs.keys, row), perCount, cells) - key;
      if (section.compareTo(key, sectionBytes) !== 0) {
        section.hold(key, sectionBytes);
        left = top;
      }
      if (left === 0) {
        row = pairs.endOfPrefix(row, count, sectionBytes) - 1;
        continue;
      }
      left--;
      kernel.splitKey(cellStart(pairs.values, row), cellEnd(pairs.values, row), shown.length, cells);
      writeRow(out, cells, spec);
    }
  }
}

/** Writes whole batches if every row is wanted and the style treats numbers like text, and otherwise row by row. */
function writeAll(pairs: Pairs, out: RowWriter, spec: ArrangeSpec): void {
  if (out.quotesCells || spec.packedAt !== undefined || spec.top !== undefined) return writeRows(pairs, out, spec);
  const write = recordsWriter(
    out,
    spec.shown.map(({ name }) => name),
  );
  for (let count; (count = pairs.next()) > 0;) write(pairs.values, count);
}

export function load(spec: ArrangeSpec): Program {
  const { columns, operators, order, shown, top, perCount } = spec;
  return {
    createMapper(context) {
      const input = new ResultReader(context, columns, operators);
      const { rows } = input;
      const pieceOf = ({ name, by, descending }: OrderKey) => ({
        column: input.sortable(name, by),
        delimited: true,
        descending,
      });
      const [positions, writePositions] = positionsOf(input.reader);
      const joinKeys = joiner([{ column: input.parts }, ...order.map(pieceOf), { column: positions }]);
      const cellsOf = ({ cell, name }: ShownColumn) => (cell === undefined ? rows.field(name) : input.cells[cell]);
      const joinValues = joiner(shown.map((column) => ({ column: cellsOf(column), delimited: true })));
      const keys = allocateColumn();
      const dropOutranked = top === undefined || perCount ? undefined : outrankedDropper(rows, keys, top);
      const table = context.table("prefix");
      return {
        reader: input.reader,
        map() {
          input.prepare();
          input.aimAt(input.part);
          writePositions();
          copyColumn(keys, joinKeys(rows.count), rows.count);
          dropOutranked?.(input.part);
          table.append(keys, joinValues(rows.count), rows.count);
        },
        finish: () => table.flush(),
      };
    },
    reduce: (pairs, context) => writeAll(pairs, context.output(), spec),
  };
}
