import { numberParser, orderedNumbers } from "../../formats/numbers.ts";
import { parseAll, type Parser } from "../../formats/parser.ts";
import type { Rows } from "../../formats/rows.ts";
import { orderedTimes } from "../../formats/times.ts";
import { joiner } from "../../kernels/columns.ts";
import { type Address, type Column, Decimal, Folds, type Pointer } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import { allocateStruct, writeField } from "../../kernels/structs.ts";
import type { Condition } from "../../query/condition.ts";
import { allocateMask, markFilled } from "../../query/masks.ts";
import { createPredicate } from "../../query/predicate.ts";
import type { Scope } from "../../query/scope.ts";
import type { Update } from "./states.ts";

/** A field as the kernels' decimals. */
export interface Decimals {
  address: Address;
  /** The same numbers as text. It may be another column in each batch. */
  texts: Column;
  /** Some number of the batch is too wide for one. */
  hasWide: boolean;
}

/** A batch's fields in the forms that keys and aggregates ask for. `parse` fills them all, and takes bad rows out. */
export class BatchValues {
  readonly rows: Rows;
  readonly #parsers: Parser[] = [];
  readonly #decimals = new Map<string, Decimals>();
  readonly #folds = new Map<string, Pointer<"Folds">>();
  readonly #ordered = new Map<string, Column>();
  readonly #stamps = new Map<string, Column>();
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.rows = scope.rows;
    this.#scope = scope;
  }

  addParser(parser: Parser): void {
    this.#parsers.push(parser);
  }

  parse(): void {
    parseAll(this.#parsers);
  }

  decimals(field: string): Decimals {
    const known = this.#decimals.get(field);
    if (known) return known;
    const decimals = { address: allocate(Decimal.size * BATCH_ROWS), texts: 0, hasWide: false };
    const read = (numbers: Column) => {
      decimals.hasWide = Boolean(kernel.parseDecimals(numbers, this.rows.count, decimals.address));
      decimals.texts = numbers;
    };
    this.#decimals.set(field, decimals);
    this.addParser(numberParser(this.rows, field, read));
    return decimals;
  }

  /**
   * Has an aggregate of the field's numbers kept at `offset` among a group's states. One call does all of a field's, so
   * only the first to ask gets an update.
   */
  fold(field: string, kind: keyof typeof Folds.offsets, offset: number): Update | undefined {
    const { address } = this.decimals(field);
    const known = this.#folds.get(field);
    const folds = known ?? allocateStruct(Folds, { sum: -1, min: -1, max: -1, count: -1 });
    this.#folds.set(field, folds);
    writeField(Folds, folds, kind, offset);
    return known ? undefined : (states) => kernel.foldDecimals(states, this.rows.count, address, folds);
  }

  /** The numbers in a form whose byte order is their order. */
  orderedNumbers(field: string): Column {
    const known = this.#ordered.get(field);
    if (known) return known;
    const { column, parse } = orderedNumbers(this.rows, field);
    this.#ordered.set(field, column);
    this.addParser(parse);
    return column;
  }

  /** Each time in sortable form, followed by its text. A missing time is an empty cell. */
  stamps(field: string): Column {
    const known = this.#stamps.get(field);
    if (known) return known;
    const { rows } = this;
    const { column: times, parse } = orderedTimes(rows, field);
    const join = joiner([{ column: times }, { column: rows.field(field) }]);
    const [stamps, hasTime] = [allocateColumn(), allocateMask()];
    this.#stamps.set(field, stamps);
    this.addParser(() => {
      if (!parse()) return false;
      markFilled(hasTime, times, rows.count);
      kernel.maskCells(stamps, join(rows.count), hasTime, rows.count);
      return true;
    });
    return stamps;
  }

  /** A byte for each row: 1 if it meets the condition. */
  meeting(condition: Condition): Address {
    const { met, evaluate } = createPredicate(condition, this.#scope);
    this.addParser(evaluate);
    return met;
  }
}
