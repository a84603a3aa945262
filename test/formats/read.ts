// Reads text as the engine does, split by split, and compares the result with a model's.
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, vi } from "vitest";
import { Heartbeat } from "../../src/core/heartbeat.ts";
import { identityOf } from "../../src/core/platform/file-system.ts";
import { zeroCounters } from "../../src/core/stats.ts";
import type { Wanted } from "../../src/formats/scanner.ts";
import { forAllInputs, hasUnsureStarts, type InputFormats, type ReadSpec } from "../../src/formats/spec.ts";
import type { Input } from "../../src/input/input.ts";
import type { ReaderOptions } from "../../src/input/reader-options.ts";
import { RecordReader } from "../../src/input/reader.ts";
import { cellText } from "../../src/kernels/columns.ts";
import { resetMemory } from "../../src/kernels/memory.ts";
import { sharedFolder } from "../temporary.ts";

const limits = vi.hoisted(() => ({ readBytes: Infinity }));

// Short reads put the end of a block at any byte of a small input.
vi.mock(import("../../src/input/source.ts"), async (original) => {
  const real = await original();
  return {
    ...real,
    openSource(...args) {
      const source = real.openSource(...args);
      return { ...source, read: (into, position) => source.read(into.subarray(0, limits.readBytes), position) };
    },
  };
});

const path = join(sharedFolder(), "input");
const heartbeat = new Heartbeat();

/** A record's fields, or the line on which a bad one begins. */
export type Reading = string[] | { badLine: number };

export interface Cutting {
  splitBytes: number;
  readBytes: number;
}

const size = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 21, max: 400 }), fc.constant(2 ** 30));
export const cutting: fc.Arbitrary<Cutting> = fc.record({ splitBytes: size, readBytes: size });

/** Lines with every kind of ending, the last perhaps with none. */
export function fileOf(line: fc.Arbitrary<string>, maxLength = 12): fc.Arbitrary<string> {
  const ended = fc.tuple(line, fc.constantFrom("\n", "\n", "\r\n", "\r")).map((parts) => parts.join(""));
  return fc
    .tuple(fc.array(ended, { maxLength, size: "max" }), fc.option(line, { freq: 2 }))
    .map((all) => all.flat().join(""));
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r\n|\r|\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** For a format with a record on each line. `parse` gives its fields, "bad", or nothing if it is no record. */
export function byLine(text: string, parse: (line: string) => string[] | "bad" | undefined): Reading[] {
  return linesOf(text).flatMap((line, index): Reading[] => {
    const fields = parse(line);
    return fields === "bad" ? [{ badLine: index + 1 }] : fields ? [fields] : [];
  });
}

export function fileInput(path: string, index = 0): Input {
  const stats = statSync(path);
  return {
    name: "input",
    path,
    index,
    bytes: stats.size,
    modifiedMs: stats.mtimeMs,
    identity: identityOf(path, stats),
    access: "file",
  };
}

export function readerOptions(formats: InputFormats, wanted: Wanted): Omit<ReaderOptions, "onBad"> {
  return {
    formats,
    wanted,
    text: "fields",
    maxRecordBytes: 2 ** 20,
    counters: zeroCounters(),
    heartbeat,
    tolerant: true,
  };
}

async function read(input: Input, spec: ReadSpec, wanted: string[], splitBytes: number, shown = wanted) {
  const records: string[][] = [];
  const bad: Reading[] = [];
  const unfinished: number[] = [];
  /** By the thing that each counts. */
  const tallies: Record<string, number> = {};
  let nulBytes = 0;
  let linesBefore = 0;
  let position: number | undefined;
  let state: string | undefined;
  let hasFailed = false;
  for (let start = 0; start < input.bytes && !hasFailed; start += splitBytes) {
    resetMemory();
    const reader = new RecordReader({
      ...readerOptions(forAllInputs(spec), wanted),
      onBad({ line, relative, isFatal = false }) {
        bad.push({ badLine: line + (relative ? linesBefore : 0) });
        hasFailed = isFatal;
      },
      onUnfinished: ({ line, relative }) => unfinished.push(line + (relative ? linesBefore : 0)),
    });
    const split = { input, start, end: start + splitBytes };
    await reader.open(split);
    if (position !== undefined && reader.position !== position) {
      // Only where a record can hold what ends one may the guess be wrong.
      expect(hasUnsureStarts(spec) || spec.recordStart || reader.startsInHole).toBeTruthy();
      await reader.open(split, position);
    }
    reader.scanner.state?.set(state);
    const { rows } = reader;
    while (await reader.next(split.end)) {
      for (let row = 0; row < rows.count; row++) records.push(shown.map((field) => cellText(rows.field(field), row)));
    }
    position = reader.position;
    state = reader.scanner.state?.get();
    for (const [sentence, count] of rows.tallies) if (sentence.includes("NUL")) nulBytes += count;
    for (const [sentence, count] of rows.tallies) {
      const thing = /\{(.*)\}/.exec(sentence)![1];
      tallies[thing] = (tallies[thing] ?? 0) + count;
    }
    linesBefore += reader.lines;
    await reader.close();
  }
  return { records, bad, unfinished, nulBytes, tallies, hasFailed };
}

/** Reads the text as a file, which is live if `appended` is given: that is added once the job has begun. */
export function readCut(text: string, spec: ReadSpec, wanted: string[], cut: Cutting, appended?: string) {
  const { input, splitBytes } = stored(text, cut);
  if (appended) appendFileSync(path, appended);
  return read({ ...input, isLive: appended !== undefined }, spec, wanted, splitBytes);
}

function stored(content: string | Buffer, { splitBytes, readBytes }: Cutting): { input: Input; splitBytes: number } {
  writeFileSync(path, content);
  const input = fileInput(path);
  limits.readBytes = Math.max(readBytes, input.bytes >> 7);
  return { input, splitBytes: Math.max(splitBytes, input.bytes >> 5) };
}

/** The text of each record, when no field is wanted. */
export async function readAll(content: Buffer, spec: ReadSpec, cut: Cutting) {
  const { input, splitBytes } = stored(content, cut);
  const { records, bad } = await read(input, spec, [], splitBytes, ["_record"]);
  return { records: records.flat(), bad };
}

/** `same` puts both sides' records in a form in which equal ones are equal. */
export async function expectReading(
  text: string,
  spec: ReadSpec,
  wanted: string[],
  cut: Cutting,
  expected: Reading[],
  same = (record: string[]): unknown => record,
): Promise<void> {
  // These are tests of scanners, to which a NUL is a byte like any other. Holes have tests of their own.
  const { records, bad } = await readCut(text, { ...spec, keepsBytes: true }, wanted, cut);
  expect({ records: records.map(same), bad }).toEqual({
    records: expected.filter((reading) => Array.isArray(reading)).map(same),
    bad: expected.filter((reading) => !Array.isArray(reading)),
  });
}

/** The fields of a file's one record, or the reason why that is bad. */
export async function readLine(line: string, spec: ReadSpec, wanted: string[]): Promise<string[] | string> {
  writeFileSync(path, `${line}\n`);
  const input = fileInput(path);
  limits.readBytes = Infinity;
  resetMemory();
  let result: string[] | string = [];
  const reader = new RecordReader({
    ...readerOptions(forAllInputs(spec), wanted),
    onBad: ({ reason }) => (result = reason),
  });
  await reader.open({ input, start: 0, end: input.bytes });
  while (await reader.next(input.bytes)) result = wanted.map((field) => cellText(reader.rows.field(field), 0));
  await reader.close();
  return result;
}
