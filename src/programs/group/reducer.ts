import { nearestRank } from "../../core/rank.ts";
import {
  addDecimals,
  type Decimal,
  formatDecimal,
  isLess,
  meanOf,
  orderedNumberText,
  parseDecimal,
} from "../../encoding/decimal.ts";
import { cellEnd, cellLength, cellStart } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate, allocateBytes, allocateWords } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { type GroupLayout, type Source, STATE_KINDS } from "./layout.ts";

/** What a lane's pairs have given one aggregate so far. */
interface Finding {
  source: Source;
  /** For distinct, the different values; for a percentile, the values passed. */
  count: number;
  rank: number;
  /** For a percentile, the value at its rank. */
  text: string | undefined;
  /** For first and last: the value, in kernel memory so that it counts against the cap. A length of 0 is none. */
  held: { start: Address; length: number; capacity: number };
  wide: Decimal | undefined;
}

function foldWide(kind: Source["kind"], known: Decimal | undefined, value: Decimal, times: number): Decimal {
  if (kind === "min" || kind === "max") return known && isLess(known, value) === (kind === "min") ? known : value;
  return addDecimals(known ?? { digits: 0n, places: 0 }, value, times);
}

function hold(held: Finding["held"], start: Address, length: number): void {
  if (length > held.capacity) held.start = allocate((held.capacity = Math.max(length, 2 * held.capacity)));
  kernel.copyBytes(held.start, start, (held.length = length));
}

/** Counts the pairs of a lane from `first` on, up to one whose value is wanted. Returns the first row that is left. */
function passCounted(findings: Finding[], pairs: Pairs, first: number, count: number, laneBytes: number): number {
  const { kind } = findings[0].source;
  if (kind !== "distinct" && kind !== "percentile") return first;
  let toRank = Infinity;
  for (const { rank, count: passed } of findings) if (passed < rank) toRank = Math.min(toRank, rank - passed);
  const end = kernel.passLane(pairs.values, pairs.shared, first, count, laneBytes, toRank);
  const passed = kind === "distinct" ? kernel.countKeys(pairs.shared + 4 * first, end - first) : kernel.passedCount();
  for (const finding of findings) finding.count += passed;
  return end;
}

/** Writes a group's fields when its first pair comes, and its aggregates when the next group's does. */
export class GroupReducer {
  readonly #out: RowWriter;
  readonly #fieldCount: number;
  readonly #layout: GroupLayout;
  readonly #fields: Column;
  readonly #totals: Address;
  readonly #kinds: Address;
  readonly #digits = allocate(64);
  readonly #findings: Finding[];
  readonly #findingsOfLane: Finding[][];
  #isOpen = false;

  constructor(out: RowWriter, fieldCount: number, layout: GroupLayout) {
    this.#out = out;
    this.#fieldCount = fieldCount;
    this.#layout = layout;
    this.#fields = allocate(8 * fieldCount);
    this.#totals = allocate(layout.stateBytes);
    [this.#kinds] = allocateBytes(Uint8Array.from(layout.states, ({ kind }) => STATE_KINDS.indexOf(kind)));
    this.#findings = layout.sources.map((source) => ({
      source,
      count: 0,
      rank: 0,
      text: undefined,
      held: { start: 0, length: 0, capacity: 0 },
      wide: undefined,
    }));
    this.#findingsOfLane = layout.lanes.map((_, lane) => this.#findings.filter(({ source }) => source.lane === lane));
  }

  reduce(pairs: Pairs): void {
    const { states, stateBytes } = this.#layout;
    // Where the key of the last pair leaves its group's fields: 0 for a main pair.
    let laneAt = 0;
    const shape = this.#shapeForKernel(pairs);
    for (let count; (count = pairs.next()) > 0;) {
      for (let row = 0; row < count; row++) {
        if (shape && this.#opensGroup(pairs, row)) row = this.#packGroups(shape, pairs, row, count);
        const key = cellStart(pairs.keys, row);
        const value = cellStart(pairs.values, row);
        const isNew = !pairs.repeatsKey(row);
        if (isNew) {
          const fieldsEnd = kernel.splitKey(key, cellEnd(pairs.keys, row), this.#fieldCount, this.#fields);
          laneAt = fieldsEnd < cellEnd(pairs.keys, row) ? fieldsEnd - key + 1 : 0;
        }
        if (laneAt > 0) {
          const findings = this.#findingsOfLane[bytes[key + laneAt - 1]];
          for (const finding of findings) this.#addToLane(finding, pairs, row, key + laneAt, isNew);
          row = passCounted(findings, pairs, row + 1, count, laneAt) - 1;
        } else if (isNew) {
          this.#open();
          kernel.copyBytes(this.#totals, value, stateBytes);
        } else kernel.mergeStates(this.#totals, value, this.#kinds, states.length);
      }
    }
    this.#close();
  }

  /** The kernel can write rows whose aggregates are all plain states, in the styles that have tabs. */
  #shapeForKernel({ keys, values, shared }: Pairs): Address | undefined {
    const { states, sources } = this.#layout;
    const cells = sources.map(({ kind, count, decimal }) => [
      (STATE_KINDS as readonly string[]).indexOf(kind),
      Math.max(count, decimal),
    ]);
    const hasTabs = this.#out.style !== "csv" && this.#out.style !== "jsonl";
    if (!hasTabs || this.#fieldCount === 0 || cells.some(([kind]) => kind < 0)) return undefined;
    return allocateWords([
      keys,
      values,
      shared,
      this.#fieldCount,
      this.#kinds,
      states.length,
      allocateWords(cells.flat()),
      cells.length,
    ]);
  }

  #opensGroup(pairs: Pairs, row: number): boolean {
    const end = cellEnd(pairs.keys, row);
    return (
      !pairs.repeatsKey(row) && kernel.splitKey(cellStart(pairs.keys, row), end, this.#fieldCount, this.#fields) === end
    );
  }

  /** Returns the first row that the kernel left. */
  #packGroups(shape: Address, pairs: Pairs, first: number, count: number): number {
    this.#close();
    let row = first;
    this.#out.packed((to, limit) => {
      row = kernel.packGroups(to, limit, shape, first, count);
      return kernel.countKeys(pairs.shared + 4 * first, row - first);
    });
    return row;
  }

  /** The one row of a job without --by and without records. */
  writeEmptyGroup(): void {
    bytes.fill(0, this.#totals, this.#totals + this.#layout.stateBytes);
    this.#open();
    this.#close();
  }

  #open(): void {
    this.#close();
    this.#isOpen = true;
    for (let field = 0; field < this.#fieldCount; field++)
      this.#out.bytes(cellStart(this.#fields, field), cellLength(this.#fields, field));
  }

  #countAt(offset: number): number {
    return view.getFloat64(this.#totals + offset, true);
  }

  #addToLane(finding: Finding, pairs: Pairs, row: number, rest: Address, isNew: boolean): void {
    const { source } = finding;
    const value = cellStart(pairs.values, row);
    if (source.kind === "distinct") finding.count += Number(isNew);
    else if (source.kind === "first" || source.kind === "last") {
      if (isNew || source.kind === "last") hold(finding.held, value, cellLength(pairs.values, row));
    } else if (source.kind === "percentile") {
      if (finding.count === 0) finding.rank = nearestRank(source.percent, this.#countAt(source.count));
      finding.count += view.getFloat64(value, true);
      if (finding.count >= finding.rank) finding.text ??= orderedNumberText(bytes, rest);
    } else {
      const wide = parseDecimal(bytes.toString("latin1", rest, cellEnd(pairs.keys, row)));
      finding.wide = foldWide(source.kind, finding.wide, wide, view.getFloat64(value, true));
    }
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    for (const finding of this.#findings) {
      this.#write(finding);
      finding.count = finding.held.length = 0;
      finding.text = finding.wide = undefined;
    }
    this.#out.endRow();
  }

  #write({ source, count, text, held, wide }: Finding): void {
    const out = this.#out;
    const { kind } = source;
    if (kind === "count") out.count(this.#countAt(source.count));
    else if (kind === "distinct") out.count(count);
    else if (source.decimal >= 0) this.#writeDecimal(source, wide);
    else if (held.length > 0) out.bytes(held.start, held.length);
    else if (text === undefined) out.missing();
    else out.literal(text);
  }

  #writeDecimal({ kind, decimal, count }: Source, wide: Decimal | undefined): void {
    const out = this.#out;
    const state = this.#totals + decimal;
    const isPresent = bytes[state] !== 0;
    const shortest = kind !== "sum";
    if (!isPresent && !wide && kind !== "sum") return out.missing();
    if (!wide && kind !== "mean") return out.endNumber(kernel.writeDecimal(out.beginCell(), state, shortest));
    let text = bytes.toString("latin1", this.#digits, kernel.writeDecimal(this.#digits, state, shortest));
    if (wide) text = formatDecimal(isPresent ? foldWide(kind, wide, parseDecimal(text), 1) : wide, shortest);
    if (kind !== "mean") return out.literal(text);
    const mean = meanOf(text, this.#countAt(count));
    if (Number.isFinite(mean)) out.literal(String(mean));
    else out.literal(String(BigInt(text.split(".")[0]) / BigInt(this.#countAt(count))));
  }
}
