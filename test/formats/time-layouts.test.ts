import fc from "fast-check";
import { expect, test } from "vitest";
import { compileLayout } from "../../src/formats/time-layout.ts";
import { orderedTimeOf } from "../../src/formats/times.ts";
import { property } from "../property.ts";
import { cutToLayout, isoOf, orderedOf, strftime, timeBatch, timesOf } from "./time-cells.ts";

const oneOf = (...choices: string[]) => fc.constantFrom(...choices).map((choice) => choice.split(" ").filter(Boolean));
const directives = fc
  .tuple(
    oneOf("%Y", "%y"),
    oneOf("%m %d", "%b %e", "%B %-d", "%-m %-d", "%j"),
    oneOf("", "%H", "%T", "%H %M %z", "%I %M %p", "%-I %M %S %p", "%T %f %:z"),
    oneOf("", "%a", "%A"),
  )
  .map((groups) => groups.flat())
  .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
const layouts = fc.tuple(directives, fc.constantFrom(" ", "|", ", ", "%%", "年")).map(([all, mark]) => all.join(mark));
const instant = fc.integer({ min: Date.UTC(1969, 1), max: Date.UTC(2068, 11) });
const written = fc.tuple(layouts, fc.array(instant, { minLength: 1 }), fc.constantFrom(0, 345, -210));

property("a layout reads what it writes", 300, written, ([timeFormat, times, offset]) => {
  const minutes = timeFormat.includes("z") ? offset : 0;
  const texts = times.map((time) => strftime(timeFormat, time + minutes * 60_000, minutes));
  expect(timesOf(texts, { timeFormat })).toEqual(times.map((time) => cutToLayout(timeFormat, time)));
});

const counts = fc.integer({ min: Date.UTC(1901, 0), max: Date.UTC(2200, 0) });

property("counts of any size are read in the unit that is named", 300, counts, (time) => {
  const minute = cutToLayout("%M", time);
  const serial = (at: number) => (at - Date.UTC(1899, 11, 30)) / 86_400_000;
  expect(timesOf([(time / 1000).toFixed(3)], { timeFormat: "%s" })).toEqual([time]);
  expect(timesOf([String(time)], { timeFormat: "%Q" })).toEqual([time]);
  const days = [serial(time).toFixed(10), serial(minute).toFixed(5), serial(minute).toFixed(4)];
  expect(timesOf(days, { timeFormat: "excel" })).toEqual([time, minute, minute]);
});

test.each([
  ["%d/%m/%Y %H:%M", "1/2/2024  9:05", "2024-02-01T09:05:00Z"],
  ["%d/%m/%Y %H:%M", "01/02/2024  09:05", "2024-02-01T09:05:00Z"],
  ["%Y %b %d", "2024  Mar 01", "2024-03-01T00:00:00Z"],
  ["written at the close of %F %T", "written at the close of 2024-03-01 10:20:30", "2024-03-01T10:20:30Z"],
  ["%D %r", "01/02/69 12:00:00 am", "1969-01-02T00:00:00Z"],
  ["%c %Z", "Fri Mar  1 10:00:00 2024 CET", "2024-03-01T09:00:00Z"],
  ["%F %R %z %Z", "2024-03-01 10:00 +0800 CST", "2024-03-01T02:00:00Z"],
  ["%Y%m%d%H", "2024030110", "2024-03-01T10:00:00Z"],
  ["%y%m%d", "240301", "2024-03-01T00:00:00Z"],
  ["%Y-%m", "2024-03", "2024-03-01T00:00:00Z"],
  ["%m%d %T.%6N", "0301 10:00:00.250000", "2024-03-01T10:00:00.250Z"],
  ["%s", "2024030110", "2034-02-20T06:35:10Z"],
  ["%s %z", "1709287200 +0100", "2024-03-01T10:00:00Z"],
  ["%s%f", "1709287200250000", "2024-03-01T10:00:00.250Z"],
  ["excel", "45352", "2024-03-01T00:00:00Z"],
  ["excel", "59", "1900-02-28T00:00:00Z"],
  ["excel", "61", "1900-03-01T00:00:00Z"],
  // Another field, in a usual spelling.
  ["%d/%m/%Y", "2024-03-01T10:00:00Z", "2024-03-01T10:00:00Z"],
  ["%d.%m.%y", "1709287200", "2024-03-01T10:00:00Z"],
  ["excel", "2024-03-01", "2024-03-01T00:00:00Z"],
])("%s reads %s", (timeFormat, text, iso) => {
  expect(isoOf(text, { timeFormat, changed: Date.UTC(2024, 5) })).toBe(iso);
});

test.each([
  ["%m/%d/%Y", "13/02/2024"],
  ["%d/%m/%Y", "01/02/2024 10:00"],
  ["%d/%m/%Y", "01/02/24"],
  ["%d/%m/%Y", "01/02/20x4"],
  ["%m.%d.%Y", "13.02.2024"],
  ["%m.%d.%Y %H:%M", "01.02.2024"],
  ["%Y-%d-%m %H", "2024-01-02"],
  ["%Y%m%d", "1999112"],
  ["%y%m%d%H%M", "240301100"],
  ["%Y %j", "2023 366"],
  ["%s", "1709287200250"],
  ["excel", "60"],
  ["excel", "0.5"],
  ["excel", "1709287200"],
])("%s refuses %s", (timeFormat, text) => {
  expect(isoOf(text, { timeFormat })).toContain(`no time by --time-format '${timeFormat}'`);
});

test.each([
  ["%Y-%m-%d %q", 'no directive "%q"'],
  ["%Y-%m-%d %", 'no directive "%"'],
  ["dd/MM/yyyy", "needs a layout"],
  ["%F %H:%m", "the month twice"],
  ["%Y-%M-%d", "a day and no month"],
  ["%F %H:%M:%s", "%S is the second"],
  ["%H:%M", "needs a date"],
  ["%F %I:%M", "%I without %p"],
])("%s is wrong usage", (layout, message) => {
  expect(() => compileLayout(layout)).toThrow(message);
});

test.each([
  ["%d/%m/%Y", "01/03/2024"],
  ["%d/%m/%Y", "2024-03-01"],
  ["%m.%d.%Y", "03.01.2024"],
  ["%m.%d.%Y", "2024-03-01"],
  ["%s", "20240301"],
  ["excel", "45352"],
  ["excel", "1709251200"],
])("with %s, an option may say %s", (timeFormat, text) => {
  const [expected] = orderedOf(["2024-03-01"]);
  expect(orderedTimeOf(text, timeBatch([], { timeFormat }))).toEqual(expected);
});

test("an option's dotted date is not read against the layout's order", () => {
  expect(orderedTimeOf("03.01.2024", timeBatch([], { timeFormat: "%m.%d.%Y %H:%M" }))).toBeUndefined();
});

test("a time in an option needs a year", () => {
  const [expected] = orderedOf(["2024-03-01 10:00"]);
  expect(orderedTimeOf("Mar 1 10:00", timeBatch([]))).toBeUndefined();
  expect(orderedTimeOf("Mar 1 10:00", timeBatch([], { year: 2024 }))).toEqual(expected);
});
