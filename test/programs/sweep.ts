// Runs a built-in command under settings that must not change its result.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { text as textOfStream } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import type { RunOptions, Stats } from "../../src/index.ts";
import { sharedFolder } from "../temporary.ts";

const folder = sharedFolder();

export interface Engine {
  workers: number;
  memory: string;
  /** Left out, the planner cuts the input. */
  splits?: number;
  files: number;
  gzip: boolean;
}

export const engine: fc.Arbitrary<Engine> = fc.record({
  workers: fc.constantFrom(1, 1, 2, 3),
  memory: fc.constantFrom("256M", "1G"),
  splits: fc.constantFrom(undefined, 1, 3, 11, 40),
  files: fc.constantFrom(1, 1, 3),
  gzip: fc.constantFrom(false, false, true),
});

/** Deals the lines out to files, each under `header`, and returns the text of each part. */
export async function partsOf<Options>(
  command: (options: RunOptions & Options) => Promise<Stats>,
  options: Options,
  { workers, memory, splits, files, gzip }: Engine,
  lines: readonly string[],
  header?: string,
): Promise<{ parts: string[]; stats: Stats }> {
  const share = Math.ceil(lines.length / files);
  const input = Array.from({ length: files }, (_, file) => {
    const path = join(folder, `input${file}`);
    const text = textOfLines([header ?? [], lines.slice(file * share, (file + 1) * share)].flat());
    writeFileSync(path, gzip && file === 0 ? gzipSync(text, { level: 1 }) : text);
    return path;
  });
  const output = join(folder, "output");
  rmSync(output, { recursive: true, force: true });
  const splitSize = splits && Math.ceil((lines.reduce((total, line) => total + line.length, 0) + 1) / splits);
  const stats = await command({ ...options, input, output, workers, memory, splitSize, tmpDir: folder });
  const names = readdirSync(output).filter((name) => name !== "_SUCCESS");
  return { parts: names.sort().map((name) => readFileSync(join(output, name), "utf8")), stats };
}

export function textOfLines(lines: readonly string[]): string {
  return lines.length > 0 ? `${lines.join("\n")}\n` : "";
}

/** Runs a command on one file of these lines, and returns what it prints. */
export async function outputOf(command: (options: any) => Promise<Stats>, options: object, lines: readonly string[]) {
  const input = join(folder, "input");
  writeFileSync(input, textOfLines(lines));
  const stdout = new PassThrough();
  const printed = textOfStream(stdout);
  const stats = await command({ ...options, input, stdout, tmpDir: folder }).finally(() => stdout.end());
  return { text: await printed, stats };
}
