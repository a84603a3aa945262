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

/** Resolves the `hdfs:` names of a job on this machine, other than its inputs, which are resolved as they are listed. */
async function withLocalPaths(job: PlannedJob, options: EngineOptions): Promise<[PlannedJob, EngineOptions]> {
  const [{ protectedFiles = [] }, { output = "" }] = [job, options];
  if (options.spark !== undefined || ![output, ...protectedFiles].some(leadsToHdfsFolder)) return [job, options];
  const { outputInHdfs, pathInHdfs } = await import("../input/hdfs.ts");
  return [
    { ...job, protectedFiles: protectedFiles.map((name) => (leadsToHdfsFolder(name) ? pathInHdfs(name) : name)) },
    leadsToHdfsFolder(output) ? { ...options, output: outputInHdfs(output) } : options,
  ];
}

/** Runs a job for the command or the library, and writes the files about it that the options ask for. */
export async function runPlanned(job: PlannedJob, options: EngineOptions): Promise<Stats> {
  const backend = options.spark === undefined ? LocalBackend : (await import("../spark/backend.ts")).SparkBackend;
  const stats = await execute(...(await withLocalPaths(job, options)), backend).catch((error) =>
    Promise.reject(shortageOf(error) ?? error),
  );
  job.amendStats?.(stats);
  if (options.stats !== undefined) {
    const { describeEnvironment } = await import("../engine/coordinator/environment.ts");
    stats.environment = describeEnvironment(new Date(Date.now() - stats.elapsedMs), options.ownsProcess === true);
    writeAfterJob(options.stats, `${JSON.stringify(stats, undefined, 2)}\n`);
  }
  if (options.report !== undefined)
    writeAfterJob(options.report, await (await import("../report/page.ts")).renderReport(stats));
  return stats;
}
