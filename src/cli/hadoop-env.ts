import { UsageError } from "../core/errors.ts";
import type { Command } from "./command.ts";

const HELP = `Examples:
  eval "$(mapfold hadoop-env ./hdfs)"

Usage: mapfold hadoop-env DIR

Prints shell commands that put hadoop, hdfs and mapred on the PATH, with the folder DIR as their file system.`;

export const hadoopEnvCommand: Command = {
  name: "hadoop-env",
  describe: "Set up a shell for scripts that call hadoop and hdfs",
  help: HELP,
  options: {},
  async run(_options, words, afterDashes) {
    const [folder, extra] = [...words, ...afterDashes];
    if (!folder || extra !== undefined) throw new UsageError("hadoop-env needs one folder, to stand in for HDFS");
    process.stdout.write((await import("../hadoop/environment.ts")).hadoopEnvironment(folder));
  },
};
