// Deals out the map tasks of a step that has a cache, in input order. Those that the cache has come with their results.
import { sum } from "../../core/sum.ts";
import { type Inputs, mustBeSpooled, type Split } from "../../input/input.ts";
import type { MapCache } from "../cache/map-cache.ts";
import type { Hit } from "../cache/survey.ts";
import type { Step } from "../task/step.ts";
import type { MapResult } from "../task/task.ts";
import { crumbsAmong, hitsAndGaps, inputsPerBundle, LEAST_PIECES, MAX_BUNDLE_BYTES } from "./pieces.ts";
import { partsOf, pieceSizeFor, piecesOf, restOf } from "./pieces.ts";
import type { RunningJob } from "./running-job.ts";
import { longestStream, type PlannedTask, weightOf } from "./splits.ts";
import { SpoolTasks } from "./spool-tasks.ts";
import type { Spools } from "./spools.ts";

/** A task that runs longer ends with the split that it is in, so that a kill loses little. The time grows with the job's. */
const LEAST_PIECE_MS = 2000;
const PIECE_SHARE_OF_JOB = 1 / 50;

export class CachePlanner {
  isFinished = false;
  readonly #job: RunningJob;
  readonly #inputs: Inputs;
  readonly #cache: MapCache;
  readonly #spools: Spools;
  readonly #pieceBytes: number;
  readonly #spoolAbove: number;
  readonly #tasks: Iterator<PlannedTask | SpoolTasks>;
  #spool: SpoolTasks | undefined;

  constructor(job: RunningJob, step: Step, inputs: Inputs, spools: Spools, cache: MapCache, found: Hit[]) {
    this.#job = job;
    this.#inputs = inputs;
    this.#cache = cache;
    this.#spools = spools;
    const crumbs = crumbsAmong(job.settings.splitBytes ? [] : found, inputs, step);
    for (const crumb of crumbs) cache.drop(crumb);
    const hits = found.filter((hit) => !crumbs.has(hit));
    const weight = sum(hitsAndGaps(hits, inputs), (each) => ("input" in each ? gapWeight(each) : 0));
    this.#pieceBytes = pieceSizeFor(weight, job.pool.budget.workers);
    // For a light step, decoding a stream up to where a piece ends takes as long as mapping it.
    this.#spoolAbove = step.light ? Infinity : longestStream(weight, Math.max(LEAST_PIECES, job.pool.budget.workers));
    this.#tasks = this.#plan(hits);
  }

  /** For `MapTask.cacheSecret`. */
  get secret(): Uint8Array {
    return this.#cache.secret;
  }

  get longestTaskMs(): number {
    return Math.max(LEAST_PIECE_MS, this.#job.tracker.nowMs * PIECE_SHARE_OF_JOB);
  }

  /** The next task, if its splits are known yet. */
  next(): PlannedTask | undefined {
    while (!this.#spool || this.#spool.isFinished) {
      const { done, value } = this.#tasks.next();
      if (done) return void (this.isFinished = true);
      if (!(value instanceof SpoolTasks)) return value;
      this.#spool = value;
    }
    return this.#spool.next();
  }

  /** See `MapCache.keep`. */
  keep(splits: Split[], result: MapResult, elapsedMs: number): Promise<void> {
    return this.#cache.keep(this.#inputs, splits, result, elapsedMs);
  }

  #needsSpool(gap: Split): boolean {
    const { input, start } = gap;
    return mustBeSpooled(input) || (input.access === "stream" && (start > 0 || weightOf(gap) > this.#spoolAbove));
  }

  #mayBeBundled(gap: Split): boolean {
    const isWhole = gap.start === 0 && gap.end >= gap.input.bytes;
    const isSmall = !this.#needsSpool(gap) && weightOf(gap) <= MAX_BUNDLE_BYTES / 2;
    return isWhole && isSmall && inputsPerBundle(this.#inputs) > 1 && !this.#job.settings.splitBytes;
  }

  *#plan(hits: Hit[]): Generator<PlannedTask | SpoolTasks> {
    const mostInputs = inputsPerBundle(this.#inputs);
    let bundle: Split[] = [];
    let room = MAX_BUNDLE_BYTES;
    for (const next of hitsAndGaps(hits, this.#inputs)) {
      const small = "input" in next && this.#mayBeBundled(next) ? next : undefined;
      if (bundle.length > 0 && (!small || bundle.length === mostInputs || weightOf(small) > room)) {
        yield { splits: bundle };
        [bundle, room] = [[], MAX_BUNDLE_BYTES];
      }
      if (small) {
        bundle.push(small);
        room -= weightOf(small);
      } else if ("input" in next) yield* this.#tasksFor(next);
      else yield this.#taskFor(next);
    }
    if (bundle.length > 0) yield { splits: bundle };
  }

  *#tasksFor(gap: Split): Generator<PlannedTask | SpoolTasks> {
    const { splitBytes } = this.#job.settings;
    if (this.#needsSpool(gap)) yield new SpoolTasks(this.#job, this.#spools.start(gap.input, gap.start));
    else if (gap.input.access === "stream" || gap.input.isRaw) yield { splits: [gap] };
    else if (splitBytes) for (const split of partsOf(gap, splitBytes)) yield { splits: [split] };
    else for (const splits of piecesOf(gap, this.#pieceBytes)) yield { splits };
  }

  /** The splits are those to map if the piece turns out not to begin where the task before it has ended. */
  #taskFor(hit: Hit): PlannedTask {
    const { first, last, start, end } = hit;
    const splits = Array.from({ length: last - first + 1 }, (_, offset) =>
      restOf(this.#inputs, first + offset, offset === 0 ? start : 0),
    );
    const final = splits.at(-1)!;
    final.end = Math.min(final.end, end);
    return {
      splits,
      cached: this.#cache.resultOf(
        hit,
        splits.map(({ input }) => input),
      ),
    };
  }
}

/** A pipe's size is not known. */
function gapWeight(gap: Split): number {
  return gap.input.access === "pipe" ? 0 : weightOf(gap);
}
