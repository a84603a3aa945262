// --year names the year in which an input begins. If that is late in the year, its early months follow New Year.
import { setCellText } from "../kernels/columns.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { FORMATS } from "./registry.ts";
import { acceptsCell, type Rows } from "./rows.ts";
import { TimeReader } from "./time-reader.ts";
import { TimeZone } from "./time-zone.ts";

/** A log is in time order, but for a few files joined in the wrong one. A month this far back is in the next year. */
const MONTHS_BACK = 6;

export class NewYear {
  readonly #rows: Rows;
  readonly #field: string;
  readonly #year: number;
  readonly #reader = new TimeReader();
  readonly #cell = allocateColumn();

  constructor(rows: Rows, field: string, year: number) {
    this.#rows = rows;
    this.#field = field;
    this.#year = year;
    rows.top.expect(field, () => false);
  }

  /** How many months from January on are in the next year, in the open input. No row may have a verdict yet. */
  get months(): number {
    const { top, spec } = this.#rows;
    // The rows of a table may be in any order.
    if (FORMATS[spec.format].isTable) return 0;
    return top.decide(`the months after New Year in ${this.#field}`, () => {
      setCellText(this.#cell, 0, top.textsOf(this.#field).find((text) => text.trim()) ?? "");
      const rules = { layout: spec.timeFormat, zone: new TimeZone() };
      const isTime = (year?: number) => acceptsCell(() => this.#reader.read(this.#cell, 1, { ...rules, year }));
      if (isTime() || !isTime(this.#year)) return 0;
      return Math.max(0, new Date(this.#reader.times[0]).getUTCMonth() + 1 - MONTHS_BACK);
    });
  }

  /** Tells the user if any of the batch's times has been put in the next year. */
  announce(times: Float64Array): void {
    const { top, zone, count } = this.#rows;
    if (this.months === 0) return;
    const newYear = zone.instantOf(Date.UTC(this.#year + 1, 0));
    if (!times.subarray(0, count).some((time) => time >= newYear)) return;
    top.announce(
      `--year ${this.#year} is the year of its first stamp, so those after New Year are in ${this.#year + 1}`,
    );
  }
}
