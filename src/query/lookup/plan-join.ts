// Joins a lookup table of any size through the shuffle, ahead of the command's own step.
//
//   table ─▶ map: key, row ───────┐
//                                 ├─▶ reduce: position, row ─▶ the command's step, which reads the input again
//   input ─▶ map: key, position ──┘
//
// Only the keys and the cells that the job uses are shuffled. The command's step sees the same records in the same
// order as with a table in memory, so its output, counts, rejects and errors are the same too.
import { sum } from "../../core/sum.ts";
import type { Ahead } from "../../engine/task/ahead.ts";
import type { Step } from "../../engine/task/step.ts";
import type { Input } from "../../input/input.ts";
import { mergeBytes } from "../../shuffle/run.ts";
import type { Lookup, Query } from "../spec.ts";
import type { PlannedLookup } from "./plan.ts";
import { formatsOf, type LookupTable } from "./table.ts";

export interface JoinSpec {
  table: LookupTable;
  /** For a step over the input: what must be done with a record before the field `on` has its key. */
  probing?: { query: Query; on: string };
}

function joinStep(spec: JoinSpec, reading: Pick<Step, "formats" | "regexes">): Step {
  return { ...reading, program: { name: "join", options: spec }, reducers: 1, cut: "anywhere" };
}

/** The table is mapped at once, since the rest of the plan depends on which fields it has. */
export async function planJoin(table: LookupTable, on: string, input: Input, ahead: Ahead): Promise<PlannedLookup> {
  const tableStep = joinStep({ table }, { formats: formatsOf(table) });
  const rows = await ahead.map(tableStep, [input]);
  const named = `${table.name}: `;
  const operator: Lookup = {
    kind: "lookup",
    on,
    table,
    fields: Object.keys(rows.counts),
    notices: rows.notices.map((notice) => (notice.startsWith(named) ? notice : named + notice)),
    rows: { runs: [], longestValueBytes: 0 },
  };
  return {
    operator,
    async finish({ query, step }) {
      const place = query.operators.indexOf(operator);
      const probing = { query: { inputFields: query.inputFields, operators: query.operators.slice(0, place) }, on };
      const probeStep = joinStep({ table, probing }, { formats: step.formats, regexes: step.regexes });
      const probes = await ahead.map(probeStep, await ahead.rereadableInputs());
      const matches = await ahead.reduce(tableStep, [rows, probes]);
      return {
        query: { ...query, operators: query.operators.with(place, { ...operator, rows: matches }) },
        step: { ...step, heldBytes: sum(matches.runs, mergeBytes) },
      };
    },
  };
}
