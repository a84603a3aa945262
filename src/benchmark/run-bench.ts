// `mapfold bench`: times each variant of a job in turn with the commands that it is compared with.
import { UsageError } from "../core/errors.ts";
import { argumentsWithoutSecrets } from "../core/secrets.ts";
import { describeEnvironment } from "../engine/coordinator/environment.ts";
import { type Bench, planVariants, type Rival, type Variant } from "./bench-plan.ts";
import { type BenchResult, jobRows } from "./bench-result.ts";
import { OutputChecks } from "./output-checks.ts";
import { type Run, withScratch } from "./time-command.ts";
import { measure, type MeasureOptions } from "./timer.ts";

function checkIsJob({ stats }: Run, job: string[]): void {
  if (!stats) throw new UsageError(`"${job.join(" ")}" is no job, so bench can't time it`);
  if (stats.counters.inputBytes === 0)
    throw new UsageError("the job read nothing: name its input files, because bench can't repeat stdin");
}

export function runBench(bench: Bench, { tmpDir, signal, onRun }: MeasureOptions): Promise<BenchResult> {
  const environment = describeEnvironment(new Date(), true);
  const job = argumentsWithoutSecrets(bench.job);
  const variants = planVariants(bench);
  const contenders: (Variant | Rival)[] = [...variants, ...new Set(variants.flatMap(({ rivals }) => rivals))];

  return withScratch(tmpDir, async (folder) => {
    const checks = new OutputChecks(folder, bench.checksOutput, signal);
    const measurements = await measure(contenders, {
      tmpDir: folder,
      signal,
      warmups: bench.warmups,
      sumsMemory: true,
      async onRun(contender, run, details) {
        await onRun?.(contender, run, details);
        const output = { path: details.output, digest: run.digest };
        if ("command" in contender) {
          const compared = variants.filter(({ rivals }) => rivals.includes(contender));
          return checks.addRival(contender, compared, output, run.stderr);
        }
        checkIsJob(run, job);
        return checks.addJob(contender, details.title, output);
      },
    });
    const rows = jobRows(variants, new Map(contenders.map((each, index) => [each, measurements[index]])), checks);
    return { environment, job, inputBytes: rows[0].inputBytes, sameOutput: checks.areRunsEqual, rows };
  });
}
