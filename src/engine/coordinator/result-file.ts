// Writes the result as the one file of `--to`. A format that must see all rows first gets them from a scratch file.
import { join } from "node:path";
import { OUTPUT_FORMATS } from "../../output/formats.ts";
import type { OutputFile } from "../../output/output-file.ts";
import type { ResultShape } from "../../output/shape.ts";
import { type FileSink, fileSink } from "../../output/sink.ts";
import { StoredRows } from "../../output/stored-rows.ts";
import type { RunningJob } from "./running-job.ts";

export interface ResultFile {
  /** Takes the rows of the last step, and is ended with it. */
  sink: FileSink;
  commit(shape: ResultShape | undefined): Promise<void>;
}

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

export async function openResultFile(job: RunningJob, file: OutputFile): Promise<ResultFile> {
  const { to, outputFormat } = job.settings;
  const openDraft = () => fileSink(file.draft, to!, true);
  if (!OUTPUT_FORMATS[outputFormat].isConverted) return { sink: await openDraft(), commit: () => file.commit() };
  const rowsPath = join(job.scratch, "result");
  return {
    sink: await fileSink(rowsPath, `the scratch file ${rowsPath}`, false),
    async commit(shape) {
      const rows = new StoredRows(rowsPath);
      const draft = await openDraft();
      await convert(job, rows, shape, draft).finally(draft.abandon);
      job.signal.throwIfAborted();
      await file.commit();
    },
  };
}
