// --pivot: each line of the grid becomes one row. Its columns are known only now, and a next step needs a fixed list.
// For that, the row has its keys, a summary, the cells that options name, and then all names and all cells as JSON arrays.
import { InputError, LimitError, UsageError } from "../../core/errors.ts";
import { MAX_PIVOT_COLUMNS } from "../../core/limits.ts";
import { sum } from "../../core/sum.ts";
import { excerpt, unknownField } from "../../core/wording.ts";
import { addDecimals, formatDecimal, isLess, parseDecimal } from "../../encoding/decimal.ts";
import type { Program } from "../../engine/task/program.ts";
import { cellLength, cellStart, cellText } from "../../kernels/columns.ts";
import type { Address } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateBytes } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import { gridMapper, type GridSpec, type GridWriter, walkGrid } from "./grid.ts";

export interface PivotSpec extends GridSpec {
  /** The values of the axis that options use as columns. */
  named: string[];
  /** A row's summary, which goes by the aggregate's name, is the sum of its cells. Otherwise it is the largest. */
  addsUp: boolean;
  emptyCell: string;
  /** No step follows, so this one writes the result itself, with a cell for each column. */
  isLast: boolean;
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

/** The values of the axis, each of which gets a column. */
class PivotColumns {
  readonly places = new Map<string, number>();
  /** Each value's bytes in kernel memory. */
  readonly values: [start: Address, length: number][] = [];
  readonly keyNames: string[];
  readonly #field: string;

  constructor({ columns, keyCount, axis }: PivotSpec) {
    this.#field = columns[axis].name;
    this.keyNames = columns
      .slice(0, keyCount)
      .toSpliced(axis, 1)
      .map(({ name }) => name);
  }

  readonly add = (content: Buffer): void => {
    const value = content.toString();
    if (this.places.has(value))
      throw new InputError(
        `--pivot can't name a column after "${excerpt(value)}", which is not UTF-8; give --encoding`,
      );
    if (this.places.set(value, this.places.size).size > MAX_PIVOT_COLUMNS) {
      throw new LimitError(
        `--pivot can make ${MAX_PIVOT_COLUMNS} columns at most, and ${this.#field} has more values\n` +
          "Choose some with --where, or pivot on another field.",
      );
    }
    this.values.push(allocateBytes(content));
  };

  get names(): string[] {
    return Array.from(this.places.keys(), (value) =>
      this.keyNames.includes(value) ? `${this.#field}=${value}` : value,
    );
  }
}

/** Writes rows for the next step. */
function packingPivoter(spec: PivotSpec, out: RowWriter): GridWriter {
  const { columns, keyCount, axis, named, addsUp, emptyCell } = spec;
  const pivoted = new PivotColumns(spec);
  const { places } = pivoted;
  let names: Buffer | undefined;
  /** The line's cell for each value, and those of them that the result has. */
  let line: string[] = [];
  let given: string[] = [];
  return {
    addToAxis: pivoted.add,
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
      out.content((names ??= Buffer.from(JSON.stringify(pivoted.names))));
      out.text(JSON.stringify(line));
      out.endRow();
    },
  };
}

/** Writes the result itself, cell by cell as the rows come. */
function lastPivoter(spec: PivotSpec, out: RowWriter): GridWriter {
  const { columns, keyCount, axis, emptyCell } = spec;
  const pivoted = new PivotColumns(spec);
  const { values } = pivoted;
  const empty = allocateBytes(emptyCell);
  const write = (column: number, start: Address, length: number) =>
    columns[column].type === "number" ? out.number(start, length) : out.bytes(start, length);
  let place = 0;
  return {
    addToAxis: pivoted.add,
    beginLine(cells) {
      if (out.rowCount === 0) out.nameColumns([...pivoted.keyNames, ...pivoted.names]);
      for (let key = 0; key < keyCount; key++)
        if (key !== axis) write(key, cellStart(cells, key), cellLength(cells, key));
      place = 0;
    },
    addRow(cells) {
      while (kernel.compare(cellStart(cells, axis), cellLength(cells, axis), ...values[place++]) !== 0)
        write(keyCount, ...empty);
      write(keyCount, cellStart(cells, keyCount), cellLength(cells, keyCount));
    },
    endLine() {
      for (; place < values.length; place++) write(keyCount, ...empty);
      out.endRow();
    },
  };
}

export function load(spec: PivotSpec): Program {
  const pivoter = spec.isLast ? lastPivoter : packingPivoter;
  return {
    createMapper: (context) => gridMapper(context, spec),
    reduce: (pairs, context) => walkGrid(pairs, spec, pivoter(spec, context.output())),
  };
}
