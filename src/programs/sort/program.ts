import type { Program } from "../../engine/task/program.ts";
import { orderedNumbers } from "../../formats/numbers.ts";
import { type Ordered, parseAll, type Parser } from "../../formats/parser.ts";
import { RECORDS, type Rows } from "../../formats/rows.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { orderedTimes } from "../../formats/times.ts";
import { joiner, type Piece } from "../../kernels/columns.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import type { SortKey, SortSpec } from "./plan.ts";

/** As `sort -n` reads a line: the number that it begins with, else zero. */
function leadingNumbers(rows: Rows, field: string): Ordered {
  const column = allocateColumn();
  const cells = rows.field(field);
  const parse = () => {
    kernel.orderNumbers(cells, rows.count, column, true);
    return !rows.settle(() => "it begins with a number of over 9,999 digits");
  };
  return { column, parse };
}

const ORDERS = { num: orderedNumbers, time: orderedTimes, leading: leadingNumbers };

/** A missing value sorts first, or last when descending. */
function keyPiece(rows: Rows, { field = RECORD_FIELD, type, descending }: SortKey, isLast: boolean): [Piece, Parser?] {
  const delimited = descending || !isLast;
  if (type === "text") return [{ column: rows.field(field), delimited, descending }];
  const { column, parse } = ORDERS[type](rows, field);
  return [{ column, delimited, descending }, parse];
}

export function load({ query, keys }: SortSpec): Program {
  const keyIsRecord = keys[0].field === undefined && keys[0].type === "text" && !keys[0].descending;
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows } = input;
      const pieces = keys.map((key, index) => keyPiece(rows, key, index === keys.length - 1));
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
