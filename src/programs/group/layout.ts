// How a group travels through the shuffle.
//
// Its main pair has the group's fields as the key, and the aggregates' fixed-size states as the value. What has no
// fixed size travels in lanes, as further pairs that sort just after it: the key goes on with the lane's number.
// So distinct values and percentiles spill and merge like any other keys.
import { UsageError } from "../../core/errors.ts";
import type { Condition } from "../../query/spec.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import type { Aggregate } from "./plan.ts";

/** The kinds of `assembly/aggregate.ts`, in its order. */
export const STATE_KINDS = ["count", "sum", "min", "max"] as const;
export const DECIMAL_BYTES = 24;
const MAX_LANES = 255;

/** A count is of all records, of those that meet `condition`, or of those that have `field`. */
export interface State {
  kind: (typeof STATE_KINDS)[number];
  field?: string;
  condition?: Condition;
  offset: number;
}

/**
 * distinct, ordered, wide: the key ends with the text, with the number in sortable form, or with a number that is
 * too wide for a state; the value is a count. first, last: the value is the text.
 */
export interface Lane {
  kind: "distinct" | "ordered" | "wide" | "first" | "last";
  field: string;
}

/** Where an aggregate finds what it needs: offsets into the states, and the number of a lane. */
export type Source = Aggregate & { count: number; decimal: number; lane: number };

export class GroupLayout {
  readonly states: State[] = [];
  readonly lanes: Lane[] = [];
  readonly sources: Source[];
  stateBytes = 0;

  constructor(aggregates: readonly Aggregate[]) {
    this.sources = aggregates.map((aggregate) => ({
      ...aggregate,
      count: -1,
      decimal: -1,
      lane: -1,
      ...this.#needsOf(aggregate),
    }));
    if (this.lanes.length > MAX_LANES) throw new UsageError(`--agg can have ${MAX_LANES} aggregates of fields at most`);
  }

  #needsOf(aggregate: Aggregate): Partial<Pick<Source, "count" | "decimal" | "lane">> {
    if (aggregate.kind === "count") return { count: this.#state({ kind: "count", condition: aggregate.condition }) };
    const { kind, field } = aggregate;
    if (kind === "distinct" || kind === "first" || kind === "last") return { lane: this.#lane(kind, field) };
    if (kind === "percentile")
      return { count: this.#state({ kind: "count", field }), lane: this.#lane("ordered", field) };
    const needs = {
      decimal: this.#state({ kind: kind === "mean" ? "sum" : kind, field }),
      lane: this.#lane("wide", field),
    };
    return kind === "mean" ? { ...needs, count: this.#state({ kind: "count", field }) } : needs;
  }

  #state(wanted: Omit<State, "offset">): number {
    const known = this.states.find(
      ({ kind, field, condition }) => kind === wanted.kind && field === wanted.field && condition === wanted.condition,
    );
    if (known) return known.offset;
    const offset = this.stateBytes;
    this.states.push({ ...wanted, offset });
    this.stateBytes += wanted.kind === "count" ? COUNT_BYTES : DECIMAL_BYTES;
    return offset;
  }

  #lane(kind: Lane["kind"], field: string): number {
    const known = this.lanes.findIndex((lane) => lane.kind === kind && lane.field === field);
    return known >= 0 ? known : this.lanes.push({ kind, field }) - 1;
  }
}
