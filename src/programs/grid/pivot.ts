// --pivot: each line of the grid becomes one row. Its columns are known only now, and the next step needs a fixed list.
// So the row has its keys, a summary, the cells that options name, and then all names and all cells as JSON arrays.
import { InputError, LimitError, UsageError } from "../../core/errors.ts";
import { MAX_PIVOT_COLUMNS } from "../../core/limits.ts";
import { sum } from "../../core/sum.ts";
import { excerpt, unknownField } from "../../core/wording.ts";
import { addDecimals, formatDecimal, isLess, parseDecimal } from "../../encoding/decimal.ts";
import type { Program } from "../../engine/task/program.ts";
import { cellLength, cellStart, cellText } from "../../kernels/columns.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import { gridMapper, type GridSpec, type GridWriter, walkGrid } from "./grid.ts";

export interface PivotSpec extends GridSpec {
  /** The values of the axis that options use as columns. */
  named: string[];
  /** A row's summary, which goes by the aggregate's name, is the sum of its cells. Otherwise it is the largest. */
  addsUp: boolean;
  emptyCell: string;
}

/** The most columns of such numbers still have an exact sum as a double. */
const SMALL_WHOLE = /^-?\d{1,12}$/;

function summaryOf(cells: string[], addsUp: boolean): string {
  if (addsUp && cells.every((cell) => SMALL_WHOLE.test(cell))) return String(sum(cells));
  const numbers = cells.filter(Boolean).map(parseDecimal);
  if (numbers.length === 0) return "";
  const summary = numbers.reduce((known, next) =>
    addsUp ? addDecimals(known, next) : isLess(known, next) ? next : known,
  );
  return formatDecimal(summary, true);
}

function pivoter({ columns, keyCount, axis, named, addsUp, emptyCell }: PivotSpec, out: RowWriter): GridWriter {
  /** The place of each value of the axis. */
  const places = new Map<string, number>();
  const rowKeys = columns.slice(0, keyCount).toSpliced(axis, 1);
  const columnName = (value: string) =>
    rowKeys.some(({ name }) => name === value) ? `${columns[axis].name}=${value}` : value;
  let names: Buffer | undefined;
  /** The line's cell for each value, and those of them that the result has. */
  let line: string[] = [];
  let given: string[] = [];
  return {
    addToAxis(value) {
      if (places.has(value))
        throw new InputError(
          `--pivot can't name a column after "${excerpt(value)}", which is not UTF-8; give --encoding`,
        );
      if (places.set(value, places.size).size <= MAX_PIVOT_COLUMNS) return;
      throw new LimitError(
        `--pivot can make ${MAX_PIVOT_COLUMNS} columns at most, and ${columns[axis].name} has more values\n` +
          "Choose some with --where, or pivot on another field.",
      );
    },
    beginLine(cells) {
      const unknown = named.find((name) => !places.has(name));
      if (unknown !== undefined) throw new UsageError(unknownField(unknown, "the pivoted result", [...places.keys()]));
      for (let key = 0; key < keyCount; key++)
        if (key !== axis) out.bytes(cellStart(cells, key), cellLength(cells, key));
      line = Array(places.size).fill(emptyCell);
      given = [];
    },
    addRow: (cells) => given.push((line[places.get(cellText(cells, axis))!] = cellText(cells, keyCount))),
    endLine() {
      out.literal(columns[keyCount].type === "number" ? summaryOf(given, addsUp) : "");
      for (const name of named) out.text(line[places.get(name)!]);
      out.content((names ??= Buffer.from(JSON.stringify(Array.from(places.keys(), columnName)))));
      out.text(JSON.stringify(line));
      out.endRow();
    },
  };
}

export function load(spec: PivotSpec): Program {
  return {
    createMapper: (context) => gridMapper(context, spec),
    reduce: (pairs, context) => walkGrid(pairs, spec, pivoter(spec, context.output())),
  };
}
