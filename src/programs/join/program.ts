// The steps that join a large lookup table. `query/lookup/plan-join.ts` shows how they fit together.
import { InputError } from "../../core/errors.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import type { JoinSpec } from "../../query/lookup/plan-join.ts";
import { positionsOf } from "../../query/lookup/positions.ts";
import { readingOf, TablePairs } from "../../query/lookup/table-reader.ts";
import type { LookupTable } from "../../query/lookup/table.ts";
import { QueryReader } from "../query-reader.ts";
import { matchPairs } from "./matcher.ts";

/** Maps the table to keys and rows. It counts each field that the table has under the field's name. */
function rowMapper(context: MapContext, table: LookupTable): Mapper {
  const reading = readingOf(table);
  const reader = context.read(reading.wanted, reading.text, {
    ...reading,
    onBad({ reason, text, line, relative }) {
      context.fatalPlace = { file: table.name, text, line, relative };
      throw new InputError(reason);
    },
  });
  const pairs = new TablePairs(reader, table);
  const sorter = context.table("hash");
  return {
    reader,
    map() {
      const count = pairs.take();
      sorter.append(pairs.keys, pairs.values, count);
    },
    finish() {
      sorter.flush();
      for (const field of pairs.present) context.count(field, 1);
    },
  };
}

/** Maps the input to keys and positions. It passes over bad records, which the command's own step will report. */
function probeMapper(context: MapContext, { query, on }: NonNullable<JoinSpec["probing"]>): Mapper {
  const reader = context.read(query.inputFields, "fields", { tolerant: true, onBad() {}, onUnfinished() {} });
  const { rows, operators } = new QueryReader(context, query, reader);
  const keys = rows.field(on);
  const positions = positionsOf(reader);
  const sorter = context.table("hash");
  return {
    reader,
    start: operators.start,
    map() {
      operators.run();
      sorter.append(keys, positions(), rows.count);
    },
    finish: () => sorter.flush(),
  };
}

export function load({ table, probing }: JoinSpec): Program {
  return {
    createMapper: (context) => (probing ? probeMapper(context, probing) : rowMapper(context, table)),
    reduce: (pairs, context) => void (context.sorted = matchPairs(pairs, table, context.newPath)),
  };
}
