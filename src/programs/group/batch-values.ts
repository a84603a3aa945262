import type { Rows } from "../../formats/rows.ts";
import type { TimeZone } from "../../formats/time-zone.ts";
import { numberParser, parseAll, type Parser } from "../../formats/typed-fields.ts";
import { type Address, type Column, Decimal } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import type { Condition } from "../../query/condition.ts";
import { createPredicate } from "../../query/predicate.ts";

/** A field as the kernels' decimals. */
export interface Decimals {
  address: Address;
  /** Some number of the batch is too wide for one. */
  hasWide: boolean;
}

/** A batch's fields in the forms that keys and aggregates ask for. `parse` fills them all, and takes bad rows out. */
export class BatchValues {
  readonly rows: Rows;
  readonly zone: TimeZone;
  readonly #parsers: Parser[] = [];
  readonly #decimals = new Map<string, Decimals>();

  constructor(rows: Rows, zone: TimeZone) {
    this.rows = rows;
    this.zone = zone;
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
    const decimals = { address: allocate(Decimal.size * BATCH_ROWS), hasWide: false };
    const read = (column: Column) =>
      (decimals.hasWide = Boolean(kernel.parseDecimals(column, this.rows.count, decimals.address)));
    this.#decimals.set(field, decimals);
    this.addParser(numberParser(this.rows, field, read));
    return decimals;
  }

  /** The numbers in a form whose byte order is their order. */
  orderedNumbers(field: string): Column {
    const ordered = allocateColumn();
    const read = (column: Column) => kernel.orderNumbers(column, this.rows.count, ordered, false);
    this.addParser(numberParser(this.rows, field, read));
    return ordered;
  }

  /** A byte for each row: 1 if it meets the condition. */
  meeting(condition: Condition): Address {
    const { met, evaluate } = createPredicate(this.rows, condition, this.zone);
    this.addParser(evaluate);
    return met;
  }
}
