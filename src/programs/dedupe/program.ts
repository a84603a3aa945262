// A pair's value has, each only if needed: a count, the first record's position in the input, and that record.
// A record with none of the key's fields is no copy of any other, so its key ends with its position.
import type { Program } from "../../engine/task/program.ts";
import { RECORDS } from "../../formats/rows.ts";
import { positionBytes, positionsOf } from "../../input/positions.ts";
import type { RecordReader } from "../../input/reader.ts";
import { cellEnd, cellLength, cellStart, joiner, setCell } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { writeCounted } from "../counted.ts";
import { QueryReader } from "../query-reader.ts";
import { recordPieces, recordsWriter, recordWriter } from "../records.ts";
import type { DedupeSpec } from "./plan.ts";

const QUOTE = 0x22;

/** A table has only the empty cell for a missing value. Where records name their fields, `""` is a value. */
function hasValue({ scanner }: RecordReader, column: Column, row: number): boolean {
  const start = cellStart(column, row);
  return cellLength(column, row) > 0 || (scanner.parseWhole !== undefined && start > 0 && bytes[start - 1] === QUOTE);
}

export function load({ query, by, fields, count: counts, keepOrder, unnests }: DedupeSpec): Program {
  const positionWidth = positionBytes(unnests);
  const keyIsRecord = by.length === 0;
  const writesKey = keyIsRecord && fields.length === 0;
  const positionAt = counts ? COUNT_BYTES : 0;
  const recordAt = positionAt + (keepOrder ? positionWidth : 0);
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows, reader } = input;
      const [positions, writePositions] = positionsOf(reader, unnests);
      const keyColumns = by.map((field) => rows.field(field));
      const keyPieces = keyIsRecord ? [{ column: RECORDS }] : keyColumns.map((column) => ({ column, delimited: true }));
      const keyEndings = allocateColumn();
      const valuePieces = [
        ...(keepOrder ? [{ column: positions }] : []),
        ...(writesKey ? [] : recordPieces(rows, fields)),
      ];
      const joinKeys = joiner([...input.keyPrefix, ...keyPieces]);
      const joinEndedKeys = joiner([...input.keyPrefix, ...keyPieces, { column: keyEndings }]);
      const joinValues = valuePieces.length > 0 ? joiner(valuePieces) : () => 0;
      const table = context.table(input.ruleOr(keyIsRecord ? "hash" : { hashedFields: by.length }));

      /** Fills `keyEndings`, and returns whether any record needs one. */
      const endKeys = () => {
        if (keyIsRecord || keyColumns.some((column) => kernel.allFilled(column, rows.count))) return false;
        writePositions();
        let keyless = 0;
        for (let row = 0; row < rows.count; row++) {
          const hasKey = keyColumns.some((column) => hasValue(reader, column, row));
          setCell(keyEndings, row, cellStart(positions, row), hasKey ? 0 : positionWidth);
          if (!hasKey) keyless++;
        }
        rows.tally(`kept {record} with no ${by.join(" or ")} to compare`, keyless);
        return keyless > 0;
      };
      return {
        reader,
        start: input.operators.start,
        map() {
          input.operators.run();
          input.route();
          if (keepOrder) writePositions();
          const keys = (endKeys() ? joinEndedKeys : joinKeys)(rows.count);
          table.put(keys, joinValues(rows.count), rows.count, positionAt);
          if (counts) kernel.countRows(table.states, rows.count, 0);
          context.counters.mapOutputRecords += rows.count;
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const out = context.output();
      const [records, skip] = writesKey ? [pairs.keys, 0] : [pairs.values, recordAt];
      const [writeAll, writeOne] = [recordsWriter(out, fields), recordWriter(out, fields)];
      const writeFirst = (row: number) => {
        if (keepOrder) out.bytes(cellStart(pairs.values, row) + positionAt, positionWidth);
        writeOne(cellStart(records, row) + skip, cellEnd(records, row));
      };
      if (counts) writeCounted(pairs, out, writeFirst);
      else {
        for (let count; (count = pairs.next()) > 0;) {
          if (!keepOrder) writeAll(records, kernel.firstOfEachKey(records, pairs.shared, count));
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
