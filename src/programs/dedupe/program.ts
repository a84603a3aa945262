import type { Program } from "../../engine/task/program.ts";
// A pair's value has, each only if needed: a count, the first record's position in the input, and that record.
import { RECORDS } from "../../formats/rows.ts";
import { cellLength, cellStart, fixedColumn, joiner } from "../../kernels/columns.ts";
import { kernel, view } from "../../kernels/kernel.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { writeCounted } from "../counted.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import type { DedupeSpec } from "./plan.ts";

/** The number of the input and the offset in it, big-endian. */
const POSITION_BYTES = 12;

export function load({ query, by, count: counts, keepOrder }: DedupeSpec): Program {
  const keyIsRecord = by.length === 0;
  const positionAt = counts ? COUNT_BYTES : 0;
  const recordAt = positionAt + (keepOrder ? POSITION_BYTES : 0);
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows, reader } = input;
      const [positions, positionCells] = fixedColumn(POSITION_BYTES);
      const keyPieces = keyIsRecord
        ? [{ column: RECORDS }]
        : by.map((field) => ({ column: rows.field(field), delimited: true }));
      const valuePieces = [
        ...(keepOrder ? [{ column: positions }] : []),
        ...(keyIsRecord ? [] : [{ column: RECORDS }]),
      ];
      const joinKeys = joiner([...input.keyPrefix, ...keyPieces]);
      const joinValues = valuePieces.length > 0 ? joiner(valuePieces) : () => 0;
      const table = context.table(input.ruleOr(keyIsRecord ? "hash" : { hashedFields: by.length }));
      return {
        reader,
        start: input.operators.start,
        map() {
          input.operators.run();
          input.route();
          for (let row = 0, at = positionCells; keepOrder && row < rows.count; row++, at += POSITION_BYTES) {
            view.setUint32(at, reader.input!.index);
            view.setFloat64(at + 4, rows.offsetOf(row));
          }
          table.put(joinKeys(rows.count), joinValues(rows.count), rows.count, positionAt);
          if (counts) kernel.countRows(table.states, rows.count, 0);
          context.counters.mapOutputRecords += rows.count;
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const out = context.output();
      const [records, skip] = keyIsRecord ? [pairs.keys, 0] : [pairs.values, recordAt];
      const writeFirst = (row: number) => {
        if (keepOrder) out.bytes(cellStart(pairs.values, row) + positionAt, POSITION_BYTES);
        out.bytes(cellStart(records, row) + skip, cellLength(records, row) - skip);
      };
      if (counts) writeCounted(pairs, out, writeFirst);
      else {
        for (let count; (count = pairs.next()) > 0;) {
          if (!keepOrder) writeRecords(out, records, kernel.firstOfEachKey(records, pairs.shared, count));
          for (let row = 0; keepOrder && row < count; row++) {
            if (pairs.repeatsKey(row)) continue;
            writeFirst(row);
            out.endRow();
          }
        }
      }
      context.counters.reduceInputGroups = out.rowCount;
    },
  };
}
