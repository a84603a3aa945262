import { parseAll } from "../../src/formats/parser.ts";
import type { Rows } from "../../src/formats/rows.ts";
import type { ReadSpec } from "../../src/formats/spec.ts";
import { orderedTimes, timeField } from "../../src/formats/times.ts";
import { cellBytes } from "../../src/kernels/columns.ts";
import { batchOf } from "../kernels/cells.ts";

/** `changed` is the input's last change. */
export type TimeOptions = Pick<ReadSpec, "tz" | "timeFormat" | "year"> & { changed?: number };

export function timeBatch(texts: readonly string[], { changed = 0, ...options }: TimeOptions = {}): Rows {
  const rows = batchOf(texts);
  rows.spec = { format: "lines", ...options };
  rows.top.open({ file: "a", modifiedMs: changed, textsOf: () => [] });
  return rows;
}

/** Epoch milliseconds for each text, or the reason why it is bad. */
export function timesOf(texts: readonly string[], options?: TimeOptions): (number | string)[] {
  const rows = timeBatch(texts, options);
  const { values, parse } = timeField(rows, "f");
  parseAll([parse]);
  let good = 0;
  return texts.map((text) => rows.bad.find((bad) => bad.text === text)?.reason ?? values[good++]);
}

/** The time in ISO 8601, or the reason why it is bad. */
export function isoOf(text: string, options?: TimeOptions): string {
  const [time] = timesOf([text], options);
  return typeof time === "string" ? time : new Date(Math.floor(time)).toISOString().replace(".000Z", "Z");
}

export function orderedOf(texts: readonly string[], options?: TimeOptions): Buffer[] {
  const rows = timeBatch(texts, options);
  const { column, parse } = orderedTimes(rows, "f");
  parseAll([parse]);
  return Array.from({ length: rows.count }, (_, row) => Buffer.from(cellBytes(column, row)));
}

/** What `strftime` writes for each directive, for a time on the wall clock. */
export function strftime(layout: string, wallClock: number, offsetMinutes = 0): string {
  const date = new Date(wallClock);
  const [Y, m, d, H, M, S, f] = date.toISOString().split(/\D/);
  const [a, , b] = date.toUTCString().split(/,? /);
  const offset =
    (offsetMinutes < 0 ? "-" : "+") + new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  const dayOfYear = Math.floor((wallClock - Date.UTC(Number(Y), 0)) / 86_400_000) + 1;
  const written: Record<string, string> = {
    ...Object.fromEntries(Object.entries({ Y, m, d, H, M, S, f, a, b })),
    y: Y.slice(2),
    e: String(Number(d)).padStart(2),
    j: String(dayOfYear).padStart(3, "0"),
    A: `${"Sun Mon Tues Wednes Thurs Fri Satur".split(" ")[date.getUTCDay()]}day`,
    B: MONTH_NAME.format(date),
    I: String(Number(H) % 12 || 12).padStart(2, "0"),
    p: Number(H) < 12 ? "AM" : "PM",
    z: offset.replace(":", ""),
    ":z": offset,
    F: `${Y}-${m}-${d}`,
    T: `${H}:${M}:${S}`,
    "%": "%",
  };
  return layout.replace(/%(-?)(:?.)/g, (_, unpadded, name) => (unpadded ? `${Number(written[name])}` : written[name]));
}

const MONTH_NAME = new Intl.DateTimeFormat("en", { month: "long", timeZone: "UTC" });

/** The time without the parts that the layout has no place for. */
export function cutToLayout(layout: string, time: number): number {
  const units = [
    [/%f/, 1],
    [/%[ST]/, 1000],
    [/%M/, 60_000],
    [/%-?[HI]/, 3_600_000],
  ] as const;
  const unit = units.find(([directive]) => directive.test(layout))?.[1] ?? 86_400_000;
  return Math.floor(time / unit) * unit;
}
