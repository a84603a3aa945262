import fc from "fast-check";
import { expect, test } from "vitest";
import { TimeZone } from "../../src/formats/time-zone.ts";
import { ORDERED_TIME_BYTES } from "../../src/formats/times.ts";
import { damaged, property } from "../property.ts";
import { cutToLayout, isoOf, orderedOf, strftime, timesOf } from "./time-cells.ts";

const DAY_MS = 86_400_000;

const SPELLINGS = [
  "%FT%T.%fZ",
  "%FT%T.%f%:z",
  "%F %T,%f",
  "%Y/%m/%d %H:%M",
  "%F",
  "%d/%b/%Y:%T %z",
  "%Y%m%d",
  "%Y%m%d%H%M",
  "%Y%m%d%H%M%S",
  "%Y%m%d%H%M%S%f",
  "%Y%m%d%H%M%S.%f%z",
  "%Y%m%dT%H%M%SZ",
  "%Y%m%d %T.%f",
  "%d.%m.%Y",
  "%-d.%-m.%Y, %T",
  "%a, %d %b %Y %T GMT",
  "%A, %B %-d, %Y at %-I:%M %p",
  "%a %b %e %T UTC %Y",
  "%a %b %d %T %z %Y",
  "%a %b %-d %T %Y %z",
  "%a %b %d %T.%f %Y",
  "%b %-d, %Y %-I:%M:%S\u202f%p",
  "%F %I:%M:%S %p %z",
  "%-d %B %Y %-I%p",
  "%F %T.%f %z CST m=+0.1",
  "%F %T %z %z",
  "%FT%T%:z[America/Port-au-Prince]",
  "%a %b %d %Y %T GMT%z (Some Time)",
];

const instant = fc.integer({ min: Date.UTC(1974, 0), max: Date.UTC(2090, 0) });
const offsets = fc.constantFrom(0, 60, -480, 345, -210, 840);
const gaps = fc.constantFrom(0, 1, 1000, 60_000, 3_600_000, DAY_MS / 2, DAY_MS, 31 * DAY_MS, 365 * DAY_MS);

// Neighbours that share a day or a minute, as in a log, must not be taken for one another.
const log = fc.tuple(instant, fc.array(fc.tuple(gaps, offsets), { minLength: 1, maxLength: 8 }));

property("every spelling of a time gives its instant", 150, log, ([start, moves]) => {
  const lines = moves.map(([gap, offset]) => {
    start += gap;
    return SPELLINGS.map((layout) => {
      const minutes = /%:?z/.test(layout) ? offset : 0;
      return [strftime(layout, start + minutes * 60_000, minutes), cutToLayout(layout, start)] as const;
    });
  });
  for (const cases of [lines.flat(), SPELLINGS.flatMap((_, spelling) => lines.map((line) => line[spelling]))])
    expect(timesOf(cases.map(([text]) => text))).toEqual(cases.map(([, expected]) => expected));
});

const spelt = fc.constantFrom(...SPELLINGS, "%b %e %T").map((layout) => strftime(layout, 1_709_287_200_250, 60));
const twice = spelt.chain((text) => fc.array(damaged(fc.constant(text), [..."019:. -+ZP[", " PM", " 2023"])));

const busySeconds = fc
  .tuple(
    fc.constantFrom("", ".", ","),
    fc.integer({ min: 1, max: 11 }),
    fc.constantFrom("", "Z", " +0530", " CET", " "),
  )
  .chain(([point, places, zone]) => {
    const fraction = fc.string({ unit: fc.constantFrom(..."0459"), minLength: places, maxLength: places });
    const stamp = fc
      .tuple(fc.integer({ min: 10, max: 61 }), fraction)
      .map(([second, digits]) => `2024-03-01 23:59:${second}${point && point + digits}${zone}`);
    return fc.array(damaged(stamp, [..."09:. "]), { minLength: 3, maxLength: 12 });
  });

property("stamps of one minute are read as each is alone, to the nanosecond", 200, busySeconds, (texts) => {
  expect(orderedOf(texts)).toEqual(texts.flatMap((text) => orderedOf([text])));
});

property("a value is read alike, whatever stands before it", 400, twice, (texts) => {
  const options = { changed: Date.UTC(2024, 5) };
  expect(timesOf(texts, options)).toEqual(texts.flatMap((text) => timesOf([text], options)));
});

const parts = fc.tuple(fc.integer({ min: 1896, max: 2104 }), fc.nat(13), fc.nat(32), fc.nat(25), fc.nat(61));

property("a date or clock that does not exist is bad", 500, parts, ([year, month, day, hour, minute]) => {
  const [m, d, H, M] = [month, day, hour, minute].map((value) => String(value).padStart(2, "0"));
  const iso = `${year}-${m}-${d}T${H}:${M}:00`;
  const time = Date.UTC(year, month - 1, day, hour, minute);
  const expected = new Date(time).toISOString().startsWith(iso) ? time : expect.stringContaining("no time that exists");
  const texts = [iso, `${d}.${m}.${year} ${H}:${M}`, `${year}${m}${d}${H}${M}00`];
  expect(timesOf(texts)).toEqual(texts.map(() => expected));
});

const nanoseconds = fc.bigInt({ min: 10n ** 18n + 10n ** 16n, max: 197n * 10n ** 16n });
const near = fc.constantFrom(0n, 1n, -1n, 255n, 1000n, 10n ** 6n, 10n ** 9n, -(10n ** 17n / 20n));

property("times keep their nanoseconds, in every unit", 300, fc.tuple(nanoseconds, near), ([first, gap]) => {
  const spell = (time: bigint) => {
    const digits = String(time);
    const iso = new Date(Number(digits.slice(0, 13))).toISOString().replace("Z", `${digits.slice(13)}Z`);
    return [iso, digits, ...[10, 13, 16].map((whole) => `${digits.slice(0, whole)}.${digits.slice(whole)}`)];
  };
  const [ones, others] = [first, first + gap].map((time) => orderedOf(spell(time)));
  expect(ones).toEqual(Array(5).fill(ones[0]));
  expect(ones[0]).toHaveLength(ORDERED_TIME_BYTES);
  expect(others.map((other) => other.compare(ones[0]))).toEqual(Array(5).fill(Math.sign(Number(gap))));
  const [seconds, ms] = [10n ** 9n, 10n ** 6n].map((unit) => Number(first / unit));
  expect(timesOf([`${seconds}`, `${ms}`])).toEqual([seconds * 1000, ms]);
  expect(timesOf([`${first / 1000n}`, `${first}`])).toEqual(Array(2).fill(Number(first / 1000n) / 1000));
});

test("the ordered form holds from the year 1 to 9999", () => {
  const texts = ["", "0001-01-01T00:00+23:59", "1969-12-31 23:59:59.9", "1970-01-01", "9999-12-31T23:59:59-23:59"];
  const ordered = orderedOf(texts);
  expect(ordered.slice(1).map((each, index) => each.compare(ordered[index]))).toEqual([1, 1, 1, 1]);
});

test.each(["0001", "1969", "2024", "2600", "9999"])("the last nanosecond of %s stays in its day", (year) => {
  const [time] = timesOf([`${year}-12-31T23:59:59.9999999999Z`]);
  expect(new TimeZone().bucketStart(time as number, DAY_MS)).toBe(Date.parse(`${year}-12-31`));
});

test.each([
  ["1709287200", "2024-03-01T10:00:00Z"],
  ["1.7092872e9", "2024-03-01T10:00:00Z"],
  ["1903011012", "2030-04-21T14:10:12Z"],
  ["1709281200", "2024-03-01T08:20:00Z"],
  ["2024133110", "2034-02-21T11:11:50Z"],
  ["2147483647", "2038-01-19T03:14:07Z"],
  ["94694400", "1973-01-01T00:00:00Z"],
  ["94694400000", "1973-01-01T00:00:00Z"],
  ["946684800000", "2000-01-01T00:00:00Z"],
  ["946684800000000", "2000-01-01T00:00:00Z"],
  ["18991231", "1899-12-31T00:00:00Z"],
  ["20240301_1000", "2024-03-01T10:00:00Z"],
  ["2024-Mar-01 12:05 a.m.", "2024-03-01T00:05:00Z"],
  ["sept. 1, 2024 12:05 pm", "2024-09-01T12:05:00Z"],
  ["2024-03-01 10:00 GMT+5:30", "2024-03-01T04:30:00Z"],
  ["2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"],
])("%s is %s", (text, iso) => {
  expect(isoOf(text)).toBe(iso);
});

test.each([
  ["day and month are never guessed", ["01/02/2024", "13/02/2024", "1-2-2024 10:00", "1.2.24"]],
  ["not clearly a date or an epoch", ["2024030110", "1999123123", "2403011000", "240301100000", "202402301000"]],
  ["before 1973", ["45352", "45352.5", "240301", "0", "-1709287200", "94694399", "50000000000", "2024"]],
  ["no time that exists", ["03.13.2024", "20240230", "2024-03-01 13:00 AM", "2024-03-01 10:00:61"]],
  ["no time (", ["soon", "Mar 24", "March 2024", "Marx 1, 2024", "2024-03-01 10", "1e30"]],
  ["no time (", ["2024-03-01 10:00:00.", "2024-03-01 10:00 +0100 PM", "Mar 1 10:00 +2500 2024", "20240301T1000001x"]],
  ["in no zone that is known", ["2024-03-01T10:00:00Zx", "2024-03-01T10:00[Mars/Olympus]"]],
])("a bad time names --time-format, and says: %s", (reason, texts) => {
  for (const text of texts) {
    expect(isoOf(text)).toContain(reason);
    expect(isoOf(text)).toContain("--time-format");
  }
});

test("markers are missing times", () => {
  expect(timesOf(["-", "NA", " ", "null", "\\N", "2024-03-01"])).toEqual([...Array(5).fill(NaN), Date.UTC(2024, 2)]);
});

const yearless = fc.tuple(instant, fc.integer({ min: -363 * DAY_MS, max: DAY_MS }), fc.constantFrom(0, 9, -11));

property(
  "a stamp without a year is in the year before the file's last change",
  300,
  yearless,
  ([changed, age, hours]) => {
    const time = cutToLayout("%T", changed + age);
    const tz = `Etc/GMT${hours > 0 ? "-" : "+"}${Math.abs(hours)}`;
    const texts = ["%b %e %T", "%a %b %d %T", "%d %b %T %z"].map((layout) =>
      strftime(layout, time + hours * 3_600_000, hours * 60),
    );
    expect(timesOf(texts, { changed, tz })).toEqual([time, time, time]);
  },
);

test.each([
  ["Dec 31 23:59:59", "2025-01-01T00:00:05Z", undefined, "2024-12-31T23:59:59Z"],
  ["Jan  1 00:00:01", "2024-12-31T23:00:00Z", undefined, "2025-01-01T00:00:01Z"],
  ["Mar  2 10:00:00", "2024-03-01T10:00:00Z", undefined, "2024-03-02T10:00:00Z"],
  ["Mar  2 10:00:01", "2024-03-01T10:00:00Z", undefined, "2023-03-02T10:00:01Z"],
  ["Feb 29 10:00:00", "2027-06-01T00:00:00Z", undefined, "2024-02-29T10:00:00Z"],
  ["Feb 29 10:00:00", "2104-02-01T00:00:00Z", undefined, "2096-02-29T10:00:00Z"],
  ["Feb 29 10:00:00", "2027-06-01T00:00:00Z", 2020, "2020-02-29T10:00:00Z"],
  ["Feb 29 10:00:00", "2027-06-01T00:00:00Z", 2023, "no day of --year 2023"],
  ["Fri Mar  1 10:00:00", "2025-06-01T00:00:00Z", undefined, "give the year with --year"],
  ["Mar  1 10:00:00 2021", "2027-06-01T00:00:00Z", 2023, "2021-03-01T10:00:00Z"],
])("%s in a file of %s, with the year %s", (text, changed, year, expected) => {
  expect(isoOf(text, { changed: Date.parse(changed), year })).toContain(expected);
});
