// Gives the bad records of the map tasks their lines in the input, lists them, and holds them against --max-bad.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { BadRecordError, explained, fromFailure, type MapfoldError, OutputError } from "../../core/errors.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import type { Reject, Stats } from "../../core/stats.ts";
import { counted, excerpt } from "../../core/wording.ts";
import { writeSideFile } from "../../output/side-file.ts";
import { type Failed, type MapResult, type Place, type PlacedReject, SAMPLED_REJECTS } from "../task/task.ts";
import type { Settings } from "./settings.ts";

const REJECTS_BUFFER_LENGTH = 65_536;

/** Puts the record's place before the first line of the message, and an excerpt after it. */
export function atRecord(error: MapfoldError, record: Omit<Reject, "reason">): MapfoldError {
  const [first, ...rest] = error.message.split("\n");
  const file = record.file === "-" ? "stdin" : excerpt(record.file);
  error.message = [`${file}:${record.line}: ${first}`, `  ${excerpt(record.text)}`, ...rest].join("\n");
  error.record = record;
  return error;
}

export class BadRecords {
  readonly #settings: Settings;
  readonly #stats: Stats;
  /** The lines before the next task's first record, in the input where the last task ended. */
  #linesBefore = 0;
  #goodCount = 0;
  #badCount = 0;

  constructor(settings: Settings, stats: Stats) {
    this.#settings = settings;
    this.#stats = stats;
  }

  get hasGoodRecords(): boolean {
    return this.#goodCount > 0;
  }

  /** For a place in the next task to be added. */
  recordAt({ file, line, relative, text }: Place): Omit<Reject, "reason"> {
    return { file, line: line + (relative ? this.#linesBefore : 0), text };
  }

  #rejectOf(placed: PlacedReject, newNames: MapResult["newNames"]): Reject {
    const { file, line, text } = this.recordAt(placed);
    return { file: newNames?.get(file) ?? file, line, reason: placed.reason, text };
  }

  #advice(): string {
    const { maxBad } = this.#settings;
    if (maxBad > 0)
      return `\nThat makes more than the ${counted(maxBad, "bad record")} that --max-bad allows. --skip-bad allows any number.`;
    return "\nTo leave out such records and go on, add --skip-bad, or --rejects FILE to list them too.";
  }

  /** A relative line is right only once all earlier tasks have been accepted. */
  errorOf({ failure, place }: Failed): MapfoldError {
    const error = fromFailure(failure);
    if (error instanceof BadRecordError) error.message += this.#advice();
    return place ? atRecord(error, this.recordAt(place)) : error;
  }

  /** Results must come in input order, each after its counters have been added to the statistics. */
  async add({ counters, rejects, rejectsPath, lines, newNames }: MapResult, continuesInput: boolean): Promise<void> {
    const stats = this.#stats;
    const excess = stats.counters.badRecords - this.#settings.maxBad;
    stats.rejects.push(
      ...rejects.slice(0, SAMPLED_REJECTS - stats.rejects.length).map((placed) => this.#rejectOf(placed, newNames)),
    );
    if (rejectsPath) await this.#list(rejectsPath, newNames);
    if (excess > 0) {
      const { reason, ...place } = rejects.at(-excess) ?? rejects[0];
      place.file = newNames?.get(place.file) ?? place.file;
      throw this.errorOf({ failure: { name: "BadRecordError", message: reason }, place });
    }
    this.#linesBefore = lines + (continuesInput ? this.#linesBefore : 0);
    this.#badCount += counters.badRecords;
    this.#goodCount += counters.mapInputRecords - counters.badRecords;
  }

  async #list(path: string, newNames: MapResult["newNames"]): Promise<void> {
    const file = this.#settings.rejects!;
    let lines = "";
    const flush = () => explained(OutputError, `can't write ${file}`, () => writeSideFile(file, lines, "a"));
    for await (const line of createInterface({ input: createReadStream(path) })) {
      lines += `${JSON.stringify(this.#rejectOf(JSON.parse(line), newNames))}\n`;
      if (lines.length < REJECTS_BUFFER_LENGTH) continue;
      flush();
      lines = "";
    }
    flush();
    removeScratchFile(path);
  }

  /** Throws if all records were bad. */
  finish(): void {
    if (this.hasGoodRecords || this.#badCount === 0) return;
    const [{ reason, ...record }] = this.#stats.rejects;
    throw atRecord(new BadRecordError(`${reason}\nNo record is left: all ${this.#badCount} are bad.`), record);
  }
}
