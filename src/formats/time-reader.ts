// Runs the time kernel on a column, and finishes the times that need a zone's rules.
import { cellLength, cellStart, cellText } from "../kernels/columns.ts";
import { type Address, type Column, TimeReading, TimeStep, UNCLEAR_ZONE } from "../kernels/exports.ts";
import { USUAL_NUMBERS, USUAL_STAMPS } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, WORD_BYTES } from "../kernels/memory.ts";
import { allocateStruct, writeField, writeStruct } from "../kernels/structs.ts";
import { allocateDoubles } from "./parser.ts";
import { judge } from "./rows.ts";
import { compileLayout, MAX_STEPS } from "./time-layout.ts";
import type { TimeZone } from "./time-zone.ts";
import { type Clock, clockNamed } from "./zone-names.ts";

const ALL_USUAL = USUAL_STAMPS | USUAL_NUMBERS;

export interface TimeRules {
  /** A `--time-format`. */
  layout?: string;
  /** The zone of stamps that name none. */
  zone: TimeZone;
  /** A stamp without a year is in `year`, or else the latest one up to `latestMs`. With neither, it is bad. */
  year?: number;
  latestMs?: number;
  /** So many months from January on are in the year after `year`. */
  nextYearsMonths?: number;
}

export class TimeReader {
  /** After `read`: each row's whole second, in epoch milliseconds. NaN for a missing value. */
  readonly times: Float64Array;
  /** The kernels' TimeReading, which also has the fractions. */
  readonly reading: Address;
  readonly #zones = allocateColumn();
  readonly #steps = allocate(MAX_STEPS * TimeStep.size);
  #layout: string | undefined;

  constructor() {
    const [times, values] = allocateDoubles();
    const arrays = { times, nanoseconds: allocate(WORD_BYTES * BATCH_ROWS), zones: this.#zones };
    this.times = values;
    this.reading = allocateStruct(TimeReading, { steps: this.#steps, stepCount: 0, usual: ALL_USUAL, ...arrays });
  }

  /** Judges the cells that are no time. */
  read(cells: Column, count: number, { layout, zone, year = 0, nextYearsMonths = 0, latestMs }: TimeRules): void {
    if (layout !== this.#layout) this.#setLayout(layout);
    kernel.setMissingYear(year, nextYearsMonths, latestMs ?? NaN, latestMs === undefined ? 0 : zone.offsetAt(latestMs));
    if (kernel.parseTimes(cells, count, this.reading)) this.#applyZones(count, zone);
  }

  #setLayout(layout: string | undefined): void {
    const { steps, usual } = layout === undefined ? { steps: [], usual: ALL_USUAL } : compileLayout(layout);
    steps.forEach((step, index) => writeStruct(TimeStep, this.#steps + index * TimeStep.size, step));
    writeField(TimeReading, this.reading, "stepCount", steps.length);
    writeField(TimeReading, this.reading, "usual", usual);
    this.#layout = layout;
  }

  #applyZones(count: number, local: TimeZone): void {
    const { times } = this;
    const zones = this.#zones;
    const clocks = new Map<string, Clock>();
    let name: Address = 0;
    let clock!: Clock;
    for (let row = 0; row < count; row++) {
      if (cellLength(zones, row) === 0) {
        if (!local.isUtc && cellStart(zones, row) !== 0) times[row] = local.instantOf(times[row]);
        continue;
      }
      if (cellStart(zones, row) !== name) {
        const text = cellText(zones, row);
        name = cellStart(zones, row);
        clocks.set(text, (clock = clocks.get(text) ?? clockNamed(text, local)));
      }
      times[row] = clock(times[row]);
      if (Number.isNaN(times[row])) judge(row, UNCLEAR_ZONE);
    }
  }
}
