// Joins a lookup table of any size through the shuffle, ahead of the command's own step. It is a hash join, in
// partitions that fit in memory.
//
//   table ─▶ map: key, row ───────┐
//                                 ├─▶ reduce: position, row ─▶ the command's step, which reads the input again
//   input ─▶ map: key, position ──┘
//
// Only the keys and the cells that the job uses are shuffled. The command's step sees the same records in the same
// order as with a table in memory, so its output, counts, rejects and errors are the same too.
import { sum, totalBytes } from "../../core/sum.ts";
import { clamp, MIB } from "../../core/units.ts";
import type { Ahead, MappedAhead } from "../../engine/task/ahead.ts";
import type { Step } from "../../engine/task/step.ts";
import type { Input } from "../../input/input.ts";
import { mergeBytes } from "../../shuffle/run.ts";
import type { Lookup, Query } from "../spec.ts";
import type { PlannedLookup } from "./plan.ts";
import { formatsOf, heldBytesFor, type LookupTable, repeatedKeyError, scaled, type TableSize } from "./table.ts";

/** The rows of a partition should fit in the cache, and must in the smallest worker. Each costs a run of matches. */
const PARTITION_BYTES = 8 * MIB;
const PARTITIONS_PER_WORKER = 4;
/** A mapper has a chunk open for each. */
const MAX_PARTITIONS = 2048;

export type JoinSpec =
  | { kind: "rows"; table: LookupTable }
  /** `query` is what must be done with a record before the field `on` has its key. */
  | { kind: "probes"; query: Query; on: string }
  /** The sizes are those of the average partition: of its rows, and of all its entries. */
  | { kind: "matches"; size: TableSize; bytes: number };

/** From a map task over the table. */
export interface TableFindings {
  size: TableSize;
  fields: string[];
}

/** From a reduce task. */
export interface JoinFindings {
  longestRowBytes: number;
  /** As in a `RowIndex`. */
  repeatedKey: string | undefined;
}

export interface JoinRequest {
  table: LookupTable;
  input: Input;
  /** A guess. */
  size: TableSize;
  on: string;
  workers: number;
}

function joinStep(spec: JoinSpec, reducers: number, reading: Pick<Step, "formats" | "regexes">): Step {
  return { ...reading, program: { name: "join", options: spec }, reducers, cut: "never" };
}

function partitionsFor(size: TableSize, workers: number): number {
  const count = Math.max(heldBytesFor(size) / PARTITION_BYTES, workers * PARTITIONS_PER_WORKER);
  return clamp(Math.ceil(count), 1, MAX_PARTITIONS);
}

async function mapTable(
  request: JoinRequest,
  ahead: Ahead,
): Promise<MappedAhead & TableFindings & { partitions: number }> {
  const { table, input, workers } = request;
  const partitions = partitionsFor(request.size, workers);
  const mapped = await ahead.map(joinStep({ kind: "rows", table }, partitions, { formats: formatsOf(table) }), [input]);
  const findings = mapped.findings as TableFindings[];
  const size = {
    rowCount: sum(findings, (each) => each.size.rowCount),
    pairBytes: sum(findings, (each) => each.size.pairBytes),
  };
  // After a guess that was far too low, mapping again costs less than reading each partition many times.
  if (partitionsFor(size, workers) > 4 * partitions) return mapTable({ ...request, size }, ahead);
  return { ...mapped, size, partitions, fields: [...new Set(findings.flatMap(({ fields }) => fields))] };
}

/** The table is mapped at once, since the rest of the plan depends on which fields it has. */
export async function planJoin(request: JoinRequest, ahead: Ahead): Promise<PlannedLookup> {
  const { table, on } = request;
  const rows = await mapTable(request, ahead);
  const { fields, size, partitions } = rows;
  const named = `${table.name}: `;
  const notices = rows.notices.map((notice) => (notice.startsWith(named) ? notice : named + notice));
  const operator: Lookup = { kind: "lookup", on, table, fields, notices, rows: { runs: [], longestRowBytes: 0 } };
  return {
    operator,
    async finish({ query, step }) {
      const place = query.operators.indexOf(operator);
      const before = { inputFields: query.inputFields, operators: query.operators.slice(0, place) };
      const reading = { formats: step.formats, regexes: step.regexes };
      const probeStep = joinStep({ kind: "probes", query: before, on }, partitions, reading);
      const entries = [...rows.runs, ...(await ahead.map(probeStep, await ahead.rereadableInputs())).runs];

      const average = { size: scaled(size, 1 / partitions), bytes: totalBytes(entries) / partitions };
      const matched = await ahead.reduce(joinStep({ kind: "matches", ...average }, partitions, reading), entries);
      const findings = matched.findings as JoinFindings[];
      const [repeatedKey] = findings.flatMap((each) => each.repeatedKey ?? []).sort();
      if (repeatedKey !== undefined) throw repeatedKeyError(table, repeatedKey);
      const matches = {
        runs: matched.runs,
        longestRowBytes: Math.max(...findings.map((each) => each.longestRowBytes)),
      };
      return {
        query: { ...query, operators: query.operators.with(place, { ...operator, rows: matches }) },
        step: { ...step, heldBytes: sum(matches.runs, mergeBytes) },
      };
    },
  };
}
