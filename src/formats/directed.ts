// Reads a log whose fields are named by a directive, which is a line that begins with #. A later directive holds from
// there on, so what the directives have said is a state that one task hands to the next.
import { cellStart, cellText, fillColumn, setCellText } from "../kernels/columns.ts";
import { CellTarget, type Column, DIRECTED_CELLS, MAX_DIRECTED_CELLS } from "../kernels/exports.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import { allocate, allocateColumn } from "../kernels/memory.ts";
import { createFramer, type Framer } from "./framing.ts";
import { BAD, DROP, judge, RECORDS, type Rows } from "./rows.ts";
import { clearColumns, type Scanner, type Wanted } from "./scanner.ts";
import { looseName, type ReadSpec } from "./spec.ts";

/** What the directives above a line have said. It is plain data. */
export interface Directives {
  names: string[];
  /** A byte, or BLANKS. */
  separator: number;
  /** The texts that stand for a missing value. */
  blanks: string[];
  /** The cell that `time` is made of. A time of day also needs the cell of its date, or a date for all lines. */
  time?: string;
  date?: string;
  day?: string;
  isLocal?: boolean;
}

export interface Dialect {
  /** The directive that names the fields. */
  naming: string;
  initial: Directives;
  /** For each name of `access`, the names that this log may have for it. */
  aliases: Record<string, string[]>;
  /** What a directive changes. */
  changes(line: string, before: Directives): Partial<Directives>;
}

const TIME = "time";
/** Longer texts for a missing value are cut to this, and then match no cell. */
const MAX_BLANK_BYTES = 64;

function textsOfDirectives(count: number): string[] {
  return Array.from({ length: count }, (_, row) => cellText(RECORDS, row).replace(/^\ufeff/, ""));
}

/** Cuts the wanted fields from lines that the same directives hold for. */
class DirectedCutter {
  readonly #fields: readonly string[];
  readonly #columns: readonly Column[];
  readonly #aliases: Map<string, string[]>;
  readonly #dates = allocateColumn();
  readonly #blank = allocate(MAX_BLANK_BYTES);
  readonly #targets: number;
  #filled: Column[] = [];
  #aliasCells: (readonly [alias: string, cell: number])[] = [];
  #directives!: Directives;

  constructor(fields: readonly string[], columns: readonly Column[], aliases: Dialect["aliases"]) {
    this.#aliases = new Map(Object.entries(aliases));
    this.#fields = fields;
    this.#columns = columns;
    this.#targets = allocate(CellTarget.size * (fields.length + 1));
  }

  get directives(): Directives {
    return this.#directives;
  }

  set directives(directives: Directives) {
    const { time, date } = (this.#directives = directives);
    this.#filled = [];
    const aliasCells = [...this.#aliases.keys()].map((alias) => [alias, this.#cellOf(alias)] as const);
    this.#aliasCells = aliasCells.filter(([, cell]) => cell >= 0);
    const aim = (name: string | undefined, column: Column) => {
      if (name === undefined) return;
      const cell = this.#cellOf(name);
      if (cell < 0) return;
      const target = this.#targets + CellTarget.size * (this.#filled.push(column) - 1);
      view.setUint32(target + CellTarget.offsets.cell, cell, true);
      view.setUint32(target + CellTarget.offsets.column, column, true);
    };
    this.#fields.forEach((field, index) => aim(field === TIME ? time : field, this.#columns[index]));
    if (this.#fields.includes(TIME)) aim(date, this.#dates);
  }

  /** -1 if the lines lack the field. */
  #cellOf(field: string): number {
    const { names } = this.#directives;
    if (names.includes(field)) return names.indexOf(field);
    const loose = names.map(looseName);
    const cells = [field, ...(this.#aliases.get(field) ?? [])].map((name) => loose.indexOf(looseName(name)));
    return cells.find((cell) => cell >= 0) ?? -1;
  }

  get #isUsable(): boolean {
    const { length } = this.#directives.names;
    return length > 0 && length <= MAX_DIRECTED_CELLS;
  }

  scan(count: number): void {
    const { names, separator, blanks } = this.#directives;
    clearColumns([...this.#columns, this.#dates], count);
    if (!this.#isUsable) {
      for (let row = 0; row < count; row++) judge(row, cellText(RECORDS, row).trim() ? BAD : DROP);
      return;
    }
    kernel.scanDirected(count, separator, names.length, this.#targets, this.#filled.length);
    for (const blank of blanks) {
      const length = bytes.write(blank, this.#blank, MAX_BLANK_BYTES);
      for (const column of this.#filled) kernel.emptyCells(column, count, this.#blank, length);
    }
    if (this.#fields.includes(TIME)) this.#addDates(count, this.#columns[this.#fields.indexOf(TIME)]);
  }

  #addDates(count: number, times: Column): void {
    const { date, day, isLocal } = this.#directives;
    if (date === undefined && day === undefined) return;
    if (date === undefined) fillColumn(this.#dates, this.#blank, bytes.write(day!, this.#blank, MAX_BLANK_BYTES));
    kernel.joinStamps(count, this.#dates, times, !isLocal);
  }

  /** All fields of one record. */
  whole(row: number): Record<string, string> {
    const { names, separator, blanks, time, date, day = "", isLocal } = this.#directives;
    kernel.cutDirected(row, separator, names.length);
    const texts = names
      .map((_, cell) => cellText(DIRECTED_CELLS, cell))
      .map((text) => (blanks.includes(text) ? "" : text));
    const record = Object.fromEntries(names.map((name, cell) => [name, texts[cell]]));
    for (const [alias, cell] of this.#aliasCells) record[alias] = texts[cell];
    if (time === undefined) return record;
    const scratch = kernel.borrowScratch(0);
    setCellText(DIRECTED_CELLS, 0, record[time]);
    setCellText(this.#dates, 0, date === undefined ? day : record[date]);
    kernel.joinStamps(1, this.#dates, DIRECTED_CELLS, !isLocal);
    record[TIME] = cellText(DIRECTED_CELLS, 0);
    kernel.keepScratch(scratch);
    return record;
  }

  fault(naming: string): string {
    const { length } = this.#directives.names;
    if (length === 0) return `no ${naming} line stands above it`;
    if (!this.#isUsable) return `the ${naming} line above it has more than ${MAX_DIRECTED_CELLS} names`;
    return `it does not have the ${length} values that the ${naming} line above it names`;
  }
}

export function directedScanner({ naming, initial, aliases, changes }: Dialect) {
  return (rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner => {
    const fields = wanted === "all" ? [] : wanted;
    const columns = fields.map((field) => rows.field(field));
    const cutter = new DirectedCutter(fields, columns, aliases);
    const frameLines = createFramer(spec, {});
    let atTop = (cutter.directives = initial);
    const obey = (before: Directives, count: number) =>
      textsOfDirectives(count).reduce((state, line) => ({ ...state, ...changes(line, state) }), before);

    // A batch has only directives or only records, so one state holds for all of it.
    const frame: Framer = (...block) => {
      const framed = frameLines(...block);
      const count = kernel.rowsOfOneKind(framed.count);
      return count === framed.count ? framed : { ...framed, count, next: cellStart(RECORDS, count) };
    };
    return {
      fields,
      columns,
      frame,
      open({ start, end, atEnd }) {
        for (atTop = initial; ;) {
          const { count, next } = frame(start, end, atEnd, 1);
          if (count === 0 && !atEnd) return undefined;
          if (count === 0 || (!kernel.startsWithDirective() && cellText(RECORDS, 0).trim())) break;
          if (kernel.startsWithDirective()) atTop = obey(atTop, 1);
          start = next;
        }
        cutter.directives = atTop;
        rows.top.explain(`the ${naming} line names the fields, and a later one holds from there on; - is missing`);
        if (atTop.date ?? atTop.day) rows.top.explain(`time is the whole stamp, in ${atTop.isLocal ? "--tz" : "UTC"}`);
        return { dataStart: start };
      },
      sift(count) {
        if (count === 0 || !kernel.startsWithDirective()) return;
        cutter.directives = obey(cutter.directives, count);
        for (let row = 0; row < count; row++) judge(row, DROP);
      },
      state: {
        get: () => JSON.stringify(cutter.directives),
        set: (state) => (cutter.directives = state === undefined ? atTop : JSON.parse(state)),
      },
      scan(count) {
        if (count > 0 && !kernel.startsWithDirective()) cutter.scan(count);
      },
      reason: () => cutter.fault(naming),
      parseWhole: (row) => cutter.whole(row),
    };
  };
}
