import { JobCodeError } from "../../core/errors.ts";
import { MAX_LISTED_TASKS, MAX_NAMED_OUTPUTS, tooManyNamedOutputs } from "../../core/limits.ts";
import {
  addCounters,
  type Counters,
  type PhaseName,
  type Stats,
  type TaskStats,
  zeroCounters,
} from "../../core/stats.ts";
import { mergeCounters, totalsOf, type UserCounters } from "../../core/user-counters.ts";
import { counted } from "../../core/wording.ts";
import { type MapResult, type Outcome, PART, type StepResult } from "../task/task.ts";
import type { Settings } from "./settings.ts";

const MAX_MEMORY_SAMPLES = 400;

/** Keeps a job's statistics, and reports its progress. */
export class Tracker {
  readonly stats: Stats;
  step = 0;
  steps = 1;
  /** What the job's own code has counted in the current step. */
  stepUserCounters: UserCounters = new Map();
  /** The counters as they stood when each step began. */
  readonly #stepStarts: Counters[] = [];
  #emits: NonNullable<StepResult["emits"]> = { any: false };
  readonly #settings: Settings;
  readonly #namedOutputs = new Set<string>();
  readonly #soughtMembers = new Map<string, boolean>();
  readonly #startMs: number;
  readonly #userCounters: UserCounters = new Map();
  #totalBytes: number | undefined;
  #finishedBytes = 0;
  #sampleEveryMs = 1;

  constructor(job: string, settings: Settings, startMs = performance.now()) {
    this.#startMs = startMs;
    this.#settings = settings;
    this.stats = {
      job,
      elapsedMs: 0,
      workers: 1,
      memoryCapBytes: settings.memoryBytes,
      peakRssBytes: 0,
      counters: zeroCounters(),
      steps: [],
      userCounters: {},
      inputCount: 0,
      inputs: [],
      phases: [],
      tasks: [],
      partitions: [],
      memory: [],
      rejects: [],
      notices: [],
    };
    this.beginPhase("plan");
  }

  get nowMs(): number {
    return Math.round((performance.now() - this.#startMs) * 10) / 10;
  }

  beginStep(step: number): void {
    this.step = step;
    this.stepUserCounters = new Map();
    this.#stepStarts.push({ ...this.stats.counters });
  }

  beginPhase(name: PhaseName, totalBytes?: number): void {
    const { phases } = this.stats;
    const nowMs = this.nowMs;
    if (phases.length > 0) phases.at(-1)!.endMs = nowMs;
    phases.push({ name, step: this.step, startMs: nowMs, endMs: nowMs });
    this.#totalBytes = totalBytes;
    this.#finishedBytes = 0;
    this.#settings.logger?.info({ phase: name, step: this.step, totalBytes }, "phase begins");
    this.sample(0);
  }

  addAttempt(attempt: Omit<TaskStats, "name" | "step" | "endMs">): TaskStats {
    const entry = { name: this.stats.phases.at(-1)!.name, step: this.step, endMs: this.nowMs, ...attempt };
    if (this.stats.tasks.length < MAX_LISTED_TASKS) this.stats.tasks.push(entry);
    if (attempt.outcome === "done") this.#finishedBytes += attempt.bytes;
    this.#settings.logger?.debug(entry, "attempt ended");
    return entry;
  }

  /** For a map result that took no attempt. Its entry is not listed. */
  addCached(result: MapResult): Outcome<MapResult> {
    const [bytes, startMs] = [result.counters.inputBytes, this.nowMs];
    this.#finishedBytes += bytes;
    const times = { step: this.step, startMs, endMs: startMs };
    return { result, attempt: { name: "map", ...times, worker: 0, attempt: 0, outcome: "done", bytes } };
  }

  addResult(result: Pick<StepResult, "counters" | "userCounters" | "emits" | "soughtMembers">): void {
    const { counters, userCounters, emits, soughtMembers = [] } = result;
    for (const [name, isMet] of soughtMembers) this.#soughtMembers.set(name, isMet || this.#soughtMembers.get(name)!);
    this.#emits.any ||= emits?.any ?? false;
    this.#emits.mistake ??= emits?.mistake;
    addCounters(this.stats.counters, counters);
    mergeCounters(this.#userCounters, userCounters);
    mergeCounters(this.stepUserCounters, userCounters);
  }

  /** For the end of a map or reduce phase. One task that emits nothing shows no mistake, but a whole phase does. */
  checkEmits(): void {
    const { any, mistake } = this.#emits;
    if (mistake && !any) throw new JobCodeError((this.steps > 1 ? `in step ${this.step + 1}, ` : "") + mistake);
    this.#emits = { any: false };
  }

  /** Each task keeps to the limit, but how tasks are cut must not decide whether a job does. */
  addOutputs(names: Iterable<string>): void {
    for (const name of names) if (name !== PART) this.#namedOutputs.add(name);
    if (this.#namedOutputs.size > MAX_NAMED_OUTPUTS) throw tooManyNamedOutputs();
  }

  /** Notes the memory in use, and returns it. `runningBytes` is how far the running tasks have got. */
  sample(runningBytes: number): number {
    const { stats } = this;
    const atMs = this.nowMs;
    const rssBytes = process.memoryUsage.rss();
    stats.peakRssBytes = Math.max(stats.peakRssBytes, rssBytes);
    if (atMs >= (stats.memory.at(-1)?.atMs ?? -Infinity) + this.#sampleEveryMs) stats.memory.push({ atMs, rssBytes });
    if (stats.memory.length === MAX_MEMORY_SAMPLES) {
      stats.memory = stats.memory.filter((_, index) => index % 2 === 0);
      this.#sampleEveryMs = atMs / stats.memory.length;
    }
    const totalBytes = this.#totalBytes;
    const doneBytes = Math.min(this.#finishedBytes + runningBytes, totalBytes ?? Infinity);
    this.#settings.onProgress?.({
      phase: stats.phases.at(-1)!.name,
      step: this.step,
      steps: this.steps,
      doneBytes,
      totalBytes,
      elapsedMs: atMs,
    });
    return rssBytes;
  }

  /** Exit 0 means that every record was used or reported as left out. These are the reports. */
  #addNotices(): void {
    const { counters, notices } = this.stats;
    const { rejects } = this.#settings;
    const { badRecords, unmatchedRecords, lookupMisses } = counters;
    if (badRecords > 0)
      notices.push(`left out ${counted(badRecords, "bad record")}${rejects ? `, listed in ${rejects}` : ""}`);
    if (unmatchedRecords > 0)
      notices.push(`left out ${counted(unmatchedRecords, "record")} that --regex did not match`);
    if (lookupMisses > 0) notices.push(`--lookup had no row for ${counted(lookupMisses, "record")}`);
    for (const [name, isMet] of this.#soughtMembers)
      if (!isMet) notices.push(`an aggregator takes the member "${name}", which none of its values had`);
  }

  /** Gives each step its share of the counters, and takes what later steps read out of the job's input. */
  #countSteps(): void {
    const { counters, steps } = this.stats;
    for (const [index, start] of this.#stepStarts.entries()) {
      const own = { ...(this.#stepStarts[index + 1] ?? counters) };
      addCounters(own, start, -1);
      const before = steps.at(-1)?.counters;
      if (before) Object.assign(before, { outputRecords: own.mapInputRecords, outputBytes: own.inputBytes });
      steps.push({ counters: own });
    }
    const { inputBytes, mapInputRecords } = steps[0]?.counters ?? counters;
    Object.assign(counters, { inputBytes, mapInputRecords });
  }

  finish(): Stats {
    this.#countSteps();
    this.#addNotices();
    const { stats } = this;
    stats.elapsedMs = stats.phases.at(-1)!.endMs = this.nowMs;
    stats.userCounters = totalsOf(this.#userCounters);
    return stats;
  }
}
