// Percentiles. The map side collects a group's numbers in lists, in no order, which are the values of a side key.
// The reduce side selects the number at each rank.
import { nearestRank } from "../../core/rank.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { cellEnd, cellStart } from "../../kernels/columns.ts";
import { FEW_NUMBERS, LIST, LIST_BYTES, LONG_LENGTH_BYTES, OpenList, PERCENTILE } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateBytes } from "../../kernels/memory.ts";
import type { Cell } from "../../query/aggregates.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { BatchValues } from "./batch-values.ts";
import type { Groups } from "./groups.ts";
import { NumberPile } from "./number-pile.ts";
import type { SideKey } from "./side-keys.ts";
import { State, type Update } from "./states.ts";

/** The list that a group is filling. */
export class ListState extends State {
  readonly kind = LIST;
  readonly size = OpenList.size;
  readonly #field: string;
  readonly #sideNumber: number;

  constructor(field: string, sideNumber: number) {
    super();
    this.#field = field;
    this.#sideNumber = sideNumber;
  }

  updater(batch: BatchValues): Update {
    const numbers = batch.orderedNumbers(this.#field);
    return (states, { table, keys }) =>
      kernel.listNumbers(table.address, states, batch.rows.count, this.offset, numbers, keys, this.#sideNumber);
  }

  /** The most bytes of keys and values that the batch's new lists can have. */
  mostBytes(batch: BatchValues, { keys }: Groups): number {
    const { count } = batch.rows;
    const texts = kernel.totalLength(keys, count) + kernel.totalLength(batch.orderedNumbers(this.#field), count);
    return texts + count * (1 + LONG_LENGTH_BYTES + LIST_BYTES);
  }
}

export class Percentiles implements SideKey {
  readonly kernelKind = PERCENTILE;
  #pile: NumberPile | undefined;

  /** Comes before the first `take`. */
  open(bytes: number, context: TaskContext): void {
    this.#pile = new NumberPile(bytes, context);
  }

  /** `number` is this side key's. */
  cell(number: number, percent: number): Cell {
    return {
      write: (out) => {
        const pile = this.#pile!;
        if (pile.count === 0) out.missing();
        else out.orderedNumber(pile.select(nearestRank(percent, pile.count)));
      },
      forKernel() {
        const ranks = Uint8Array.from({ length: FEW_NUMBERS + 1 }, (_, count) => nearestRank(percent, count));
        return { kind: PERCENTILE, side: number, ranks: allocateBytes(ranks)[0] };
      },
    };
  }

  take({ values }: Pairs, row: number): number {
    this.#pile!.add(cellStart(values, row), cellEnd(values, row));
    return row + 1;
  }

  reset(): void {
    this.#pile!.clear();
  }
}
