// Finds the one thing that a user needs to know in what Spark says.
import { type MapfoldError, TaskError, UsageError } from "../core/errors.ts";
import { counted } from "../core/wording.ts";

const LOG_ADVICE = "For Spark's own log, add --log-level debug.";
const MAX_CAUSE_LENGTH = 500;

const START_FAILURES: [RegExp, string][] = [
  [
    /JAVA_HOME is not set|\bjava: (No such file|(command )?not found)|UnsupportedClassVersionError/,
    "Spark found no Java that it can run on\nInstall Java 17 or later, and set JAVA_HOME or put java on the PATH.",
  ],
  [
    /Cannot run program "[^"]*python|python[\d.]*: (No such file|(command )?not found)/,
    "Spark found no Python for its driver\nInstall Python 3, or name it with PYSPARK_PYTHON.",
  ],
];

/** Why spark-submit ended by itself, from the end of its output. */
export function exitError(log: string[], status: string): MapfoldError {
  const known = START_FAILURES.find(([pattern]) => log.some((line) => pattern.test(line)));
  if (known) return new UsageError(known[1]);
  const cause = log.findLast((line) => /^\S.*(Exception|Error)\b.*: \S/.test(line)) ?? log.at(-1) ?? "no message";
  const words = cause.replace(/^.*?([\w$]+\.)+\w*(Exception|Error): /, "").slice(0, MAX_CAUSE_LENGTH);
  return new TaskError(`Spark ended (${status}): ${words}\n${LOG_ADVICE}`);
}

/** Why Spark gave up on a stage. */
export function stageError(message: string): MapfoldError {
  const attempts = /failed (\d+) times/.exec(message)?.[1];
  const what = attempts ? `a Spark task failed in ${counted(Number(attempts), "attempt")}` : "Spark gave up the job";
  const ours = /<mapfold>(.*?)<\/mapfold>/s.exec(message)?.[1];
  const cause = message.split("\n")[0].replace(/^.*most recent failure: /, "");
  return new TaskError(`${what}: ${ours ?? `${cause.slice(0, MAX_CAUSE_LENGTH)}\n${LOG_ADVICE}`}`);
}
