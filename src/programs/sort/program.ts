import type { Program } from "../../engine/task/program.ts";
import { RECORDS } from "../../formats/rows.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { numberParser, parseAll, type Parser, timeField } from "../../formats/typed-fields.ts";
import { fixedColumn, joiner, type Piece } from "../../kernels/columns.ts";
import { kernel, view } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import type { SortKey, SortSpec } from "./plan.ts";

/** Microseconds from this far before 1970 are positive, and 0 is left for a missing time, which sorts first. */
const TIME_BIAS = 2 ** 58;

function timePiece({ rows, zone }: QueryReader, field: string): [Piece, Parser] {
  const [column, cells] = fixedColumn(8);
  const { values, parse } = timeField(rows, field, zone);
  const order = () => {
    if (!parse()) return false;
    for (let row = 0; row < rows.count; row++) {
      const microseconds = Math.round(values[row] * 1000);
      view.setUint32(cells + 8 * row, Math.floor(microseconds / 2 ** 32) + TIME_BIAS / 2 ** 32);
      view.setUint32(cells + 8 * row + 4, microseconds);
    }
    return true;
  };
  return [{ column }, order];
}

/** A missing value sorts first, or last when descending. */
function keyPiece(
  input: QueryReader,
  { field = RECORD_FIELD, type, descending }: SortKey,
  isLast: boolean,
): [Piece, Parser?] {
  const { rows } = input;
  const delimited = descending || !isLast;
  if (type === "text") return [{ column: rows.field(field), delimited, descending }];
  if (type === "time") {
    const [piece, parse] = timePiece(input, field);
    return [{ ...piece, descending }, parse];
  }
  const column = allocateColumn();
  const parse = numberParser(rows, field, (cells) =>
    kernel.orderNumbers(cells, rows.count, column, type === "leading"),
  );
  return [{ column, delimited, descending }, parse];
}

export function load({ query, keys }: SortSpec): Program {
  const keyIsRecord = keys[0].field === undefined && keys[0].type === "text" && !keys[0].descending;
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows } = input;
      const pieces = keys.map((key, index) => keyPiece(input, key, index === keys.length - 1));
      const parsers = pieces.flatMap(([, parse]) => parse ?? []);
      const joinKeys = joiner([...input.keyPrefix, ...pieces.map(([piece]) => piece)]);
      const table = context.table(input.ruleOr("hash"));
      return {
        reader: input.reader,
        start: input.operators.start,
        map() {
          input.operators.run();
          parseAll(parsers);
          input.route();
          table.append(joinKeys(rows.count), keyIsRecord ? 0 : RECORDS, rows.count);
          context.counters.mapOutputRecords += rows.count;
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      for (let count; (count = pairs.next()) > 0;) {
        context.counters.reduceInputGroups += kernel.countKeys(pairs.shared, count);
        writeRecords(context.output(), keyIsRecord ? pairs.keys : pairs.values, count);
      }
    },
  };
}
