import type { Mapper, Program } from "../../engine/task/program.ts";
import { RECORDS } from "../../formats/rows.ts";
import { columnsWriter } from "../../output/columns-writer.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import type { FilterSpec } from "./plan.ts";

export function load({ query, fields }: FilterSpec): Program {
  return {
    createMapper(context) {
      const { reader, rows, operators } = new QueryReader(context, query);
      const { counters, task } = context;
      const out = context.output();
      const columns = fields.map((field) => rows.field(field));
      const write =
        columns.length > 0 ? columnsWriter(out, columns) : (count: number) => writeRecords(out, RECORDS, count);
      const mapper: Mapper = {
        reader,
        start: operators.start,
        map() {
          operators.run();
          if (task.lastRows !== undefined) {
            const left = task.lastRows - counters.mapOutputRecords;
            if (left > 0 && left <= rows.count) reader.endWithRow(left - 1);
            rows.count = Math.min(rows.count, left);
          }
          const wanted = (task.limit ?? Infinity) - counters.mapOutputRecords;
          counters.mapOutputRecords += rows.count;
          if (rows.count < wanted) return write(rows.count);
          mapper.isSatisfied = true;
          mapper.limitAt = { inputIndex: reader.input!.index, offset: rows.offsetOf(wanted - 1) };
        },
        finish() {},
      };
      return mapper;
    },
  };
}
