import type { Program } from "../../engine/task/program.ts";
import { RECORDS } from "../../formats/rows.ts";
import { kernel } from "../../kernels/kernel.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import { keyMaker } from "./keys.ts";
import type { SortSpec } from "./plan.ts";

export function load({ query, keys }: SortSpec): Program {
  const keyIsRecord = keys[0].field === undefined && keys[0].type === "text" && !keys[0].descending;
  return {
    createMapper(context) {
      const input = new QueryReader(context, query);
      const { rows } = input;
      const makeKeys = keyMaker(input, keys);
      const table = context.table(input.ruleOr("hash"));
      return {
        reader: input.reader,
        start: input.operators.start,
        map() {
          table.append(makeKeys(), keyIsRecord ? 0 : RECORDS, rows.count);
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
