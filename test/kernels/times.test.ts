import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAll } from "../../src/formats/parser.ts";
import { timeField } from "../../src/formats/times.ts";
import { property } from "../property.ts";
import { batchOf } from "./cells.ts";

function timesOf(texts: string[], zone = "UTC"): number[] {
  const rows = batchOf(texts);
  rows.spec = { format: "lines", tz: zone };
  const { values, parse } = timeField(rows, "f");
  parseAll([parse]);
  return [...values.subarray(0, rows.count)];
}

/** Ways to write an instant, each with the instant that it stands for. */
function spellings(time: number, offsetMinutes: number): [string, number][] {
  const second = Math.floor(time / 1000) * 1000;
  const utc = new Date(time).toISOString();
  const local = new Date(time + offsetMinutes * 60_000);
  const offset =
    (offsetMinutes < 0 ? "-" : "+") + new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  const [, day, month, year, clock] = local.toUTCString().split(" ");
  return [
    [utc, time],
    [local.toISOString().replace("Z", offset), time],
    [utc.replace("T", " ").replace(".", ",").replace("Z", ""), time],
    [utc.slice(0, 19).replace("T", " ").replaceAll("-", "/"), second],
    [utc.slice(0, 10), Date.parse(utc.slice(0, 10))],
    [`${day}/${month}/${year}:${clock} ${offset.replace(":", "")}`, second],
    [String(time), time],
    [String(second / 1000), second],
    [(time / 1000).toFixed(3), time],
  ];
}

const instant = fc.integer({ min: Date.UTC(1974, 0), max: Date.UTC(2200, 0) });
const offsets = fc.constantFrom(0, 60, -480, 345, -210, 840);

// Neighbours that share a day or a minute, as in a log, must not be taken for one another.
const steps = fc.array(fc.tuple(fc.constantFrom(0, 1, 1000, 60_000, 3_600_000, 86_400_000, 31 * 86_400_000), offsets), {
  minLength: 1,
});

property("every spelling of a time gives its instant", 500, fc.tuple(instant, steps), ([time, moves]) => {
  const lines = moves.map(([step, offset]) => spellings((time += step), offset));
  const cases = lines[0].flatMap((_, spelling) => lines.map((line) => line[spelling]));
  expect(timesOf(cases.map(([text]) => text))).toEqual(cases.map(([, expected]) => expected));
});

const parts = fc.tuple(fc.integer({ min: 1896, max: 2104 }), fc.nat(13), fc.nat(32), fc.nat(25), fc.nat(61));

property("a date or clock that does not exist is bad", 500, parts, ([year, month, day, hour, minute]) => {
  const two = (value: number) => String(value).padStart(2, "0");
  const text = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:00`;
  const time = Date.UTC(year, month - 1, day, hour, minute);
  expect(timesOf([text])).toEqual(new Date(time).toISOString().startsWith(text) ? [time] : []);
});

const zones = fc.constantFrom("Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Asia/Kathmandu");

property("a stamp without a zone is on the wall clock of --tz", 100, fc.tuple(instant, zones), ([time, timeZone]) => {
  const wallClock = (at: number) => new Date(at).toLocaleString("sv", { timeZone });
  expect(timesOf([wallClock(time)], timeZone).map(wallClock)).toEqual([wallClock(time)]);
});

test.each(["01/02/2024", "1.2.24", "20240301", "10:00:00", "2024-03-01T10:00:00Zx", "soon"])(
  "%s is no time",
  (text) => {
    expect(timesOf([text])).toEqual([]);
  },
);
