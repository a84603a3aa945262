// Lays out rows in columns: numbers to the right, the rest to the left, and for `bars` a bar beside each value.
import { UsageError } from "../core/errors.ts";
import { sum } from "../core/sum.ts";
import { clamp } from "../core/units.ts";
import { counted } from "../core/wording.ts";
import { DAY_MS, TimeZone } from "../formats/time-zone.ts";
import { columnShapes, NUMBER, type ResultShape, valueColumns } from "./shape.ts";
import { inZone, rounded, shortened, widthOf } from "./shown-cells.ts";

const GAP = "  ";
/** Without a terminal to fit, a longer cell sticks out rather than widen every row. */
const MAX_WIDTH = 120;
/** Text is not cut to less than this. */
const LEAST_TEXT_WIDTH = 10;
const LEAST_BAR_WIDTH = 4;
/** The bars together get this much of the line if text can be cut for it, and each gets `MAX_BAR_WIDTH` at most. */
const BARS_SHARE = 1 / 3;
const MAX_BAR_WIDTH = 40;
const TIME = /^(\d{4}-\d\d-\d\d|\d\d\/\w{3}\/\d{4})[\d:.,+TZ -]*$/;
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

export interface TableOptions {
  shape?: ResultShape;
  /** Of the terminal, if the table goes to one. */
  width?: number;
  hasBars?: boolean;
}

interface Column {
  width: number;
  leastWidth: number;
  isNumeric: boolean;
  show(cell: string): string;
  /** The value of a full bar, if the column has bars. */
  fullBar?: number;
}

/** Any value but 0 shows. A negative one is shaded, and one that came too late for the scale ends in an arrow. */
function bar(value: number, full: number, width: number): string {
  if (!value) return "";
  const length = (Math.abs(value) / full) * width;
  if (value < 0) return "░".repeat(Math.min(Math.ceil(length), width));
  if (value > full) return `${"█".repeat(width - 1)}▶`;
  const eighths = Math.max(1, Math.round(length * EIGHTHS.length));
  return "█".repeat(Math.floor(eighths / EIGHTHS.length)) + EIGHTHS[eighths % EIGHTHS.length];
}

/** A number or a time is of no use once it is cut. */
function isUncut(cell: string): boolean {
  return NUMBER.test(cell) || TIME.test(cell);
}

function largest<T>(items: T[], amount: (item: T) => number): number {
  return items.reduce((most, item) => Math.max(most, amount(item)), 0);
}

export class TableLayout {
  readonly header: string[];
  readonly #columns: Column[];
  readonly #lineWidth: number;
  /** How many columns had no room. */
  #omitted = 0;
  #barWidth = 0;
  /** What the layout leaves of a line. A later row's longer cells may use it. */
  #spareWidth = 0;

  /** The layout suits these rows. Later ones are made to fit it. */
  constructor(names: string[], rows: string[][], { shape, width = Infinity, hasBars }: TableOptions) {
    this.#lineWidth = width;
    const zone = new TimeZone(shape?.tz);
    const shapes = columnShapes(shape, names.length);
    const bucketMs = shape?.pivot?.bucketMs;
    // On a terminal, the columns of days have no room for a clock that always shows midnight.
    const bucketName = (name: string) =>
      width < Infinity && bucketMs! % DAY_MS === 0 ? inZone(name, zone).split("T")[0] : inZone(name, zone);
    this.header = names.map((name, index) => (bucketMs && shapes[index].isPivoted ? bucketName(name) : name));
    const columnCount = Math.max(
      names.length,
      largest(rows, (row) => row.length),
    );
    this.#columns = Array.from({ length: columnCount }, (_, index) => {
      const { key, value } = shapes[index] ?? {};
      const show = (cell: string) =>
        key?.kind === "time" ? inZone(cell, zone) : key ? cell : rounded(cell, value?.kind === "double");
      const cells = rows.map((row) => show(row[index] ?? ""));
      return { ...this.#measure(this.header[index] ?? "", cells), show };
    });
    if (hasBars) this.#scaleBars(names, rows, shape);
    this.#fit();
  }

  #measure(name: string, cells: string[]): Omit<Column, "show"> {
    const counts = (cell: string) => this.#lineWidth < Infinity || widthOf(cell) <= MAX_WIDTH;
    const widest = (texts: string[]) => Math.min(largest(texts.filter(counts), widthOf), this.#lineWidth);
    const isNumeric = cells.every((cell) => cell === "" || NUMBER.test(cell));
    const width = widest([name, ...cells]);
    const uncutWidth = widest([name, ...cells].filter(isUncut));
    return { width, leastWidth: Math.min(width, Math.max(uncutWidth, LEAST_TEXT_WIDTH)), isNumeric };
  }

  /** Each value has its own scale, which the columns of a pivot share. */
  #scaleBars(names: string[], rows: string[][], shape: ResultShape | undefined): void {
    const shapes = columnShapes(shape, names.length);
    const indexes = valueColumns(names, rows, shape);
    if (indexes.length === 0 && rows.length > 0)
      throw new UsageError("bars need a column of numbers, and the result has none\nCount its rows with group --by.");
    const sizeOf = (cell: string) => (Number.isFinite(Number(cell)) ? Math.abs(Number(cell)) : 0);
    const most = (index: number) => largest(rows, (row) => sizeOf(row[index]));
    const mostPivoted = largest(indexes, (index) => (shapes[index].isPivoted ? most(index) : 0));
    for (const index of indexes) this.#columns[index].fullBar = shapes[index].isPivoted ? mostPivoted : most(index);
  }

  /** Leaves out the last columns if it must, then cuts the widest ones, and gives the bars what is left. */
  #fit(): void {
    const columns = this.#columns;
    const barCount = () => columns.filter(({ fullBar }) => fullBar !== undefined).length;
    const taken = (widthIn: (column: Column) => number, barWidth: number) =>
      sum(columns, widthIn) + GAP.length * (columns.length - 1) + barCount() * (barWidth + 1);
    while (columns.length > 1 && taken(({ leastWidth }) => leastWidth, LEAST_BAR_WIDTH) > this.#lineWidth) {
      columns.pop();
      this.#omitted++;
    }
    const bars = Math.max(1, barCount());
    const wantedBar = clamp((this.#lineWidth * BARS_SHARE) / bars, LEAST_BAR_WIDTH, MAX_BAR_WIDTH);
    const cutTo = (limit: number) => (column: Column) => clamp(limit, column.leastWidth, column.width);
    let limit = largest(columns, ({ width }) => width);
    while (limit > 0 && taken(cutTo(limit), wantedBar) > this.#lineWidth) limit--;
    const isCut = columns.some((column) => cutTo(limit)(column) < column.width);
    for (const column of columns) column.width = cutTo(limit)(column);
    const left = (barWidth: number) => this.#lineWidth - taken(({ width }) => width, barWidth);
    if (barCount() > 0) this.#barWidth = clamp(Math.floor(left(0) / bars), 1, MAX_BAR_WIDTH);
    if (!isCut) this.#spareWidth = Math.max(0, left(this.#barWidth));
  }

  /** What to say below the table, if anything. */
  get footnote(): string | undefined {
    return this.#omitted > 0 ? `… and ${counted(this.#omitted, "more column")}` : undefined;
  }

  line(row: string[]): string {
    const isHeader = row === this.header;
    const shown = this.#omitted > 0 ? row.slice(0, this.#columns.length) : row;
    let spare = this.#spareWidth;
    const cells = shown.map((exact, index) => {
      const column = this.#columns[index];
      if (!column) return exact;
      const { width, isNumeric, show, fullBar } = column;
      const isLast = index === shown.length - 1;
      const whole = isHeader ? exact : show(exact);
      const cell = spare === Infinity || isUncut(whole) ? whole : shortened(whole, Math.max(1, width + spare));
      const shortfall = width - widthOf(cell);
      if (shortfall < 0 && spare < Infinity) spare = Math.max(0, spare + shortfall);
      const padding = " ".repeat(Math.max(0, shortfall));
      if (fullBar === undefined) return isNumeric ? padding + cell : isLast ? cell : cell + padding;
      const drawn = isHeader ? "" : bar(Number(exact), fullBar, this.#barWidth);
      return `${padding}${cell} ${drawn.padEnd(this.#barWidth)}`;
    });
    const line = cells.join(GAP);
    return `${this.#barWidth > 0 ? line.trimEnd() : line}\n`;
  }
}
