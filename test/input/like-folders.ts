// An archive must give what the same files give as a folder.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect } from "vitest";
import { filter, group } from "../../src/api/calls.ts";
import { filesIn, folderWith } from "../helpers.ts";
import { property, seededRandom } from "../property.ts";
import { type Packed, PACKERS } from "./archives.ts";

const NAMES = ["a", "a.1", "B", "b-1", "b/a", "b/c/é", "b0", ".x", ".git/x", "_x", "__MACOSX/._a", "z".repeat(120)];
const LARGE_ROWS = 3000;
const STORINGS: ((text: string) => Packed[1])[] = [
  (text) => text,
  (text) => gzipSync(text, { level: 0 }),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
];

/** Each table has its own order of columns, and one bad row. */
function tableOf(seed: number, rows: number): string {
  const random = seededRandom(seed);
  const row = (cells: unknown[]) => `${(seed % 2 ? cells : cells.reverse()).join(",")}\n`;
  const cellsOf = (index: number) => [index === 2 ? "bad" : random(50), `${seed}-${index}`.padEnd(100, "x")];
  return rows === 0
    ? ""
    : row(["n", "text"]) + Array.from({ length: rows }, (_, index) => row(cellsOf(index))).join("");
}

const file = fc.tuple(fc.constantFrom(...NAMES), fc.nat(99), fc.constantFrom(0, 5, LARGE_ROWS, LARGE_ROWS), fc.nat(2));
const jobs = fc.record({
  files: fc.uniqueArray(file, { selector: ([name]) => name, minLength: 4, maxLength: 9 }),
  packer: fc.constantFrom(...Object.keys(PACKERS), "tgz", "tgz") as fc.Arbitrary<keyof typeof PACKERS>,
  splitSize: fc.option(fc.integer({ min: 30_000, max: 400_000 }), { nil: undefined }),
  workers: fc.integer({ min: 1, max: 3 }),
  hasShuffle: fc.boolean(),
});

export function archivesAreLikeFolders(cases: number): void {
  property("an archive gives the rows and the rejects of the same files in a folder", cases, jobs, async (job) => {
    const files = job.files.map(([name, seed, rows, storing]): Packed => [
      name,
      STORINGS[storing](tableOf(seed, rows)),
    ]);
    files.push(["c", tableOf(1, 5)]);
    const resultOf = async (folder: string, options: object) => {
      const [input, output, rejects, tmpDir] = ["in", "out", "rejects", "tmp"].map((name) => join(folder, name));
      const common = { input, output, rejects, tmpDir, format: "csv", skipBad: true, where: "n<40", ...options };
      const { notices } = await (job.hasShuffle
        ? group({ ...common, by: "_file,n", agg: "count,first:text" })
        : filter({ ...common, fields: "_file,n,text" }));
      expect(readdirSync(tmpDir)).toEqual([]);
      const leftOut = notices.map((notice) => notice.split(" (")[0]);
      return JSON.stringify([filesIn(output), readFileSync(rejects, "utf8"), leftOut]).replaceAll(folder, "");
    };
    const folder = folderWith(Object.fromEntries(files.map(([name, content]) => [`in/${name}`, content])));
    const archive = folderWith({ in: await PACKERS[job.packer](files) });
    return (
      (await resultOf(archive, { splitSize: job.splitSize, workers: job.workers })) ===
      (await resultOf(folder, { workers: 1 }))
    );
  });
}
