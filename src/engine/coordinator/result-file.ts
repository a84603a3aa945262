// Writes the result as the one file of `--to`. A format that must see all rows first gets them from a scratch file.
import { join } from "node:path";
import { OUTPUT_FORMATS } from "../../output/formats.ts";
import { OutputFile } from "../../output/output-file.ts";
import type { ResultShape } from "../../output/shape.ts";
import { type FileSink, fileSink } from "../../output/sink.ts";
import { StoredRows } from "../../output/stored-rows.ts";
import type { RunningJob } from "./running-job.ts";
import type { Settings } from "./settings.ts";

async function convert(job: RunningJob, rows: StoredRows, shape: ResultShape | undefined, sink: FileSink) {
  const { settings, pool, tracker, signal } = job;
  if (settings.outputFormat === "parquet") {
    await (await import("./encode-phase.ts")).runEncodePhase(job, rows, shape, sink);
  } else {
    // The plotting library needs the memory that the workers had.
    await pool.close();
    const { svg, omissions } = await (await import("../../output/chart/chart.ts")).drawChart(rows, shape, signal);
    tracker.stats.notices.push(...omissions.map((omission) => `${settings.to}: ${omission}`));
    await sink.write(Buffer.from(svg));
  }
  await sink.end();
}

export class ResultFile {
  /** Takes the rows of the last step, and is ended with it. It is there once the file is open. */
  sink: FileSink | undefined;
  /** What the last step knows of its columns. */
  shape: ResultShape | undefined;
  readonly #settings: Settings;
  readonly #file: OutputFile;
  /** Where the rows wait, for a format that is made of them all. */
  #rowsPath: string | undefined;

  /** Checks the file's place. `isInput` tells whether a path is one of the job's inputs. */
  constructor(settings: Settings, isInput: (path: string) => boolean) {
    this.#settings = settings;
    this.#file = new OutputFile(settings.to!, settings.overwrite ?? false, isInput);
  }

  #openDraft(): Promise<FileSink> {
    return fileSink(this.#file.draft, this.#settings.to!, true);
  }

  async open(scratch: string): Promise<void> {
    if (OUTPUT_FORMATS[this.#settings.outputFormat].isConverted) {
      const path = (this.#rowsPath = join(scratch, "result"));
      this.sink = await fileSink(path, `the scratch file ${path}`, false);
    } else this.sink = await this.#openDraft();
  }

  async commit(job: RunningJob): Promise<void> {
    if (this.#rowsPath) {
      const rows = new StoredRows(this.#rowsPath);
      const draft = await this.#openDraft();
      await convert(job, rows, this.shape, draft).finally(draft.abandon);
      job.signal.throwIfAborted();
    }
    await this.#file.commit();
  }

  /** Removes the draft. Returns the folder that is left, if that fails. */
  dispose(): string | undefined {
    return this.#file.dispose();
  }
}
