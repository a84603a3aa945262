import type { Mapper, Program } from "../../engine/task/program.ts";
import { RECORDS } from "../../formats/rows.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateWords } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import { QueryReader } from "../query-reader.ts";
import { writeRecords } from "../records.ts";
import type { FilterSpec } from "./plan.ts";

/** Returns a function that writes a batch as rows with a cell from each column. */
function rowsWriter(out: RowWriter, columns: Column[]): (count: number) => void {
  const list = allocateWords(columns);
  const canPack = out.style === "tsv" || out.style === "text";
  return (count) => {
    let row = 0;
    const pack = (to: Address, limit: Address) => {
      const first = row;
      row = kernel.packCells(to, limit, list, columns.length, first, count);
      return row - first;
    };
    for (; row < count; row++) {
      if (canPack) out.packed(pack);
      if (row === count) break;
      for (const column of columns) out.bytes(cellStart(column, row), cellLength(column, row));
      out.endRow();
    }
  };
}

export function load({ query, fields }: FilterSpec): Program {
  return {
    createMapper(context) {
      const { reader, rows, operators } = new QueryReader(context, query);
      const { counters, task } = context;
      const out = context.output();
      const columns = fields.map((field) => rows.field(field));
      const write =
        columns.length > 0 ? rowsWriter(out, columns) : (count: number) => writeRecords(out, RECORDS, count);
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
