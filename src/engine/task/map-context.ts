import { BadRecordError, InputError } from "../../core/errors.ts";
import { appendToScratch } from "../../core/files.ts";
import { KIB } from "../../core/units.ts";
import type { Wanted } from "../../formats/scanner.ts";
import type { ReaderOptions } from "../../input/reader-options.ts";
import { RecordReader } from "../../input/reader.ts";
import { freeBytes } from "../../kernels/memory.ts";
import { RunWriter } from "../../shuffle/run-writer.ts";
import { type PartitionRule, Table, type TableOptions } from "../../shuffle/table.ts";
import { partitionsOf } from "./step.ts";
import { OUTPUT_BYTES, TaskContext } from "./task-context.ts";
import { type MapResult, type MapTask, type Place, type PlacedReject, SAMPLED_REJECTS } from "./task.ts";

const SAMPLED_TEXT_LENGTH = 1000;
const REJECTS_BUFFER_LENGTH = 256 * KIB;

/** What a program has while it runs a map task. */
export class MapContext extends TaskContext<MapTask> {
  readonly partitions = partitionsOf(this.task.step);
  readonly runWriter = new RunWriter(this.partitions, this.newPath);
  readonly headers: MapResult["headers"] = [];
  readonly soughtValues: MapResult["soughtValues"] = [];
  readonly dictionary: MapResult["dictionary"] = new Set();
  readonly rejects: PlacedReject[] = [];
  /** The bad record that was one too many. */
  fatalPlace: Place | undefined;
  /** It must be set before a mapper is made. */
  log: ReaderOptions["log"];
  #rejectsPath: string | undefined;
  #rejectLines = "";

  read(
    wanted: Wanted,
    text: ReaderOptions["text"],
    otherwise?: Partial<ReaderOptions>,
    Reader = RecordReader,
  ): RecordReader {
    const { step, maxRecordBytes, maxBad } = this.task;
    const reader: RecordReader = new Reader({
      formats: step.formats,
      wanted,
      text,
      maxRecordBytes,
      counters: this.counters,
      heartbeat: this.heartbeat,
      tolerant: maxBad > 0,
      log: this.log,
      // A cached result may later stand before a task on a compressed copy, whose lines count on from it.
      countsLines: this.log !== undefined,
      onBad: (bad) => this.#reject({ file: reader.rows.file, ...bad }),
      onUnfinished: (line) => this.#list({ file: reader.rows.file, ...line }),
      onHeader: ({ row, notice }, { name }) =>
        this.headers.push({ file: name, row: step.keepsHeader ? row : undefined, notice }),
      ...otherwise,
    });
    return reader;
  }

  /**
   * A table that spills to this task's runs, unless it has a `drain` of its own. It takes its `share` of the memory
   * that is left, so it is the last thing that a mapper makes.
   */
  table(rule: PartitionRule, share = 1, drain?: TableOptions["drain"]): Table {
    return new Table({
      bytes: Math.floor((freeBytes() - OUTPUT_BYTES) * share),
      partitions: this.partitions,
      rule,
      drain: drain ?? ((bytes, pairsOf) => this.runWriter.write(bytes, pairsOf)),
    });
  }

  #reject({ isFatal, ...reject }: PlacedReject & { isFatal?: boolean }): void {
    const sample = { ...reject, text: reject.text.slice(0, SAMPLED_TEXT_LENGTH) };
    if (isFatal || ++this.counters.badRecords > this.task.maxBad) {
      this.fatalPlace = sample;
      throw new (isFatal ? InputError : BadRecordError)(reject.reason);
    }
    if (this.rejects.length < SAMPLED_REJECTS) this.rejects.push(sample);
    this.#list(reject);
  }

  /** Adds a record to what `--rejects` writes. */
  #list(reject: PlacedReject): void {
    if (this.task.listsRejects) this.#rejectLines += `${JSON.stringify(reject)}\n`;
    if (this.#rejectLines.length > REJECTS_BUFFER_LENGTH) this.flushRejects();
  }

  /** Returns the file that lists the rejects, if there are any. */
  flushRejects(): string | undefined {
    if (this.#rejectLines) appendToScratch((this.#rejectsPath ??= this.newPath()), Buffer.from(this.#rejectLines));
    this.#rejectLines = "";
    return this.#rejectsPath;
  }
}
