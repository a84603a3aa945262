import { sum } from "../../core/sum.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper } from "../../engine/task/program.ts";
import { clearVerdicts } from "../../formats/rows.ts";
import type { RecordReader } from "../../input/reader.ts";
import { constantColumn, copyColumn, joiner } from "../../kernels/columns.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { allocateMask, markFilled } from "../../query/masks.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { QueryReader } from "../query-reader.ts";
import { BatchValues } from "./batch-values.ts";
import { bucketKeys } from "./buckets.ts";
import { Groups } from "./groups.ts";
import { GroupLayout } from "./layout.ts";
import { ListState } from "./percentiles.ts";
import type { GroupSpec } from "./plan.ts";
import type { SideValues } from "./side-keys.ts";
import type { Update } from "./states.ts";

export class GroupMapper implements Mapper {
  readonly reader: RecordReader;
  readonly #context: MapContext;
  readonly #input: QueryReader;
  readonly #batch: BatchValues;
  readonly #stateUpdates: Update[];
  readonly #lists: ListState[];
  readonly #sideUpdates: (() => void)[];
  /** A copy of the batch's keys, to which a side key is joined. */
  readonly #groupKeys = allocateColumn();
  readonly #groups: Groups;

  constructor(context: MapContext, { query, by, aggregates }: GroupSpec, input = new QueryReader(context, query)) {
    const layout = new GroupLayout(aggregates);
    this.#input = input;
    const batch = (this.#batch = new BatchValues(input.scope));
    this.#context = context;
    this.reader = input.reader;
    const fields = by.map(({ field, buckets }) =>
      buckets ? bucketKeys(batch, field, buckets) : input.rows.field(field),
    );
    this.#sideUpdates = layout.sideKeys.flatMap((sideKey, number) =>
      sideKey.valuesOf ? this.#sideUpdate(sideKey.valuesOf(batch), number) : [],
    );
    this.#stateUpdates = layout.states.flatMap((state) => state.updater(batch) ?? []);
    this.#lists = layout.states.filter((state) => state instanceof ListState);
    const pieces = [...input.keyPrefix, ...fields.map((column) => ({ column, delimited: true }))];
    this.#groups = new Groups(pieces, layout.stateBytes, () =>
      context.table(input.ruleOr({ hashedFields: by.length })),
    );
  }

  #sideUpdate({ cells, keep, isCounted, pick }: SideValues, number: number): () => void {
    const keeps = keep !== undefined;
    const { rows } = this.#input;
    const values = keeps ? allocateColumn() : 0;
    const joinKeys = joiner([
      { column: this.#groupKeys },
      { column: constantColumn(Uint8Array.of(number)) },
      ...(keeps ? [] : [{ column: cells }]),
    ]);
    const picked = allocateMask();
    return () => {
      if (!pick) markFilled(picked, cells, rows.count);
      else if (!pick(picked)) return;
      const { table } = this.#groups;
      copyColumn(this.#groupKeys, this.#groups.keys, rows.count);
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
      table.put(keys, values, count, isCounted ? COUNT_BYTES : 0, keep, 1 + number);
      if (isCounted) kernel.countRows(table.states, count, 0);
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
    const groups = this.#groups;
    groups.startBatch(count);
    const listBytes = sum(this.#lists, (list) => list.mostBytes(this.#batch, groups));
    groups.table.reserve(count * this.#lists.length, listBytes);
    // The states come first: their addresses last only until a side key adds to the table.
    const states = groups.find();
    for (const update of this.#stateUpdates) update(states, groups);
    for (const update of this.#sideUpdates) update();
    this.#context.counters.mapOutputRecords += count;
  }

  finish(): void {
    this.#groups.table.flush();
  }
}
