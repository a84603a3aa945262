// --pivot: each line of the grid becomes one row. Its columns are known only now, and the next step needs a fixed list.
// So the row has its keys, a summary, the cells that options name, and then all names and all cells as JSON arrays.
import { InputError, LimitError, UsageError } from "../../core/errors.ts";
import { MAX_PIVOT_COLUMNS } from "../../core/limits.ts";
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

function summaryOf(cells: string[], addsUp: boolean): string {
  const numbers = cells.filter(Boolean).map(parseDecimal);
  if (numbers.length === 0) return "";
  const summary = numbers.reduce((known, next) =>
    addsUp ? addDecimals(known, next) : isLess(known, next) ? next : known,
  );
  return formatDecimal(summary, true);
}

function pivoter({ columns, keyCount, axis, named, addsUp, emptyCell }: PivotSpec, out: RowWriter): GridWriter {
  const values = new Set<string>();
  const rowKeys = columns.slice(0, keyCount).toSpliced(axis, 1);
  const columnName = (value: string) =>
    rowKeys.some(({ name }) => name === value) ? `${columns[axis].name}=${value}` : value;
  let names: string | undefined;
  let row = new Map<string, string>();
  return {
    addToAxis(value) {
      if (values.has(value))
        throw new InputError(
          `--pivot can't name a column after "${excerpt(value)}", which is not UTF-8; give --encoding`,
        );
      if (values.add(value).size <= MAX_PIVOT_COLUMNS) return;
      throw new LimitError(
        `--pivot can make ${MAX_PIVOT_COLUMNS} columns at most, and ${columns[axis].name} has more values\n` +
          "Choose some with --where, or pivot on another field.",
      );
    },
    beginLine(cells) {
      const unknown = named.find((name) => !values.has(name));
      if (unknown !== undefined) throw new UsageError(unknownField(unknown, "the pivoted result", [...values]));
      for (let key = 0; key < keyCount; key++)
        if (key !== axis) out.bytes(cellStart(cells, key), cellLength(cells, key));
      row = new Map();
    },
    addRow: (cells) => row.set(cellText(cells, axis), cellText(cells, keyCount)),
    endLine() {
      const cellOf = (name: string) => row.get(name) ?? emptyCell;
      out.literal(columns[keyCount].type === "number" ? summaryOf([...row.values()], addsUp) : "");
      for (const name of named) out.text(cellOf(name));
      out.text((names ??= JSON.stringify(Array.from(values, columnName))));
      out.text(JSON.stringify(Array.from(values, cellOf)));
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
