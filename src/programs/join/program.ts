// The steps that join a large lookup table. `query/lookup/plan-join.ts` shows how they fit together.
import { InputError } from "../../core/errors.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import { positionsOf } from "../../input/positions.ts";
import type { JoinSpec, TableFindings } from "../../query/lookup/plan-join.ts";
import { readingOf, TablePairs } from "../../query/lookup/table-reader.ts";
import type { LookupTable } from "../../query/lookup/table.ts";
import type { MergedPairs } from "../../shuffle/merge.ts";
import { QueryReader } from "../query-reader.ts";
import { matchPartition } from "./matcher.ts";
import { Scatter } from "./scatter.ts";

type Probing = Extract<JoinSpec, { kind: "probes" }>;

/** Maps the table to keys and rows. */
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
  const scatter = new Scatter(context);
  return {
    reader,
    map() {
      const count = pairs.take();
      scatter.add(pairs.keys, pairs.values, count);
    },
    finish() {
      scatter.flush();
      context.findings = { size: pairs.size, fields: [...pairs.present] } satisfies TableFindings;
    },
  };
}

/** Maps the input to keys and positions. It passes over bad records, which the command's own step will report. */
function probeMapper(context: MapContext, { query, on }: Probing): Mapper {
  const reader = context.read(query.inputFields, "fields", { tolerant: true, onBad() {}, onUnfinished() {} });
  const { rows, operators } = new QueryReader(context, query, reader);
  const keys = rows.field(on);
  const [positions, writePositions] = positionsOf(reader);
  const scatter = new Scatter(context);
  return {
    reader,
    start: operators.start,
    map() {
      operators.run();
      writePositions();
      scatter.add(keys, positions, rows.count);
    },
    finish: () => scatter.flush(),
  };
}

export function load(spec: JoinSpec): Program {
  return {
    createMapper: (context) =>
      spec.kind === "rows" ? rowMapper(context, spec.table) : probeMapper(context, spec as Probing),
    reduce(pairs, context) {
      if (spec.kind === "matches") matchPartition(pairs as MergedPairs, context, spec.size, spec.bytes);
    },
  };
}
