// Joins the fragments that tasks write into a step's output: files in a folder, or one stream.
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { explained, OutputError } from "../../core/errors.ts";
import type { Counters } from "../../core/stats.ts";
import { MIB } from "../../core/units.ts";
import { hasHeader, OUTPUT_FORMATS, type OutputForm } from "../../output/formats.ts";
import { copyScratch, type FileSink, fileSink, gzipSink, type Sink } from "../../output/sink.ts";
import type { Step } from "../task/step.ts";
import { PART, type StepResult } from "../task/task.ts";

/** Flushing a file mostly waits, so several are flushed at once. */
const PARALLEL_ENDS = 8;

/** Where rows go, and in what form. */
export interface Destination extends OutputForm {
  /** A folder's path and its name for messages, or the one stream. */
  place: { path: string; name: string; durable: boolean } | Sink;
}

type Written = Pick<StepResult, "fragments" | "extraFolder">;

interface OpenPart {
  sink: Sink;
  /** The column names must still be written, before the first row. */
  needsHeader: boolean;
  destination: Destination;
}

export function partFileName(name: string, phase: "m" | "r" | undefined, part: number): string {
  return `${name}-${phase ? `${phase}-` : ""}${String(part).padStart(5, "0")}`;
}

/** How tasks must write rows, for their fragments to be joined in these formats. */
export function stylesOf(own: OutputForm, named: OutputForm | undefined) {
  return { style: OUTPUT_FORMATS[own.format].style, namedStyle: named && OUTPUT_FORMATS[named.format].style };
}

export class PartWriter {
  readonly styles: ReturnType<typeof stylesOf>;
  /** The input's header, for the top of the first part. One character is one byte. */
  inputHeader: string | undefined;
  readonly #step: Step;
  readonly #own: Destination;
  readonly #named: Destination | undefined;
  readonly #counters: Counters;
  /** The outputs of the part that is being written, by name. A stream stays open from part to part. */
  readonly #open = new Map<string, OpenPart>();
  readonly #files = new Set<FileSink>();
  readonly #ending: Promise<void>[] = [];
  #phase: "m" | "r" = "m";
  #part = 0;
  #copyBuffer: Buffer | undefined;

  /** Named outputs go to the job's folder, from any step. */
  constructor(step: Step, own: Destination, named: Destination | undefined, counters: Counters) {
    this.#step = step;
    this.#own = own;
    this.#named = named;
    this.#counters = counters;
    this.styles = stylesOf(step.writesText ? { format: "text" } : own, named);
  }

  async #openPart(name: string): Promise<OpenPart> {
    const destination = name === PART ? this.#own : this.#named!;
    const { place, format, compress, width } = destination;
    const { isAligned = false, hasBars } = OUTPUT_FORMATS[format];
    const { plainNames, deflate } = this.#step.partFiles ?? {};
    let sink: Sink;
    let isNew = true;
    if ("path" in place) {
      const suffix = compress ? ".gz" : deflate ? ".deflate" : "";
      const fileName = partFileName(name, plainNames ? undefined : this.#phase, this.#part) + suffix;
      // Several steps of a chain may write one named output.
      isNew = !existsSync(join(place.path, fileName));
      const file = await fileSink(join(place.path, fileName), join(place.name, fileName), place.durable);
      this.#files.add(file);
      sink = { write: file.write, end: () => file.end().finally(() => this.#files.delete(file)) };
    } else sink = place;
    if (compress) sink = gzipSink(sink);
    else if (deflate) sink = (await import("../../output/deflate.ts")).deflateSink(sink);
    if (isAligned)
      sink = (await import("../../output/table.ts")).tableSink(sink, { shape: this.#step.shape, width, hasBars });
    // Aligned rows are a table of their own, even where they continue a file.
    const part = { sink, destination, needsHeader: hasHeader(destination) && (isNew || isAligned) };
    this.#open.set(name, part);
    if (name === PART && this.inputHeader !== undefined && this.#part === 0)
      await sink.write(Buffer.from(`${this.inputHeader}\n`, "latin1"));
    return part;
  }

  /** A job file's columns are known only from its first row. */
  async #writeHeader(part: OpenPart, columns = this.#step.columns ?? ["key", "value"]): Promise<void> {
    if (!part.needsHeader) return;
    part.needsHeader = false;
    const row = OUTPUT_FORMATS[part.destination.format].header!.row(columns);
    await part.sink.write(Buffer.from(`${row}\n`));
  }

  /** Ends the files of the current part. The step's own is written even if it is empty, unless it is lazy. */
  async #endPart(isLast: boolean): Promise<void> {
    const hasOwn = this.#phase === "r" || this.#step.reducers === 0;
    if (hasOwn && !this.#step.partFiles?.lazy && !this.#open.has(PART)) await this.#openPart(PART);
    for (const [name, part] of this.#open) {
      if (!isLast && !("path" in part.destination.place)) continue;
      this.#open.delete(name);
      await this.#writeHeader(part);
      const ended = part.sink.end();
      ended.catch(() => {});
      if (this.#ending.push(ended) > PARALLEL_ENDS) await this.#ending.shift();
    }
  }

  async #moveTo(phase: "m" | "r", part: number): Promise<void> {
    if (phase !== this.#phase) await this.#endPart(false);
    for (this.#phase = phase; this.#part < part; this.#part++) await this.#endPart(false);
  }

  get #hasPartPerTask(): boolean {
    return this.#step.reducers === 0 && this.#step.fixedTasks !== undefined;
  }

  /** `taskNumber` is that of a fixed task. */
  async appendMapped(result: Written, taskNumber = 0, buffer?: SharedArrayBuffer): Promise<void> {
    if (!this.#hasPartPerTask) return this.append("m", 0, result, buffer);
    this.#part = taskNumber;
    await this.append("m", taskNumber, result);
    await this.#endPart(false);
  }

  #copyExtras(folder: string): void {
    const { path, name } = this.#named!.place as { path: string; name: string };
    // File by file, since tasks may share a subfolder, and Node versions differ on whether that counts as existing.
    explained(OutputError, `can't add a task's own files to ${name}`, () => {
      for (const entry of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
        const [from, to] = [join(folder, entry), join(path, entry)];
        if (statSync(from).isFile()) cpSync(from, to, { dereference: true, force: false, errorOnExist: true });
      }
    });
  }

  /** Tasks must come in the order of the output. */
  async append(
    phase: "m" | "r",
    partNumber: number,
    { fragments, extraFolder }: Written,
    buffer?: SharedArrayBuffer,
  ): Promise<void> {
    await this.#moveTo(phase, partNumber);
    if (extraFolder) this.#copyExtras(extraFolder);
    for (const [name, { bufferedBytes, bytes, path, columns }] of fragments) {
      if (bytes === 0) continue;
      const part = this.#open.get(name) ?? (await this.#openPart(name));
      await this.#writeHeader(part, columns);
      if (bufferedBytes > 0) await part.sink.write(new Uint8Array(buffer!, 0, bufferedBytes));
      if (path)
        await copyScratch(path, bytes - bufferedBytes, part.sink, (this.#copyBuffer ??= Buffer.allocUnsafe(MIB)));
      if (!OUTPUT_FORMATS[part.destination.format].isIntermediate) this.#counters.outputBytes += bytes;
    }
  }

  /** Passes on what the open outputs hold back, since no more may come for a while. */
  async flush(): Promise<void> {
    for (const { sink } of this.#open.values()) await sink.flush?.();
  }

  async finish(): Promise<void> {
    if (this.#step.reducers > 0) await this.#moveTo("r", this.#step.reducers - 1);
    if (!this.#hasPartPerTask) await this.#endPart(true);
    await Promise.all(this.#ending);
  }

  /** Closes what a failure left open. */
  async abandon(): Promise<void> {
    await Promise.all([...this.#files].map((file) => file.abandon()));
  }
}
