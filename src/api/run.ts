import { explained, OutputError, shortageOf } from "../core/errors.ts";
import { leadsToHdfsFolder } from "../core/paths.ts";
import type { Stats } from "../core/stats.ts";
import { execute } from "../engine/coordinator/execute.ts";
import { LocalBackend } from "../engine/coordinator/local-backend.ts";
import type { EngineOptions } from "../engine/coordinator/settings.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import { writeSideFile } from "../output/side-file.ts";

function writeAfterJob(path: string, content: string): void {
  explained(OutputError, `the job is done, but ${path} can't be written`, () => writeSideFile(path, content));
}

/** Runs a job for the command or the library, and writes the files about it that the options ask for. */
export async function runPlanned(job: PlannedJob, options: EngineOptions): Promise<Stats> {
  const backend = options.spark === undefined ? LocalBackend : (await import("../spark/backend.ts")).SparkBackend;
  let { output } = options;
  if (options.spark === undefined && leadsToHdfsFolder(output ?? ""))
    output = (await import("../input/hdfs.ts")).outputInHdfs(output!);
  const stats = await execute(job, { ...options, output }, backend).catch((error) =>
    Promise.reject(shortageOf(error) ?? error),
  );
  job.amendStats?.(stats);
  if (options.stats !== undefined) writeAfterJob(options.stats, `${JSON.stringify(stats, undefined, 2)}\n`);
  if (options.report !== undefined)
    writeAfterJob(options.report, await (await import("../report/page.ts")).renderReport(stats));
  return stats;
}
