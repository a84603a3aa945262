// For `distinct` and `percentile`: makes a key of each value, so that the shuffle sorts and counts a group's values.
import type { Cursor } from "../../encoding/cursor.ts";
import { writeItem } from "../../encoding/keys.ts";
import type { Address } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { BATCH_ROWS } from "../../kernels/memory.ts";
import type { Table } from "../../shuffle/table.ts";
import type { Aggregation } from "./aggregation.ts";
import { isMissing } from "./folds.ts";
import { PairBatch, SPREAD } from "./pair-batch.ts";
import { putCounted } from "./tallies.ts";

export class Spreader {
  readonly #batch = new PairBatch();
  readonly #aggregation: Aggregation;
  readonly #out: Cursor;

  constructor(aggregation: Aggregation, out: Cursor) {
    this.#aggregation = aggregation;
    this.#out = out;
  }

  /** The bytes from `groupStart` to `groupEnd` are the part of the pair's key that decides its partition and group. */
  add(table: Table, groupStart: Address, groupEnd: Address, picked: unknown): void {
    const out = this.#out;
    const { parts, spreadPlaces } = this.#aggregation;
    for (const place of spreadPlaces) {
      const value = parts.at(picked, place);
      if (isMissing(value)) continue;
      const start = out.at;
      out.reserve(groupEnd - groupStart);
      kernel.copyBytes(start, groupStart, groupEnd - groupStart);
      out.at += groupEnd - groupStart;
      out.writeByte(SPREAD);
      if (parts.areSeveral) out.at = out.bytes.writeUInt32BE(place, out.at);
      writeItem(out, value, true);
      this.#batch.add(start, out.at, 0, 0);
      if (this.#batch.count === BATCH_ROWS) this.flush(table);
    }
  }

  flush(table: Table): void {
    if (this.#batch.count > 0) putCounted(table, this.#batch);
  }
}
