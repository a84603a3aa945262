// Stands in for `hadoop`, `hdfs` and `mapred` alike.
import { basename } from "node:path";
import { interruptible } from "../core/interruptible.ts";
import { SubmitError } from "../programs/streaming/submit-error.ts";
import { openStdout } from "./stdout.ts";

/** Programs choose their flags by the first line. scripts/copy-files.mjs has the number in the name of a jar. */
const VERSION = "Hadoop 3.4.2\nThis is mapfold, which stands in for that version.\n";
const STREAMING_JAR = /streaming.*\.jar$/;
const STREAMING_CLASS = /^org\.apache\.hadoop\.streaming\.(HadoopStreaming|StreamJob)$/;

const HELP = `Examples:
  eval "$(mapfold hadoop-env ./hdfs)"
  hdfs dfs -put books /books
  hadoop jar hadoop-streaming.jar -input /books -output /counts -mapper ./mapper.py -reducer ./reducer.py

Usage: mapfold hadoop COMMAND [arguments]

  fs, dfs      Work on files. For a list: mapfold hadoop fs -help
  jar JAR      Run a job, if JAR is Hadoop's streaming jar
  streaming    The same, as in: mapred streaming
  version      Print the Hadoop version that this stands in for
`;

const refusal = (message: string) => new SubmitError(1, message);

/** `runJob` takes the arguments of Hadoop Streaming. */
export async function runHadoop([name, ...rest]: string[], runJob: (args: string[]) => Promise<void>): Promise<void> {
  switch (name) {
    case "fs":
    case "dfs": {
      const { runFsShell } = await import("../hadoop/fs-shell.ts");
      const stdout = openStdout(() => {});
      process.exitCode = await interruptible((signal) => runFsShell(rest, stdout, signal));
      return;
    }
    case "jar": {
      const [jar, ...args] = rest;
      if (jar === undefined) throw refusal("hadoop jar needs the name of a streaming jar");
      if (!STREAMING_JAR.test(basename(jar)))
        throw refusal(`the jar ${jar} is not supported\nOnly hadoop-streaming.jar is, since no Java runs here.`);
      return runJob(STREAMING_CLASS.test(args[0]) ? args.slice(1) : args);
    }
    case "streaming":
      return runJob(rest);
    case "version":
      return void process.stdout.write(VERSION);
    case "--help":
    case "-help":
    case "-h":
      return void process.stdout.write(HELP);
    default: {
      const problem = name === undefined ? "name a Hadoop command" : `the Hadoop command "${name}" is not supported`;
      throw refusal(`${problem}\nCommands: fs, dfs, jar, streaming, version.`);
    }
  }
}
