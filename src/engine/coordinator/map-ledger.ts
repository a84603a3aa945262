// Takes the results of map tasks in input order, and keeps what the rest of the job needs of them.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import {
  BadRecordError,
  explained,
  fromFailure,
  InputError,
  type MapfoldError,
  OutputError,
} from "../../core/errors.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import type { Reject } from "../../core/stats.ts";
import { totalBytes } from "../../core/sum.ts";
import { counted, excerpt, tallied } from "../../core/wording.ts";
import type { Split } from "../../input/input.ts";
import { writeSideFile } from "../../output/side-file.ts";
import type { CutSample, Run } from "../../shuffle/run.ts";
import type { Step } from "../task/step.ts";
import {
  type Failed,
  type MapResult,
  type Outcome,
  type Place,
  type PlacedReject,
  SAMPLED_REJECTS,
} from "../task/task.ts";
import { FieldChecks } from "./field-checks.ts";
import type { Settings } from "./settings.ts";
import type { PlannedTask } from "./splits.ts";
import type { Tracker } from "./tracker.ts";

const MAX_CUT_SAMPLES = 20_000;
const MAX_REMARKS = 10;
const REJECTS_BUFFER_LENGTH = 65_536;

/** What the map phase leaves for the reduce phase. */
export interface Shuffle {
  runs: Run[];
  partitionBytes: number[];
  cutSamples: CutSample[];
  /** As in a ReduceTask. */
  dictionary?: Set<string>;
  /** The input's header, if the step keeps it. One character is one byte. */
  header?: string;
  /** Those of the tasks that had any. */
  findings?: unknown[];
}

/** Puts the record's place before the first line of the message, and an excerpt after it. */
function atRecord(error: MapfoldError, record: Omit<Reject, "reason">): MapfoldError {
  const [first, ...rest] = error.message.split("\n");
  const file = record.file === "-" ? "stdin" : excerpt(record.file);
  error.message = [`${file}:${record.line}: ${first}`, `  ${excerpt(record.text)}`, ...rest].join("\n");
  error.record = record;
  return error;
}

export class MapLedger {
  readonly shuffle: Shuffle = { runs: [], partitionBytes: [], cutSamples: [] };
  /** Where the last accepted task ended, in its last input. */
  endedAt = 0;
  /** That input, and its scanner's state there. */
  #end: { inputIndex: number; state: string | undefined } | undefined;
  readonly #step: Step;
  readonly #settings: Settings;
  readonly #tracker: Tracker;
  /** The lines before the next task's first record, in the input where the last task ended. */
  #linesBefore = 0;
  #header: { file: string; signature: string } | undefined;
  /** The first few remarks on inputs, and how many there are. */
  readonly #remarks: string[] = [];
  #remarkCount = 0;
  /** Several tasks may make the same remark on an input, so those on the latest are remembered. */
  readonly #latestRemarks = new Set<string>();
  readonly #tallies = new Map<string, number>();
  #goodRecords = 0;
  #badRecords = 0;
  readonly #fields = new FieldChecks();

  constructor(step: Step, settings: Settings, tracker: Tracker) {
    this.#step = step;
    this.#settings = settings;
    this.#tracker = tracker;
  }

  #recordAt({ file, line, relative, text }: Place): Omit<Reject, "reason"> {
    return { file, line: line + (relative ? this.#linesBefore : 0), text };
  }

  #rejectOf(placed: PlacedReject): Reject {
    const { file, line, text } = this.#recordAt(placed);
    return { file, line, reason: placed.reason, text };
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
    return place ? atRecord(error, this.#recordAt(place)) : error;
  }

  /**
   * Returns the result of the next task in input order, for `accept`, or throws its failure. It returns nothing if the
   * task guessed its first record or its state wrongly, as at a line break inside quotes. That task must be done
   * again, with `endedAt` as its known start and with `stateFor` its splits.
   */
  review<Result extends Pick<MapResult, "startedAt" | "startState">>(
    { splits: [first], knownStart }: PlannedTask,
    { result, attempt }: Outcome<Result>,
  ): Result | undefined {
    const { startedAt = this.endedAt, startState = this.#end?.state } = result;
    const isMisplaced = knownStart === undefined && startedAt !== this.endedAt;
    if (first.start > 0 && (isMisplaced || startState !== this.#end?.state)) {
      attempt.outcome = "discarded";
      return undefined;
    }
    if ("failure" in result) throw this.errorOf(result);
    return result;
  }

  /**
   * Where the first record of these splits begins, if the last accepted task has read past their start. All the splits
   * within one long record would otherwise search for its end.
   */
  passedStartOf([{ input, start }]: Split[]): number | undefined {
    return start > 0 && input.index === this.#end?.inputIndex && start < this.endedAt ? this.endedAt : undefined;
  }

  /** The scanner's state where these splits begin if all before them has been accepted, and else the best guess at it. */
  stateFor([{ input, start }]: Split[]): string | undefined {
    return start > 0 && input.index === this.#end?.inputIndex ? this.#end.state : undefined;
  }

  async accept(splits: Split[], result: MapResult): Promise<void> {
    const continuesInput = splits[0].start > 0 && splits[0].input.index === splits.at(-1)!.input.index;
    const { stats } = this.#tracker;
    const { counters } = result;
    this.#tracker.addResult(result);
    this.#tracker.addOutputs(result.fragments.keys());
    stats.rejects.push(
      ...result.rejects.slice(0, SAMPLED_REJECTS - stats.rejects.length).map((placed) => this.#rejectOf(placed)),
    );
    if (result.rejectsPath) await this.#listRejects(result.rejectsPath);
    if (stats.counters.badRecords > this.#settings.maxBad) {
      const { reason, ...place } =
        result.rejects.at(this.#settings.maxBad - stats.counters.badRecords) ?? result.rejects[0];
      throw this.errorOf({ failure: { name: "BadRecordError", message: reason }, place });
    }
    this.#linesBefore = result.lines + (continuesInput ? this.#linesBefore : 0);
    this.endedAt = result.endedAt;
    this.#end = { inputIndex: splits.at(-1)!.input.index, state: result.endState };
    this.#badRecords += counters.badRecords;
    this.#goodRecords += counters.mapInputRecords - counters.badRecords;
    if (splits[0].start === 0) this.#latestRemarks.clear();
    for (const header of result.headers) this.#addHeader(header);
    for (const [sentence, count] of result.tallies)
      this.#tallies.set(sentence, (this.#tallies.get(sentence) ?? 0) + count);
    this.#fields.add(result);
    this.#addRuns(result);
    if (result.findings !== undefined) (this.shuffle.findings ??= []).push(result.findings);
  }

  async #listRejects(path: string): Promise<void> {
    const file = this.#settings.rejects!;
    let lines = "";
    const flush = () => explained(OutputError, `can't write ${file}`, () => writeSideFile(file, lines, "a"));
    for await (const line of createInterface({ input: createReadStream(path) })) {
      lines += `${JSON.stringify(this.#rejectOf(JSON.parse(line)))}\n`;
      if (lines.length < REJECTS_BUFFER_LENGTH) continue;
      flush();
      lines = "";
    }
    flush();
    removeScratchFile(path);
  }

  #addHeader({ file, row, notice }: MapResult["headers"][number]): void {
    if (notice && !this.#latestRemarks.has(notice) && !this.#remarks.includes(notice)) {
      this.#latestRemarks.add(notice);
      if (++this.#remarkCount <= MAX_REMARKS) this.#remarks.push(notice);
    }
    if (!row) return;
    this.shuffle.header ??= row.latin1;
    this.#header ??= { file, signature: row.signature };
    if (row.signature !== this.#header.signature) {
      throw new InputError(
        `the headers of ${this.#header.file} and ${file} differ, so their rows can't go in one table`,
      );
    }
  }

  #addRuns({ runs, partitionBytes, cutSamples, dictionary }: MapResult): void {
    const { shuffle } = this;
    for (const text of dictionary) (shuffle.dictionary ??= new Set()).add(text);
    shuffle.runs.push(...runs);
    shuffle.partitionBytes = partitionBytes.map((bytes, partition) => bytes + (shuffle.partitionBytes[partition] ?? 0));
    if (this.#step.cut === "never") return;
    let samples = shuffle.cutSamples.concat(cutSamples);
    // Thinning must spare the samples that already stand for many bytes, or early runs would count for too little in the cuts.
    while (samples.length > MAX_CUT_SAMPLES) {
      const least = (2 * totalBytes(samples)) / MAX_CUT_SAMPLES;
      samples = samples
        .filter(({ bytes }) => Math.random() * least < bytes)
        .map((sample) => ({ ...sample, bytes: Math.max(sample.bytes, least) }));
    }
    shuffle.cutSamples = samples;
  }

  /** Makes the checks that need all the input. */
  finish(): Shuffle {
    if (this.#goodRecords === 0 && this.#badRecords > 0) {
      const [{ reason, ...record }] = this.#tracker.stats.rejects;
      throw atRecord(new BadRecordError(`${reason}\nNo record is left: all ${this.#badRecords} are bad.`), record);
    }
    const { notices } = this.#tracker.stats;
    this.#fields.checkArrays();
    notices.push(...(this.#goodRecords > 0 ? this.#fields.finish(this.#step) : []), ...this.#remarks);
    if (this.#remarkCount > MAX_REMARKS)
      notices.push(`and ${counted(this.#remarkCount - MAX_REMARKS, "more remark")} on the inputs`);
    for (const [sentence, count] of [...this.#tallies].sort()) notices.push(tallied(sentence, count));
    return this.shuffle;
  }
}
