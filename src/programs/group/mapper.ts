import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper } from "../../engine/task/program.ts";
import { clearVerdicts, type Rows } from "../../formats/rows.ts";
import { numberParser, parseAll, type Parser } from "../../formats/typed-fields.ts";
import type { RecordReader } from "../../input/reader.ts";
import { constantColumn, copyColumn, joiner } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import { createTest, GREATER } from "../../query/condition.ts";
import type { Refiner } from "../../query/refiner.ts";
import { COUNT_BYTES, type Table } from "../../shuffle/table.ts";
import { timeBuckets } from "./buckets.ts";
import { DECIMAL_BYTES, type GroupLayout, type Lane, type State, STATE_KINDS } from "./layout.ts";
import type { GroupSpec } from "./plan.ts";

/** A field as the kernels' decimals. */
interface Decimals {
  address: Address;
  hasWide: boolean;
}

export class GroupMapper implements Mapper {
  readonly reader: RecordReader;
  readonly #context: MapContext;
  readonly #refiner: Refiner;
  readonly #rows: Rows;
  readonly #stateBytes: number;
  readonly #parsers: Parser[] = [];
  readonly #decimals = new Map<string, Decimals>();
  readonly #joinKeys: (count: number) => Column;
  readonly #keys: Column;
  readonly #updates: (() => void)[];
  readonly #table: Table;

  constructor(context: MapContext, refiner: Refiner, by: GroupSpec["by"], layout: GroupLayout) {
    this.#context = context;
    this.#refiner = refiner;
    this.reader = refiner.reader;
    const rows = (this.#rows = refiner.rows);
    this.#stateBytes = layout.stateBytes;
    const fields = by.map(({ field, bucketMs }) => {
      if (!bucketMs) return rows.field(field);
      const [column, parse] = timeBuckets(rows, field, bucketMs, refiner.zone);
      this.#parsers.push(parse);
      return column;
    });
    this.#joinKeys = joiner([...refiner.keyPrefix, ...fields.map((column) => ({ column, delimited: true }))]);
    this.#keys = this.#joinKeys(0);
    // The states come first: their addresses last only until a lane adds to the table.
    this.#updates = [
      ...layout.states.map((state) => this.#stateUpdate(state)),
      ...layout.lanes.map((lane, index) => this.#laneUpdate(lane, index)),
    ];
    this.#table = context.table(refiner.ruleOr({ hashedFields: by.length }));
  }

  #decimalsOf(field: string): Decimals {
    let decimals = this.#decimals.get(field);
    if (decimals) return decimals;
    this.#decimals.set(field, (decimals = { address: allocate(DECIMAL_BYTES * BATCH_ROWS), hasWide: false }));
    const rows = this.#rows;
    this.#parsers.push(
      numberParser(
        rows,
        field,
        (column) => (decimals.hasWide = Boolean(kernel.parseDecimals(column, rows.count, decimals.address))),
      ),
    );
    return decimals;
  }

  #stateUpdate({ kind, field, condition, offset }: State): () => void {
    const rows = this.#rows;
    if (kind !== "count") {
      const { address } = this.#decimalsOf(field!);
      const code = STATE_KINDS.indexOf(kind);
      return () => kernel.foldDecimals(this.#table.states, rows.count, offset, code, address);
    }
    if (field !== undefined)
      return () => kernel.countPresent(this.#table.states, rows.count, offset, rows.field(field));
    if (!condition) return () => kernel.countRows(this.#table.states, rows.count, offset);
    const { met, run } = createTest(rows, condition, this.#refiner.zone);
    this.#parsers.push(run);
    return () => kernel.countMet(this.#table.states, rows.count, offset, met);
  }

  #laneUpdate({ kind, field }: Lane, index: number): () => void {
    const rows = this.#rows;
    const cells = kind === "ordered" ? allocateColumn() : rows.field(field);
    if (kind === "ordered")
      this.#parsers.push(numberParser(rows, field, (column) => kernel.orderNumbers(column, rows.count, cells, false)));
    const decimals = kind === "wide" ? this.#decimalsOf(field) : undefined;
    const values = kind === "first" || kind === "last" ? allocateColumn() : 0;
    const joinKeys = joiner([
      { column: this.#keys },
      { column: constantColumn(Uint8Array.of(index)) },
      ...(values ? [] : [{ column: cells }]),
    ]);
    const taken = allocate(BATCH_ROWS);
    return () => {
      if (decimals?.hasWide === false) return;
      if (!decimals) kernel.compareCells(cells, rows.count, 0, 0, GREATER, taken);
      else
        for (let row = 0; row < rows.count; row++) bytes[taken + row] = Number(kernel.isTooWide(decimals.address, row));
      // The rows stay in the batch. The verdicts only pick this lane's share of them.
      const scratch = kernel.borrowScratch(0);
      const keys = joinKeys(rows.count);
      kernel.dropUnmet(taken, rows.count);
      const count = kernel.compactColumn(keys, rows.count);
      if (values) {
        copyColumn(values, cells, rows.count);
        kernel.compactColumn(values, rows.count);
      }
      clearVerdicts();
      this.#table.put(keys, values, count, values ? 0 : COUNT_BYTES, kind === "last", 1 + index);
      if (!values) kernel.countRows(this.#table.states, count, 0);
      // The table has copied the keys, so the next lane can use their room.
      kernel.keepScratch(scratch);
    };
  }

  start(): void | Promise<void> {
    return this.#refiner.start();
  }

  map(): void {
    this.#refiner.refine();
    parseAll(this.#parsers);
    this.#refiner.route();
    const { count } = this.#rows;
    this.#table.put(this.#joinKeys(count), 0, count, this.#stateBytes);
    for (const update of this.#updates) update();
    this.#context.counters.mapOutputRecords += count;
  }

  finish(): void {
    this.#table.flush();
  }
}
