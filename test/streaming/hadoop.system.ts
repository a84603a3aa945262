import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync, inflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CLI, folderWith } from "../helpers.ts";
import cases from "./hadoop-cases.json" with { type: "json" };
import { asLines, comparator, KEY_FIELD_PARTITIONER, settings, shell, streaming } from "./job.ts";

const MAP_ONLY = ["-numReduceTasks", "0"];
/** With the identity mapper, each record is then written as its offset, a tab, its text and a line feed. */
const rowsOf = (records: (string | number)[][]) => asLines(records.map((record) => record.join("\t")));
/** Makes every line one key. */
const WHOLE_LINES = ["-mapper", "cat", "-io", "keyonlytext"];

test.each(cases.commandLines)("$id, after $source", ({ files = {}, run, expect: expected }) => {
  const contents = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === "string" ? content : gzipSync((content as { gzip: string }).gzip),
  ]);
  const cwd = folderWith(Object.fromEntries(contents));
  const script = run.replace("mapfold", '"$0" "$1"');
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(expected.exit);
  for (const [name, text] of Object.entries(expected.files ?? {}))
    expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  for (const text of expected.stderr ?? []) expect(stderr).toContain(text);
  expect(stderr.endsWith("Streaming Command Failed!\n")).toBe(status !== 0);
});

test.each(cases.lines)(
  "$id, after $source",
  ({ text, options, expect: { values, records, splits, everySplitSize } }) => {
    const read = (...args: string[]) => streaming(text, [...settings(options), ...args]);
    if (records) expect(read().text).toBe(rowsOf(records));
    if (splits) {
      const { parts } = read(...MAP_ONLY, "--split-size", String(splits[0].length));
      expect([parts[0], parts.slice(1).join("")]).toEqual(splits.map((split) => rowsOf(split.records)));
    }
    if (!values) return;
    // Splits of one byte put a boundary at every place.
    for (const size of everySplitSize ? ["1", "4"] : ["1M"])
      expect(read("--split-size", size).text.replaceAll(/^\d+\t/gm, "")).toBe(asLines(values));
  },
);

test.each(cases.inputFormats)("$id, after $source", ({ format, options, input, expect: expected }) => {
  const files = Object.fromEntries(
    input.map((file) => [`in/${file.name}`, "gzip" in file ? gzipSync(file.text) : file.text]),
  );
  const { parts } = streaming(files, [...settings(options), "-inputformat", format, "-mapper", "cat", ...MAP_ONLY]);
  expect(parts).toHaveLength(expected.splitCount);
  if (expected.recordsByFile) expect(parts).toEqual(Object.values(expected.recordsByFile).map(rowsOf));
  else {
    const inOrder = parts.toSorted((a, b) => Number.parseInt(a) - Number.parseInt(b));
    expect(inOrder.map((part) => part.split("\n").length - 1)).toEqual(expected.recordsPerSplit);
    expect(inOrder.join("").replaceAll(/^\d+\t/gm, "")).toBe(input[0].text);
  }
});

describe(cases.comparator.source, () => {
  const { a, b, separator } = cases.comparator;
  test.each(cases.comparator.expect)("$options", ({ options, first }) => {
    const sorted = first === "a" ? [a, b] : [b, a];
    const args = [...WHOLE_LINES, ...comparator(options), ...settings({ "map.output.key.field.separator": separator })];
    expect(streaming(asLines(sorted.toReversed()), args).text).toBe(asLines(sorted));
  });
});

describe(cases.partitioner.source, () => {
  test.each(cases.partitioner.expect)("$options", ({ key, options, partition }) => {
    const args = settings({
      "mapreduce.partition.keypartitioner.options": options,
      "mapreduce.job.reduces": cases.partitioner.reducers,
    });
    expect(streaming(`${key}\n`, [...WHOLE_LINES, ...KEY_FIELD_PARTITIONER, ...args]).parts.indexOf(`${key}\n`)).toBe(
      partition,
    );
  });
});

// A command can't print a null key, and its values are null for all pairs or for none.
test.each(cases.outputs)(
  "$id, after $source",
  ({ options, records, expect: { text, suffix = "", textAfterInflate } }) => {
    const expected = (text ?? textAfterInflate!).split("\n");
    const written = records.filter(([key, value]) => key !== null || value !== null);
    for (const io of ["text", "keyonlytext"]) {
      const applies = (row: number) =>
        written[row][0] !== null && (written[row][1] === null) === (io === "keyonlytext");
      const input = asLines(
        written.filter((_, row) => applies(row)).map((record) => record.filter(Boolean).join("\t")),
      );
      const { cwd } = streaming(input, [...settings(options), "-mapper", "cat", "-io", io, ...MAP_ONLY]);
      const stored = readFileSync(join(cwd, `out/part-00000${suffix}`));
      expect(String(suffix ? inflateSync(stored) : stored)).toBe(
        asLines(expected.slice(0, -1).filter((_, row) => applies(row))),
      );
    }
  },
);

describe("as observed on Hadoop", () => {
  const { textHash, textSortOrder, aggregate } = cases.observed;
  const reducers = 13;
  test.each([
    ["textHash", []],
    ["textHash", comparator("-r")],
    ["keyFieldHashMasked_k1,1", [...KEY_FIELD_PARTITIONER, "-D", "num.key.fields.for.partition=1"]],
    ["keyFieldHashMasked_noOptions", KEY_FIELD_PARTITIONER],
  ] as const)("parts by %s %j", (hash, args) => {
    const { parts } = streaming(asLines(textHash.map(({ key }) => key)), [
      "-mapper",
      "cat",
      "-numReduceTasks",
      String(reducers),
      ...args,
    ]);
    const partOf = (key: string) => parts.findIndex((part) => part.split("\n").includes(`${key}\t`));
    expect(textHash.map(({ key }) => partOf(key))).toEqual(textHash.map((row) => (row[hash] & 0x7fffffff) % reducers));
  });

  test("offsets are parted and sorted as numbers", () => {
    const { parts } = streaming("abc\n".repeat(7), ["-numReduceTasks", "3"]);
    expect(parts).toEqual(
      [
        [0, 12, 24],
        [4, 16],
        [8, 20],
      ].map((offsets) => asLines(offsets.map((offset) => `${offset}\tabc`))),
    );
  });

  test.each([
    ["", textSortOrder],
    ["-n", ["-0.5", "0", "0.5", "1e3", "2", "9", "10", "12345678901234567890", "12345678901234567891"]],
    ["-n", ["+5", "3"]],
    ["-n", [" 5", "3"]],
    ["-n -r", ["10", "9", "-1"]],
    ["-r -k1,1n", ["1", "2"]],
    ["-k 2,2n", ["a", "b\t-5", "c\t1"]],
    ["-k2,2r", ["c\tyy", "b\ty", "a"]],
  ])("order by '%s'", (options, sorted) => {
    expect(streaming(asLines(sorted.toReversed()), [...WHOLE_LINES, ...comparator(options)]).text).toBe(
      asLines(sorted),
    );
  });

  test("keys that are equal as numbers tie, and stay in input order", () => {
    const { text } = streaming(asLines(["1.50", "1.0", "0", "1.5", "1", "-0", "00"]), [
      ...WHOLE_LINES,
      ...comparator("-n"),
    ]);
    expect(text).toBe(asLines(["0", "-0", "00", "1.0", "1", "1.50", "1.5"]));
  });

  test("aggregate", () => {
    expect(streaming(aggregate.mapOutput, ["-mapper", "cat", "-reducer", "Aggregate"]).text).toBe(aggregate.output);
  });

  test.each([
    ["LongValueSum:a\t1 \n", 'needs a 64-bit integer, not "1 "'],
    ["LongValueSum\t1\n", "needs keys like LongValueSum:ID"],
  ])("aggregate refuses %j", (input, message) => {
    expect(streaming(input, ["-mapper", "cat", "-reducer", "aggregate"], 1).stderr).toContain(message);
  });

  test("the reducer of an empty partition runs, and leaves nothing", () => {
    const reducer = shell("echo reporter:counter:G,runs,1 >&2; echo ran >&2; grep -c .; true");
    const { parts, stderr } = streaming("a\n", ["-mapper", "cat", "-reducer", reducer, "-numReduceTasks", "2"]);
    expect(parts).toEqual(["1\t\n", ""]);
    expect(stderr).toMatch(/^ran\nran\n[^]*\tG\n\t\truns=1\n/);
  });
});
