// A folder of inputs in which a job is run with and without a cache.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import * as library from "#dist/index.js";
import type { Stats } from "../../src/core/stats.ts";
import { type Files, folderWith } from "../helpers.ts";

/** The options of one of the library's calls, which is `group` unless they name another. */
export interface Question extends Record<string, unknown> {
  call?: "group" | "sort" | "dedupe" | "patterns";
  /** A job file in the workplace. */
  job?: string;
}

export class Workplace {
  readonly folder: string;

  /** The inputs are the files in `in`. */
  constructor(files: Files = {}) {
    this.folder = folderWith(files);
    mkdirSync(this.at("in"), { recursive: true });
  }

  at(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.at(name)), { recursive: true });
    writeFileSync(this.at(name), content);
  }

  /** The paths of all files in the cache. */
  get cacheFiles(): string[] {
    if (!existsSync(this.at("cache"))) return [];
    const names = readdirSync(this.at("cache"), { recursive: true, encoding: "utf8" });
    return names.map((name) => join(this.at("cache"), name)).filter((path) => statSync(path).isFile());
  }

  /** Returns all that the cache must not change, and what it may. */
  async run({ call = "group", job, ...question }: Question) {
    const stdout = new PassThrough();
    const printed = text(stdout);
    const options = { input: this.at("in"), tmpDir: this.at("tmp"), workers: 2, ...question, stdout } as never;
    if (question.rejects) rmSync(question.rejects as string, { force: true });
    const running = job ? library.runJob(this.at(job), options) : library[call](options);
    const stats: Stats | Error = await running.catch((error: Error) => error).finally(() => stdout.end());
    if (stats instanceof Error) return { result: { error: stats.message }, cachedBytes: 0, inputBytes: 0, onCache: [] };
    const { cachedBytes, spills: _spills, spilledBytes: _spilledBytes, ...counters } = stats.counters;
    const isOnCache = (notice: string) => /\bcached?\b/.test(notice);
    const result = {
      output: await printed,
      counters,
      userCounters: stats.userCounters,
      notices: stats.notices.filter((notice) => !isOnCache(notice)),
      firstRejects: stats.rejects,
      rejects: question.rejects ? readFileSync(question.rejects as string, "utf8") : undefined,
    };
    return { result, cachedBytes, inputBytes: counters.inputBytes, onCache: stats.notices.filter(isOnCache) };
  }

  cached(question: Question) {
    return this.run({ cache: this.at("cache"), ...question });
  }

  /** Runs the job with the cache and without, and holds the two against each other. */
  async compare(question: Question) {
    const { cacheSize: _cacheSize, splitSize: _splitSize, ...plain } = question;
    const [cached, fresh] = [await this.cached(question), await this.run(plain)];
    expect(cached.result).toEqual(fresh.result);
    return { ...cached, mappedBytes: cached.inputBytes - cached.cachedBytes };
  }

  /** The same for a job that must succeed. */
  async check(question: Question) {
    const outcome = await this.compare(question);
    expect(outcome.result).not.toHaveProperty("error");
    return outcome;
  }
}
