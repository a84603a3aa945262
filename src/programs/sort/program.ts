import type { Program } from "../../engine/task/program.ts";
import { joiner } from "../../kernels/columns.ts";
import { kernel } from "../../kernels/kernel.ts";
import { QueryReader } from "../query-reader.ts";
import { recordPieces, recordsWriter } from "../records.ts";
import { keyMaker } from "./keys.ts";
import type { SortSpec } from "./plan.ts";

export function load({ query, keys, fields }: SortSpec): Program {
  const keyIsRecord =
    fields.length === 0 && keys[0].field === undefined && keys[0].type === "text" && !keys[0].descending;
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows } = input;
      const makeKeys = keyMaker(input, keys);
      const joinValues = joiner(recordPieces(rows, fields));
      const table = context.table(input.ruleOr("hash"));
      return {
        reader: input.reader,
        start: input.operators.start,
        map() {
          table.append(makeKeys(), keyIsRecord ? 0 : joinValues(rows.count), rows.count);
          context.counters.mapOutputRecords += rows.count;
        },
        finish: () => table.flush(),
      };
    },
    reduce(pairs, context) {
      const write = recordsWriter(context.output(), fields);
      for (let count; (count = pairs.next()) > 0;) {
        context.counters.reduceInputGroups += kernel.countKeys(pairs.shared, count);
        write(keyIsRecord ? pairs.keys : pairs.values, count);
      }
    },
  };
}
