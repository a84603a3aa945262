import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper } from "../../engine/task/program.ts";
import { clearVerdicts } from "../../formats/rows.ts";
import type { RecordReader } from "../../input/reader.ts";
import { constantColumn, copyColumn, joiner } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { allocateMask, markFilled } from "../../query/masks.ts";
import { COUNT_BYTES, type Table } from "../../shuffle/table.ts";
import { QueryReader } from "../query-reader.ts";
import { BatchValues } from "./batch-values.ts";
import { bucketKeys } from "./buckets.ts";
import { GroupLayout } from "./layout.ts";
import type { GroupSpec } from "./plan.ts";
import type { SideValues } from "./side-keys.ts";
import type { Update } from "./states.ts";

export class GroupMapper implements Mapper {
  readonly reader: RecordReader;
  readonly #context: MapContext;
  readonly #input: QueryReader;
  readonly #batch: BatchValues;
  readonly #stateBytes: number;
  readonly #joinKeys: (count: number) => Column;
  readonly #stateUpdates: Update[];
  readonly #sideUpdates: (() => void)[];
  readonly #table: Table;

  constructor(context: MapContext, { query, by, aggregates }: GroupSpec) {
    const layout = new GroupLayout(aggregates);
    const input = (this.#input = new QueryReader(context, query));
    const batch = (this.#batch = new BatchValues(input.scope));
    this.#context = context;
    this.reader = input.reader;
    this.#stateBytes = layout.stateBytes;
    const fields = by.map(({ field, buckets }) =>
      buckets ? bucketKeys(batch, field, buckets) : input.rows.field(field),
    );
    this.#joinKeys = joiner([...input.keyPrefix, ...fields.map((column) => ({ column, delimited: true }))]);
    this.#sideUpdates = layout.sideKeys.map((sideKey, number) => this.#sideUpdate(sideKey.valuesOf(batch), number));
    this.#stateUpdates = layout.states.map((state) => state.updater(batch));
    this.#table = context.table(input.ruleOr({ hashedFields: by.length }));
  }

  #sideUpdate({ cells, keep, pick }: SideValues, number: number): () => void {
    const keeps = keep !== undefined;
    const { rows } = this.#input;
    const values = keeps ? allocateColumn() : 0;
    const joinKeys = joiner([
      { column: this.#joinKeys(0) },
      { column: constantColumn(Uint8Array.of(number)) },
      ...(keeps ? [] : [{ column: cells }]),
    ]);
    const picked = allocateMask();
    return () => {
      if (!pick) markFilled(picked, cells, rows.count);
      else if (!pick(picked)) return;
      // The rows stay in the batch. The verdicts only close the gaps in this side key's own columns.
      const scratch = kernel.borrowScratch(0);
      const keys = joinKeys(rows.count);
      kernel.dropUnmet(picked, rows.count);
      const count = kernel.compactColumn(keys, rows.count);
      if (keeps) {
        copyColumn(values, cells, rows.count);
        kernel.compactColumn(values, rows.count);
      }
      clearVerdicts();
      this.#table.put(keys, values, count, keeps ? 0 : COUNT_BYTES, keep, 1 + number);
      if (!keeps) kernel.countRows(this.#table.states, count, 0);
      // The table has copied the keys, so the next side key can use their room.
      kernel.keepScratch(scratch);
    };
  }

  start(): Promise<void> {
    return this.#input.operators.start();
  }

  map(): void {
    this.#input.operators.run();
    this.#batch.parse();
    this.#input.route();
    const { count } = this.#input.rows;
    this.#table.put(this.#joinKeys(count), 0, count, this.#stateBytes);
    // The states come first: their addresses last only until a side key adds to the table.
    for (const update of this.#stateUpdates) update(this.#table.states);
    for (const update of this.#sideUpdates) update();
    this.#context.counters.mapOutputRecords += count;
  }

  finish(): void {
    this.#table.flush();
  }
}
