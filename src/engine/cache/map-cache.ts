// The cache as one map phase sees it: it finds the results that need no task, and keeps those of the others.
import { causeOf, errorCode } from "../../core/errors.ts";
import { stretchOf } from "../../core/paged-list.ts";
import { formatSize } from "../../core/units.ts";
import type { Input, Inputs, Split } from "../../input/input.ts";
import type { MapResult } from "../task/task.ts";
import { borrowedResult, type Entries } from "./entries.ts";
import { shortHashOf } from "./job-key.ts";
import { quotesName, withNewNames } from "./names.ts";
import type { MappedInput, Piece } from "./piece.ts";
import { fileHashOf, findHits, type Hit, type SurveyTools } from "./survey.ts";

export interface CacheParts extends SurveyTools {
  secret: Uint8Array;
  /** As the user gave them. */
  name: string;
  mostBytes: number;
  /** Whether the files that the key rests on are still as they were. */
  isKeyCurrent(): boolean;
  notices: string[];
}

export class MapCache {
  readonly #parts: CacheParts;
  readonly #entries: Entries;
  /** Results are written one at a time, so that a task that was done again replaces its first result. */
  #writing: Promise<void> = Promise.resolve();
  #lastHead: { index: number; head: string } | undefined;
  #isWritable = true;

  constructor(parts: CacheParts) {
    this.#parts = parts;
    this.#entries = parts.entries;
  }

  /** For `MapTask.cacheSecret`. */
  get secret(): Uint8Array {
    return this.#parts.secret;
  }

  find(inputs: Inputs): Promise<Hit[]> {
    return findHits(inputs, this.#parts);
  }

  /** It can be called once for each hit. `inputs` are the hit's own. */
  resultOf({ paths }: Hit, inputs: Input[]): MapResult {
    const kept = borrowedResult(paths);
    const result = withNewNames(kept.result, new Map(kept.names.map((name, offset) => [name, inputs[offset].name])));
    Object.assign(result.counters, { cachedBytes: result.counters.inputBytes, spills: 0, spilledBytes: 0 });
    return result;
  }

  /** Removes the entry of a hit whose inputs will be mapped again after all. */
  drop({ entry }: Hit): void {
    this.#entries.remove(entry);
  }

  #notify(notice: string): void {
    if (!this.#parts.notices.includes(notice)) this.#parts.notices.push(notice);
  }

  async #headOf(input: Input): Promise<string> {
    if (this.#lastHead?.index !== input.index)
      this.#lastHead = { index: input.index, head: shortHashOf(await this.#parts.examiner.headOf(input)) };
    return this.#lastHead.head;
  }

  async #pieceOf(inputs: Input[], splits: Split[], result: MapResult, elapsedMs: number): Promise<Piece> {
    const { key, examiner } = this.#parts;
    const { texts, ...basis } = result.basis!;
    const mapped: MappedInput[] = [];
    for (const [offset, input] of inputs.entries()) {
      const { name, index, modifiedMs, isLive } = input;
      const format = key.formatOf(input);
      mapped.push({ name, index, modifiedMs, isLive, format, ...texts[offset], ...(await examiner.sealsOf(input)) });
    }
    const showsName = key.usesFileField || quotesName(result, inputs);
    const { startedAt, startState, endedAt, endState } = result;
    const { end } = splits.at(-1)!;
    return {
      ...basis,
      traits: showsName ? [...basis.traits, "name"] : basis.traits,
      inputs: mapped,
      start: splits[0].start,
      end: end >= (texts.at(-1)!.textBytes ?? Infinity) ? Infinity : end,
      startedAt,
      startState,
      endedAt,
      endState,
      bounds: key.bounds,
      elapsedMs,
    };
  }

  async #write(inputs: Input[], splits: Split[], result: MapResult, elapsedMs: number): Promise<void> {
    if (!this.#parts.isKeyCurrent()) return;
    const piece = await this.#pieceOf(inputs, splits, result, elapsedMs);
    const place = { file: fileHashOf(inputs[0]), head: await this.#headOf(inputs[0]) };
    if (await this.#entries.write(piece, result, place)) return;
    const limit = formatSize(this.#parts.mostBytes);
    this.#notify(`the cache holds only part of this job's map results; raise --cache-size (${limit}) to keep them all`);
  }

  #fail(error: unknown): void {
    if (errorCode(error) === undefined || this.#parts.signal.aborted) throw error;
    this.#isWritable = false;
    this.#notify(`can't write to the cache ${this.#parts.name}, so it keeps no more of this run: ${causeOf(error)}`);
  }

  /**
   * Keeps the result of a task on these splits, if a later run could use it. `inputs` are all the phase's, as they were
   * listed. The result's files must stay until this has settled. A disk that fails is no reason to fail the job.
   */
  keep(inputs: Inputs, splits: Split[], result: MapResult, elapsedMs: number): Promise<void> {
    if (!this.#isWritable) return Promise.resolve();
    const placeOf = ({ input }: Split) => input.index - inputs.at(0)!.index;
    const own = [...stretchOf(inputs, placeOf(splits[0]), placeOf(splits.at(-1)!) + 1)];
    if (own[0].access === "pipe") this.#notify("what comes through a pipe is not cached");
    else if (result.fragments.size > 0) this.#notify("the results of a map that writes named outputs are not cached");
    else if (result.basis?.texts.length === own.length) {
      const write = () => (this.#isWritable ? this.#write(own, splits, result, elapsedMs) : undefined);
      this.#writing = this.#writing.then(write).catch((error) => this.#fail(error));
      return this.#writing;
    }
    return Promise.resolve();
  }

  /** The results of tasks that have ended are kept even if the job has failed. */
  async close(): Promise<void> {
    await this.#writing.catch(() => {});
    this.#isWritable = false;
    try {
      this.#entries.close();
    } catch (error) {
      this.#fail(error);
    }
  }
}
