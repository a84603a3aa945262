export const DAY_MS = 86_400_000;
const QUARTER_HOUR_MS = 900_000;
const MONTHS_A_YEAR = 12;
const EPOCH_YEAR = 1970;
const MAX_CACHED = 100_000;

/** A time on the wall clock at which a bucket of this length starts: 1970's first Monday for weeks, or its first day. */
export function bucketOrigin(bucketMs: number): number {
  return bucketMs % (7 * DAY_MS) === 0 ? 4 * DAY_MS : 0;
}

/** Converts between instants and a zone's wall clock. Both are epoch milliseconds, the second as if in UTC. */
export class TimeZone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #offsets = new Map<number, number>();
  /** For each length of a bucket of months, and each day on the wall clock, the instant at which its bucket starts. */
  readonly #monthStarts: Map<number, number>[] = [];

  constructor(timeZone = "UTC") {
    this.name = timeZone;
    if (timeZone !== "UTC") this.#format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  }

  get isUtc(): boolean {
    return this.#format === undefined;
  }

  #lookUp(time: number, stepMs: number): number {
    const quarter = Math.floor(time / stepMs) * (stepMs / QUARTER_HOUR_MS);
    let offset = this.#offsets.get(quarter);
    if (offset === undefined) {
      const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:([+-])(\d+):(\d+)(?::(\d+))?)?/.exec(
        this.#format!.format(quarter * QUARTER_HOUR_MS),
      )!;
      offset = (sign === "-" ? -1000 : 1000) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
      if (this.#offsets.size === MAX_CACHED) this.#offsets.clear();
      this.#offsets.set(quarter, offset);
    }
    return offset;
  }

  /** Asking Intl is slow, so it is asked once a day, and once a quarter of an hour on a day when clocks change. */
  offsetAt(time: number): number {
    if (this.isUtc) return 0;
    const atDawn = this.#lookUp(time, DAY_MS);
    return atDawn === this.#lookUp(time + DAY_MS, DAY_MS) ? atDawn : this.#lookUp(time, QUARTER_HOUR_MS);
  }

  /** A wall-clock time that occurs twice is the first; one that is skipped is read with the offset before the gap. */
  instantOf(wallClock: number): number {
    const before = this.offsetAt(wallClock - DAY_MS);
    if (this.offsetAt(wallClock - before) === before) return wallClock - before;
    const after = this.offsetAt(wallClock + DAY_MS);
    return wallClock - (this.offsetAt(wallClock - after) === after ? after : before);
  }

  /** The start of the bucket that holds `time`. Days begin at the zone's midnight, and weeks on Monday. */
  bucketStart(time: number, bucketMs: number): number {
    const offset = this.offsetAt(time);
    const origin = bucketOrigin(bucketMs);
    const start = Math.floor((time + offset - origin) / bucketMs) * bucketMs + origin;
    // The hour that occurs twice in autumn is two buckets.
    return this.offsetAt(start - offset) === offset && bucketMs < DAY_MS ? start - offset : this.instantOf(start);
  }

  /** The start of the bucket of so many calendar months that holds `time`. They are counted from January 1970. */
  monthStart(time: number, months: number): number {
    const day = Math.floor((time + this.offsetAt(time)) / DAY_MS);
    const starts = (this.#monthStarts[months] ??= new Map());
    let start = starts.get(day);
    if (start === undefined) {
      const date = new Date(day * DAY_MS);
      const month = (date.getUTCFullYear() - EPOCH_YEAR) * MONTHS_A_YEAR + date.getUTCMonth();
      if (starts.size === MAX_CACHED) starts.clear();
      starts.set(day, (start = this.instantOf(Date.UTC(EPOCH_YEAR, Math.floor(month / months) * months))));
    }
    return start;
  }
}
