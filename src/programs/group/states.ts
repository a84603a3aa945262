// The accumulators of fixed size. They lie side by side in the value of a group's main pair.
import { addDecimals, type Decimal as ExactDecimal, formatDecimal, parseDecimal } from "../../encoding/decimal.ts";
import {
  type Address,
  COUNT,
  Decimal,
  MAX,
  MAX_NUMBER_BYTES,
  MIN,
  SQUARED_PLACES,
  Squares,
  SQUARES,
  SUM,
} from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Cell } from "../../query/aggregates.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import type { BatchValues } from "./batch-values.ts";
import type { Groups } from "./groups.ts";
import { foldWide, type WideNumbers } from "./side-keys.ts";

/** Adds a batch to its groups. `states` has the address of each row's states. */
export type Update = (states: Address, groups: Groups) => void;

export abstract class State {
  /** As the kernel `mergeStates` knows it. */
  abstract readonly kind: number;
  abstract readonly size: number;
  /** Among a group's states. */
  offset = 0;
  /** On the reduce side: where the state of the current group is. */
  address: Address = 0;

  /** Nothing if another state's update does its work too. */
  abstract updater(batch: BatchValues): Update | undefined;
}

type Counter = (batch: BatchValues, offset: number) => Update | undefined;

export class CountState extends State implements Cell {
  readonly kind = COUNT;
  readonly size = COUNT_BYTES;
  readonly #counter: Counter;

  constructor(counter: Counter) {
    super();
    this.#counter = counter;
  }

  updater(batch: BatchValues): Update | undefined {
    return this.#counter(batch, this.offset);
  }

  get value(): number {
    return view.getFloat64(this.address, true);
  }

  write(out: RowWriter): void {
    out.count(this.value);
  }

  forKernel(): State {
    return this;
  }
}

const DECIMAL_KINDS = { sum: SUM, min: MIN, max: MAX };
export type DecimalFold = keyof typeof DECIMAL_KINDS;

/** The few numbers that are too wide for it come by a side key, and join it when it is read. */
export class DecimalState extends State implements Cell {
  readonly kind: number;
  readonly size = Decimal.size;
  readonly #fold: DecimalFold;
  readonly #field: string;
  readonly #wide: WideNumbers;

  constructor(fold: DecimalFold, field: string, wide: WideNumbers) {
    super();
    this.kind = DECIMAL_KINDS[fold];
    this.#fold = fold;
    this.#field = field;
    this.#wide = wide;
  }

  updater(batch: BatchValues): Update | undefined {
    return batch.fold(this.#field, this.#fold, this.offset);
  }

  /** A state without a value is all zeros. As a sum, that is the value 0. */
  get #hasValue(): boolean {
    return this.kind === SUM || bytes[this.address] !== 0;
  }

  /** A sum keeps the decimal places of its longest value. */
  get #isShortest(): boolean {
    return this.kind !== SUM;
  }

  /** The state alone is not the whole of it. */
  get isWide(): boolean {
    return this.#wide.folded !== undefined;
  }

  /** The group must have a value. */
  get exact(): ExactDecimal {
    const wide = this.#wide.folded?.[this.#fold];
    if (!this.#hasValue) return wide!;
    const digits = kernel.borrowScratch(MAX_NUMBER_BYTES);
    const own = parseDecimal(
      bytes.toString("latin1", digits, kernel.writeDecimal(digits, this.address, this.#isShortest)),
    );
    return wide ? foldWide(this.#fold, wide, own) : own;
  }

  write(out: RowWriter): void {
    if (this.isWide) out.literal(formatDecimal(this.exact, this.#isShortest));
    else if (this.#hasValue) out.endNumber(kernel.writeDecimal(out.beginCell(), this.address, this.#isShortest));
    else out.missing();
  }

  forKernel(): State {
    return this;
  }
}

/** The sum of a field's squares. It has no cell of its own. */
export class SquaresState extends State {
  readonly kind = SQUARES;
  readonly size = Squares.size;
  readonly #field: string;
  readonly #wide: WideNumbers;

  constructor(field: string, wide: WideNumbers) {
    super();
    this.#field = field;
    this.#wide = wide;
  }

  updater(batch: BatchValues): Update {
    const { address } = batch.decimals(this.#field);
    return (states) => kernel.addSquares(states, batch.rows.count, this.offset, address);
  }

  /** The state alone is not the whole of it. */
  get isWide(): boolean {
    return this.#wide.folded !== undefined;
  }

  get exact(): ExactDecimal {
    const word = (name: keyof typeof Squares.offsets) => view.getBigUint64(this.address + Squares.offsets[name], true);
    const own = { digits: (word("high") << 128n) | (word("middle") << 64n) | word("low"), places: 2 * SQUARED_PLACES };
    return this.#wide.folded ? addDecimals(own, this.#wide.folded.squares) : own;
  }
}
