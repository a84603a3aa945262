// `sort --check` has no shuffle and writes no rows. Each task sums up its stretch of the input for `check.ts`.
import { placeOfRow } from "../../engine/task/map-task.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import type { Place } from "../../engine/task/task.ts";
import { RECORDS } from "../../formats/rows.ts";
import { cellBytes } from "../../kernels/columns.ts";
import { kernel, view } from "../../kernels/kernel.ts";
import { allocateWords } from "../../kernels/memory.ts";
import { QueryReader } from "../query-reader.ts";
import { keyMaker } from "./keys.ts";
import type { SortSpec } from "./plan.ts";

/** The summary of a task that had any records. */
export interface Stretch {
  records: number;
  checksum: bigint;
  first: Place;
  firstKey: Uint8Array;
  /** Of no use once a record is out of order. */
  lastKey: Uint8Array;
  outOfOrder?: Place;
}

export function load({ query, keys }: SortSpec): Program {
  return {
    createMapper(context) {
      const reader = context.read(query.inputFields, "fields", { countsLines: true });
      const input = new QueryReader(context, query, reader);
      const { rows } = input;
      const makeKeys = keyMaker(input, keys);
      const checksumAt = allocateWords([0, 0]);
      let order: Omit<Stretch, "records" | "checksum"> | undefined;
      let records = 0;
      const mapper: Mapper = {
        reader,
        start: input.operators.start,
        map() {
          const column = makeKeys();
          const { count } = rows;
          if (count === 0) return;
          records += count;
          kernel.addHashes(RECORDS, count, checksumAt);
          if (order?.outOfOrder) return;

          const descends = order !== undefined && cellBytes(column, 0).compare(order.lastKey) < 0;
          const row = descends ? 0 : kernel.firstDescent(column, count);
          const lastKey = new Uint8Array(cellBytes(column, count - 1));
          // A long record is a batch of its own, and one copy of its key is enough.
          order ??= {
            first: placeOfRow(reader, 0),
            firstKey: count === 1 ? lastKey : new Uint8Array(cellBytes(column, 0)),
            lastKey,
          };
          order.lastKey = lastKey;
          if (row < count) order.outOfOrder = placeOfRow(reader, row);
        },
        finish() {
          mapper.summary =
            order && ({ ...order, records, checksum: view.getBigUint64(checksumAt, true) } satisfies Stretch);
        },
      };
      return mapper;
    },
  };
}
