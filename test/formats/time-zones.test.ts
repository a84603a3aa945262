import fc from "fast-check";
import { expect, test } from "vitest";
import { TimeZone } from "../../src/formats/time-zone.ts";
import { property } from "../property.ts";
import { isoOf, timesOf } from "./time-cells.ts";

const instant = fc.integer({ min: Date.UTC(1974, 0), max: Date.UTC(2200, 0) });
const zones = fc.constantFrom("Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Asia/Kathmandu");

function wallClock(time: number | string, timeZone: string): string {
  return new Date(time).toLocaleString("sv", { timeZone });
}

property(
  "a stamp is on the clock of its zone, or else of --tz",
  100,
  fc.tuple(instant, zones, zones),
  ([time, tz, own]) => {
    const [local, named] = [wallClock(time, tz), wallClock(time, own)];
    const [first, ...others] = timesOf([local, `${named}[${own}]`, `${named} ${own}`], { tz });
    expect([wallClock(first, tz), ...others.map((other) => wallClock(other, own))]).toEqual([local, named, named]);
  },
);

const LETTERED = [
  ["en-US", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Anchorage"],
  ["en-CA", "America/Halifax", "America/St_Johns", "Pacific/Honolulu"],
  ["en-GB", "Europe/London", "Europe/Paris", "Europe/Athens", "Europe/Lisbon", "Asia/Dubai"],
  ["en-AU", "Australia/Sydney", "Australia/Adelaide", "Australia/Perth", "Pacific/Auckland"],
  ["en-IN", "Asia/Kolkata"],
  ["en-ZA", "Africa/Lagos", "Africa/Maputo", "Africa/Nairobi", "Africa/Johannesburg"],
].flatMap(([locale, ...names]) => names.map((timeZone) => ({ locale, timeZone })));
const second = fc.integer({ min: 1.3e9, max: 1.9e9 }).map((seconds) => seconds * 1000);

property(
  "letters mean what Intl writes them for",
  200,
  fc.tuple(second, fc.constantFrom(...LETTERED)),
  ([time, { locale, timeZone }]) => {
    const letters = new Date(time).toLocaleString(locale, { timeZone, timeZoneName: "short" }).split(" ").at(-1);
    expect(timesOf([`${wallClock(time, timeZone)} ${letters}`], { tz: timeZone })).toEqual([time]);
  },
);

test.each([
  ["2024-03-01 10:00 CET", undefined, "2024-03-01T09:00:00Z"],
  ["2024-03-01 10:00 jst", "Europe/Paris", "2024-03-01T01:00:00Z"],
  ["Mon Jul  1 10:00:00 EDT 2024", undefined, "2024-07-01T14:00:00Z"],
  ["2012-03-01 10:00 MSK", undefined, "2012-03-01T06:00:00Z"],
  ["2024-03-01 10:00 PST", undefined, "2024-03-01T18:00:00Z"],
  ["2024-03-01 10:00 PST", "Asia/Manila", "2024-03-01T02:00:00Z"],
  ["2024-03-01 10:00 PST", "Asia/Shanghai", "2024-03-01T18:00:00Z"],
  ["2022-11-06 01:30 CDT", "America/Chicago", "2022-11-06T06:30:00Z"],
  ["2022-11-06 01:30 CST", "America/Chicago", "2022-11-06T07:30:00Z"],
  ["2022-11-06 01:30", "America/Chicago", "2022-11-06T06:30:00Z"],
  ["2024-03-01 10:00 CST", "Asia/Shanghai", "2024-03-01T02:00:00Z"],
  ["2024-03-01 10:00 CST", "America/Havana", "2024-03-01T15:00:00Z"],
  ["2024-03-01 10:00 IST", "Asia/Jerusalem", "2024-03-01T08:00:00Z"],
  ["2024-07-01 10:00 IST", "Europe/Dublin", "2024-07-01T09:00:00Z"],
  ["2024-03-01 10:00 +0800 CST", undefined, "2024-03-01T02:00:00Z"],
  ["2024-10-27T02:30+01:00[Europe/Paris]", undefined, "2024-10-27T01:30:00Z"],
  ["2024-03-01 10:00 CST", undefined, "CST has several meanings, so name the zone with --tz"],
  ["2024-03-01 10:00 CST", "America/New_York", "--tz America/New_York has none of them"],
  ["2024-07-01 10:00 CST", "America/Chicago", "has none of them"],
  ["2024-07-01 10:00 IST", "Europe/Berlin", "has none of them"],
])("%s with --tz %s", (text, tz, expected) => {
  expect(isoOf(text, { tz })).toContain(expected);
});

test("each row of a batch is read in its own zone", () => {
  const texts = ["CET", "CET", "JST", "", "CET", "Z", "CEST", "EST"].map((zone) => `2024-03-01 10:00 ${zone}`);
  expect(timesOf(texts, { tz: "Asia/Dubai" })).toEqual(
    [9, 9, 1, 6, 9, 10, 8, 15].map((hour) => Date.UTC(2024, 2, 1, hour)),
  );
});

const buckets = fc.tuple(fc.array(instant, { maxLength: 4 }), zones, fc.constantFrom(1, 3, 6, 12));

property("a bucket of months starts on the zone's first midnight", 50, buckets, ([times, timeZone, months]) => {
  const zone = new TimeZone(timeZone);
  for (const time of times) {
    const [year, month] = wallClock(time, timeZone).split("-").map(Number);
    const first = `${year}-${String(month - ((month - 1) % months)).padStart(2, "0")}-01`;
    const start = zone.monthStart(time, months);
    expect(wallClock(start, timeZone).slice(0, 10)).toBe(first);
    expect(wallClock(start - 1, timeZone) < first).toBe(true);
    expect(zone.monthStart(start - 0.001, months)).toBeLessThan(start);
  }
});
