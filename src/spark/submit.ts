// Checks the options of a job on Spark, and turns them into the command line for spark-submit.
import { join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { builtFile, isUrl } from "../core/paths.ts";
import { findOnPath, type Launch } from "../core/platform/processes.ts";
import { IS_LINUX } from "../core/platform/system.ts";
import { type EngineOptions, type Settings } from "../engine/coordinator/settings.ts";
import { STDIN_NAMES } from "../input/list.ts";

export const NO_SPARK_ADVICE =
  "Install Spark 4 or 3.5, and set SPARK_HOME to its folder or put spark-submit on the PATH.";

export interface Submission {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  conf: Record<string, string>;
  /** The executors are on this machine. */
  isLocal: boolean;
}

function refuse(options: EngineOptions, settings: Settings, conf: Record<string, string>): void {
  const { spark, input, stats, report, rejects, tmpDir } = settings;
  const remoteFile = [stats, report, rejects, tmpDir].find((path) => path && isUrl(path));
  const deepPattern = input.find((name) => name.includes("**"));
  const refusals: [unknown, string][] = [
    [
      !/^(local$|local(-cluster)?\[|yarn$|spark:\/\/|k8s:\/\/)/.test(spark!),
      `--spark needs a master such as yarn, spark://HOST:7077, k8s://URL or 'local[2]', not "${spark}"`,
    ],
    [
      input.some((name) => STDIN_NAMES.includes(name)),
      "with --spark the executors read the input, so it can't be stdin\nName files or folders that they can reach.",
    ],
    [deepPattern, `Hadoop's patterns have no **, as in ${deepPattern}\nName the folder, or use one * for each level.`],
    [
      options.workers !== undefined,
      "--workers does not apply with --spark\nThe master and --spark-conf set the cores, as in --spark 'local[4]'.",
    ],
    [remoteFile, `--stats, --report, --rejects and --tmp-dir are on this machine, and ${remoteFile} is not`],
    [
      (conf["spark.submit.deployMode"] ?? "client") !== "client",
      "--spark runs Spark's driver beside this command, so the deploy mode can only be client",
    ],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
}

/** On Windows it is spark-submit.cmd. */
function findSubmit(): Launch {
  const home = process.env.SPARK_HOME;
  const found = findOnPath(home ? join(home, "bin", "spark-submit") : "spark-submit");
  if (found) return found;
  const problem = home
    ? `SPARK_HOME is ${home}, which has no bin/spark-submit`
    : "can't run spark-submit: it is not on the PATH";
  throw new UsageError(`${problem}\n${NO_SPARK_ADVICE}`);
}

export function planSubmission(jobName: string, options: EngineOptions, settings: Settings): Submission {
  const given = options.sparkConf ?? {};
  refuse(options, settings, given);
  const isLocal = settings.spark!.startsWith("local");
  const onThisMachine = {
    "spark.mapfold.node": process.execPath,
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
  };
  const conf = {
    "spark.app.name": `mapfold ${jobName}`,
    "spark.task.maxFailures": String(settings.attempts),
    // The driver passes each result on at once, so their sum does not matter.
    "spark.driver.maxResultSize": "0",
    "spark.ui.showConsoleProgress": "false",
    ...(isLocal && onThisMachine),
    ...given,
  };
  // A master of threads takes the number of attempts from its own name only.
  const master = settings.spark!.replace(/^local(?:\[(\d+|\*)\])?$/, (_, threads = 1) => {
    return `local[${threads},${conf["spark.task.maxFailures"]}]`;
  });
  const confArgs = Object.entries(conf).flatMap(([name, value]) => ["--conf", `${name}=${value}`]);
  const args = ["--master", master, "--deploy-mode", "client", ...confArgs, builtFile("spark/driver.py")];
  // In any other locale, Java can't name a local file that has more than ASCII in its name.
  const env = IS_LINUX ? { ...process.env, LC_ALL: "C.UTF-8" } : process.env;
  const launch = findSubmit();
  return { command: launch.program, args: [...launch.args, ...args], env, conf, isLocal };
}
