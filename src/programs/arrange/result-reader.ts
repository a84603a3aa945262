import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import { orderedNumbers } from "../../formats/numbers.ts";
import { type Ordered, parseAll, type Parser } from "../../formats/parser.ts";
import { clearVerdicts, type Rows } from "../../formats/rows.ts";
import { orderedTimes } from "../../formats/times.ts";
import type { RecordReader } from "../../input/reader.ts";
import { fixedColumn, setCell } from "../../kernels/columns.ts";
import { type Column, PARTITION_PREFIX_BYTES, VERDICTS } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocateBytes, allocateColumn } from "../../kernels/memory.ts";
import { createOperators, type Operator } from "../../query/operators.ts";
import { scopeOf } from "../../query/scope.ts";
import type { OperatorSpec } from "../../query/spec.ts";
import type { OrderKey, ResultColumn } from "./plan.ts";

/** Sorts after every number's ordered form. */
const AFTER_NUMBERS = Uint8Array.of(0xff, 0xff);

function numbersFirst(rows: Rows, _field: string, cells: Column): Ordered {
  const column = allocateColumn();
  const after = allocateBytes(AFTER_NUMBERS);
  const parse = () => {
    kernel.orderNumbers(cells, rows.count, column, false);
    for (let row = 0; row < rows.count; row++) if (bytes[VERDICTS + row]) setCell(column, row, ...after);
    clearVerdicts();
    return true;
  };
  return { column, parse };
}

const ORDERS = { number: orderedNumbers, time: orderedTimes, "numbers first": numbersFirst };

/** Reads the rows of the step before under their columns' names, and runs operators on them as on records. */
export class ResultReader {
  readonly reader: RecordReader;
  readonly rows: Rows;
  /** One for each of the columns. */
  readonly cells: Column[];
  /** What a key must begin with, for its pair to go to the part that `aimAt` has named. */
  readonly parts: Column;
  readonly #partCells: number;
  readonly #operators: Operator;
  readonly #parsers: Parser[] = [];

  constructor(context: MapContext, columns: ResultColumn[], operators: OperatorSpec[] = []) {
    const positions = columns.map((_, index) => String(index + 1));
    this.reader = context.read(positions, "none");
    const rows = (this.rows = this.reader.rows);
    this.cells = positions.map((position) => rows.field(position));
    // A column's name may be a number too, and of two columns with one name the first counts.
    for (const position of positions) rows.fields.delete(position);
    for (const [cell, { name }] of [...columns.entries()].reverse()) rows.setField(name, this.cells[cell]);
    for (const { name, type } of columns.toReversed())
      rows.madeFields.set(name, { kind: type === "number" ? "point" : (rows.spec.decimal ?? "likely point") });
    const numberFields = [
      ...columns.flatMap(({ name, type }) => (type === "number" ? name : [])),
      ...operators.flatMap((operator) => (operator.kind === "compute" && operator.givesNumbers ? operator.name : [])),
    ];
    this.#operators = createOperators(operators, scopeOf(context, rows, numberFields));
    [this.parts, this.#partCells] = fixedColumn(PARTITION_PREFIX_BYTES);
  }

  /** Each input is one part of the step before. */
  get part(): number {
    return this.reader.input!.index;
  }

  /** The cells in a form whose byte order is their order. */
  sortable(name: string, by: OrderKey["by"], cells = this.rows.field(name)): Column {
    if (by === "text") return cells;
    const { column, parse } = ORDERS[by](this.rows, name, cells);
    this.#parsers.push(parse);
    return column;
  }

  /** A row of a result is no record that could be left out, so one that fails stops the job. */
  prepare(): void {
    this.#operators.run();
    parseAll(this.#parsers);
    const [bad] = this.rows.bad;
    if (bad) throw new InputError(`in a row of the result, ${bad.reason}\n  ${excerpt(bad.text)}`);
  }

  aimAt(part: number): void {
    for (let row = 0; row < this.rows.count; row++)
      view.setUint16(this.#partCells + PARTITION_PREFIX_BYTES * row, part, true);
  }
}
