// One text for each group: its first, last, earliest or latest. `assembly/kept-text.ts` says how a state and a side
// key share that work. For the earliest and the latest, the time stands before the text in sortable form.
import { ORDERED_TIME_BYTES } from "../../formats/times.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import { type Address, type Column, KEPT, KEPT_BYTES } from "../../kernels/exports.ts";
import { KEEP_FIRST, KEEP_GREATEST, KEEP_LAST, KEEP_LEAST } from "../../kernels/exports.ts";
import { HeldBytes } from "../../kernels/held-bytes.ts";
import { kernel } from "../../kernels/kernel.ts";
import type { Cell, Kept } from "../../query/aggregates.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { BatchValues } from "./batch-values.ts";
import type { SideKey, SideValues } from "./side-keys.ts";
import { State, type Update } from "./states.ts";

const KEEPS = { first: KEEP_FIRST, last: KEEP_LAST, earliest: KEEP_LEAST, latest: KEEP_GREATEST };

/** The text to keep among those that are too long for a state. */
export class LongText implements SideKey {
  readonly held = new HeldBytes();
  readonly keep: number;
  /** Of the time before the text, if there is one. */
  readonly timeBytes: number;
  readonly #field: string;

  constructor(which: Kept, field: string) {
    this.keep = KEEPS[which];
    this.timeBytes = which === "earliest" || which === "latest" ? ORDERED_TIME_BYTES : 0;
    this.#field = field;
  }

  /** All texts of the batch, the short ones too. */
  textsOf(batch: BatchValues): Column {
    return this.timeBytes > 0 ? batch.stamps(this.#field) : batch.rows.field(this.#field);
  }

  valuesOf(batch: BatchValues): SideValues {
    const cells = this.textsOf(batch);
    const pick = (picked: Address) => Boolean(kernel.pickLongTexts(cells, batch.rows.count, picked));
    return { cells, keep: this.keep, pick };
  }

  #isReplacedBy(start: Address, length: number): boolean {
    if (this.held.length === 0 || this.keep === KEEP_LAST) return true;
    return this.keep !== KEEP_FIRST && this.held.compareTo(start, length) > 0 === (this.keep === KEEP_LEAST);
  }

  take({ values }: Pairs, row: number): number {
    const [start, length] = [cellStart(values, row), cellLength(values, row)];
    if (this.#isReplacedBy(start, length)) this.held.hold(start, length);
    return row + 1;
  }

  reset(): void {
    this.held.length = 0;
  }
}

export class KeptState extends State {
  readonly kind: number;
  readonly size = KEPT_BYTES;
  readonly #long: LongText;

  constructor(long: LongText) {
    super();
    this.kind = KEPT + long.keep;
    this.#long = long;
  }

  updater(batch: BatchValues): Update {
    const cells = this.#long.textsOf(batch);
    return (states) => kernel.keepTexts(states, batch.rows.count, this.offset, cells, this.#long.keep);
  }

  get cell(): Cell {
    const { held, timeBytes } = this.#long;
    return {
      write: (out) => {
        const length = kernel.keptLength(this.address);
        if (length === 0) out.missing();
        else if (length < KEPT_BYTES) out.bytes(this.address + timeBytes, length - timeBytes);
        else out.bytes(held.start + timeBytes, held.length - timeBytes);
      },
    };
  }
}
