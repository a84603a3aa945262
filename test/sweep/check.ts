// Runs a case on the engine and on the model, and compares all that a user can see.
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serialize } from "node:v8";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { runJob, type Stats, streamJob } from "#dist/index.js";
import { filesIn } from "../helpers.ts";
import { show } from "./build-job.ts";
import { readerOf, writeInput } from "./input.ts";
import { type Pair, type PartOfOther, runModel } from "./model.ts";
import type { Case, Point } from "./spec.ts";

/** The worker dies that makes the job's call number `share * calls` at this point. */
export interface Death {
  point: Point;
  share: number;
}

const sibling = (name: string) => JSON.stringify(fileURLToPath(new URL(name, import.meta.url)));

function jobSource(data: object): string {
  return `import { deserialize } from "node:v8";
import * as api from "mapfold";
import { buildSteps } from ${sibling("build-job.ts")};
import { deadlyVisit } from ${sibling("deaths.ts")};
const { job, folder, deaths } = deserialize(Buffer.from("${serialize(data).toString("base64")}", "base64"));
export default api.chain(...buildSteps(job, api, deadlyVisit(folder, deaths)));`;
}

function json(item: unknown): string {
  if (typeof item === "bigint") return String(item);
  if (item instanceof Uint8Array) return `"${Buffer.from(item).toString("base64")}"`;
  if (Array.isArray(item)) return `[${item.map(json)}]`;
  if (typeof item !== "object" || item === null || item instanceof Date) return JSON.stringify(item) ?? "null";
  const members = Object.entries(item).filter(([, member]) => member !== undefined);
  return `{${members.map(([name, member]) => `${json(name)}:${json(member)}`)}}`;
}

const jsonLines = (pairs: Pair[]) => pairs.map(([key, value]) => `${json({ key, value })}\n`).join("");

/** The engine's own choice of parts, from a run of the same keys that says where each group went. */
async function learnParts({ job }: Case, folder: string): Promise<PartOfOther> {
  const { reducers, groupBy, order, partition } = job.steps[0];
  if (reducers <= 1 || partition) return () => 0;
  const path = join(folder, "parts.mjs");
  writeFileSync(
    path,
    `import { deserialize } from "node:v8";
const keys = deserialize(Buffer.from("${serialize(job.keys).toString("base64")}", "base64"));
export default { ...${JSON.stringify({ reducers, groupBy, order })},
  map: (_, emit) => keys.forEach((key) => emit(key)), reduce: (key, _, emit, context) => emit(key, context.partition) };`,
  );
  const parts = new Map<string, number>();
  for await (const [key, part] of streamJob(path, { input: path, workers: 1, tmpDir: join(folder, "tmp") })) {
    expect(parts.has(show(key)), `${show(key)} went to two parts`).toBe(false);
    parts.set(show(key), part);
  }
  return (key) => parts.get(show(key)) ?? expect.unreachable(`${show(key)} is not among ${[...parts.keys()]}`);
}

async function checkIn(folder: string, testCase: Case, wantedDeaths: Death[]): Promise<Stats> {
  const { job, inputs, options } = testCase;
  const paths = inputs.map((_, index) => join(folder, `input${index}`));
  const named: Record<string, string[]> = {};
  const records = inputs.flatMap((spec, index) => {
    const { input, format } = readerOf(job, index);
    if (input) (named[input] ??= []).push(paths[index]);
    const written = writeInput(paths[index], format, spec);
    writeFileSync(paths[index], spec.gzip ? gzipSync(written.content) : written.content);
    // The model knows no live files, whose last line may be left out.
    utimesSync(paths[index], 1, 1);
    return written.records.map((record) => ({ ...record, input }));
  });
  const input = job.inputFormats ? named : paths;

  const calls = { setup: 0, map: 0, combine: 0, reduce: 0, cleanup: 0 };
  let hasOtherKeys = false;
  let expected = await runModel(
    job,
    records,
    () => Number(!(hasOtherKeys = true)),
    (point) => calls[point]++,
  );
  if (hasOtherKeys) expected = await runModel(job, records, await learnParts(testCase, folder));
  const deaths = wantedDeaths.map(({ point, share }) => ({ point, call: Math.floor(share * calls[point]) + 1 }));

  const [jobPath, output, rejects, tmpDir] = ["job.ts", "out", "rejects", "tmp"].map((name) => join(folder, name));
  writeFileSync(jobPath, jobSource({ job, folder, deaths }));
  const attempts = deaths.length + 1;
  const stats = await runJob(jobPath, { ...options, input, output, outputFormat: "jsonl", rejects, tmpDir, attempts });

  const files = Object.entries(expected.files);
  expect(filesIn(output)).toEqual({
    _SUCCESS: "",
    ...Object.fromEntries(files.map(([name, pairs]) => [name, jsonLines(pairs)])),
  });
  expect(stats.userCounters).toEqual(expected.userCounters);
  expect(stats.counters).toMatchObject({
    mapOutputRecords: expected.mapOutputRecords,
    reduceInputGroups: expected.reduceInputGroups,
    outputRecords: files.reduce((total, [name, pairs]) => total + (name.startsWith("part") ? pairs.length : 0), 0),
    badRecords: expected.rejects.length,
    ...(expected.rejects.length === 0 && { mapInputRecords: records.length }),
  });
  const listed = readFileSync(rejects, "utf8").split("\n").slice(0, -1);
  expect(listed.map((line) => JSON.parse(line))).toMatchObject(expected.rejects);
  expect(readdirSync(tmpDir)).toEqual([]);
  return stats;
}

export async function check(testCase: Case, deaths: Death[] = []): Promise<Stats> {
  const folder = mkdtempSync(join(tmpdir(), "mapfold-sweep-"));
  try {
    return await checkIn(folder, testCase, deaths);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
