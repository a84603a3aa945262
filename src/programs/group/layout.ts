// How a group travels through the shuffle. Its main pair has the group's fields as the key, and the states of
// `states.ts` as the value. All else follows in the pairs of `side-keys.ts`.
import { UsageError } from "../../core/errors.ts";
import { kernel } from "../../kernels/kernel.ts";
import { type CellMaker, type Aggregate, AGGREGATES, type Cell, type Kept } from "../../query/aggregates.ts";
import type { Condition } from "../../query/condition.ts";
import { KeptState, LongText } from "./kept-text.ts";
import { ListState, Percentiles } from "./percentiles.ts";
import { deviationCell, meanCell, shareCell } from "./quotients.ts";
import { DistinctTexts, type SideKey, WideNumbers } from "./side-keys.ts";
import { CountState, type DecimalFold, DecimalState, SquaresState, State } from "./states.ts";

/** A side key's number is one byte. */
const MAX_SIDE_KEYS = 255;

/** It holds the state of one task, so each task makes its own. */
export class GroupLayout implements CellMaker {
  readonly states: State[] = [];
  readonly sideKeys: SideKey[] = [];
  /** One for each aggregate. */
  readonly cells: Cell[];
  stateBytes = 0;
  readonly #made = new Map<string, State | SideKey>();

  constructor(aggregates: readonly Aggregate[]) {
    this.cells = aggregates.map((aggregate) => AGGREGATES[aggregate.kind].cell(this, aggregate as Required<Aggregate>));
    if (this.sideKeys.length > MAX_SIDE_KEYS)
      throw new UsageError(`--agg can have ${MAX_SIDE_KEYS} aggregates of fields at most`);
  }

  /** Makes the accumulator of this description, unless an earlier aggregate has asked for it. */
  #shared<Made extends State | SideKey>(description: unknown[], make: () => Made): Made {
    const name = JSON.stringify(description);
    if (this.#made.has(name)) return this.#made.get(name) as Made;
    const made: State | SideKey = make();
    this.#made.set(name, made);
    if (made instanceof State) {
      made.offset = this.stateBytes;
      this.stateBytes += made.size;
      this.states.push(made);
    } else this.sideKeys.push(made);
    return made as Made;
  }

  records(condition?: Condition): CountState {
    const make = () =>
      new CountState((batch, offset) => {
        if (!condition) return (states) => kernel.countRows(states, batch.rows.count, offset);
        const met = batch.meeting(condition);
        return (states) => kernel.countMet(states, batch.rows.count, offset, met);
      });
    return this.#shared(["records", condition], make);
  }

  share(condition: Condition): Cell {
    return shareCell(this.records(condition), this.records());
  }

  #numbers(field: string): CountState {
    const make = () => new CountState((batch, offset) => batch.fold(field, "count", offset));
    return this.#shared(["numbers", field], make);
  }

  decimal(fold: DecimalFold, field: string): DecimalState {
    const wide = this.#shared(["wide", field], () => new WideNumbers(field, "decimal"));
    return this.#shared([fold, field], () => new DecimalState(fold, field, wide));
  }

  mean(field: string): Cell {
    return meanCell(this.decimal("sum", field), this.#numbers(field));
  }

  deviation(field: string): Cell {
    return deviationCell(this.decimal("sum", field), this.#squares(field), this.#numbers(field));
  }

  #squares(field: string): SquaresState {
    const wide = this.#shared(["unsquared", field], () => new WideNumbers(field, "squares"));
    return this.#shared(["squares", field], () => new SquaresState(field, wide));
  }

  distinct(field: string): Cell {
    const texts = this.#shared(["distinct", field], () => new DistinctTexts(field));
    return texts.cell(this.sideKeys.indexOf(texts));
  }

  percentile(field: string, percent: number): Cell {
    const percentiles = this.#shared(["percentiles", field], () => new Percentiles());
    const number = this.sideKeys.indexOf(percentiles);
    this.#shared(["list", field], () => new ListState(field, number));
    return percentiles.cell(number, percent);
  }

  text(which: Kept, field: string): Cell {
    const long = this.#shared(["long", which, field], () => new LongText(which, field));
    return this.#shared([which, field], () => new KeptState(long)).cell;
  }
}
