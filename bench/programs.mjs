// The programs that a row can time. Each is { name, argv(input, paths) }, and may have:
//   lacks()             what has to be installed first, if anything
//   prepare()           untimed work before the first run
//   env                 further environment variables
//   once                it is slow, so it runs once
//   respell, anyOrder   how its output may differ from mapfold's (see src/benchmark/digest.ts)
//   digest(path)        sums up its output, in place of a hash of the bytes
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";

export const inProject = (path) => join(import.meta.dirname, "..", path);
export const MAPFOLD = [process.execPath, inProject("dist/cli.cjs")];

const peerScript = (name) => [process.execPath, inProject(`bench/peers/${name}`)];
const succeeds = (program, args) => spawnSync(program, args, { cwd: import.meta.dirname }).status === 0;

export const lacksTools = (tools) => () => tools.find((tool) => !succeeds("sh", ["-c", `command -v ${tool}`]));

const lacksPackage = (name) => () =>
  succeeds(process.execPath, ["-e", `require("${name}")`]) ? undefined : `${name} (npm run bench:install)`;

export const sparkPath = (path) => join(process.env.SPARK_HOME ?? "", path);

export const lacksSpark = (tools) => () =>
  process.env.SPARK_HOME && existsSync(sparkPath("jars")) ? lacksTools(tools)() : "Spark (set SPARK_HOME)";

const hasGnuTime = ["time", "gtime"].some((name) => succeeds(name, ["--version"]));

/** Writes to stdout, which the timer sends to a file. Without GNU time, its statistics tell its memory. */
export function mapfold(...args) {
  return {
    name: "mapfold",
    argv: (input, { stats }) => [...MAPFOLD, ...args, ...(hasGnuTime ? [] : ["--stats", stats]), input],
  };
}

export function mapfoldToFolder(...args) {
  return { name: "mapfold", argv: (input, { output }) => [...MAPFOLD, ...args, "-o", output, input] };
}

export function mapfoldStreaming(...args) {
  return {
    name: "mapfold",
    argv: (input, { output }) => [...MAPFOLD, "streaming", "-input", input, "-output", output, ...args],
  };
}

/** Calls one of the library's functions. `args` end with its options, to which the input and a folder are added. */
export function mapfoldLibrary(name, ...args) {
  return {
    name,
    argv: (input, { output }) => [...peerScript("library.mjs"), name, JSON.stringify(args), input, output],
  };
}

/** The same program, reading its input from a pipe. `stdinName` is its word for that. */
export function piped(program, stdinName) {
  const argv = (input, paths) => ["sh", "-c", 'cat "$0" | "$@"', input, ...program.argv(stdinName, paths)];
  return { ...program, argv };
}

/** DuckDB and Polars print a whole floating-point number as `10.0`. */
export const dropPointZero = (lines) => lines.replace(/\.0$/gm, "");

/** A string in SQL. */
export const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** `$INPUT` in the query stands for the input's path, or for all files of a folder. */
export function duckdb(query, more) {
  return {
    name: "DuckDB",
    lacks: lacksPackage("@duckdb/node-api"),
    argv(input, { output }) {
      const files = statSync(input, { throwIfNoEntry: false })?.isDirectory() ? join(input, "*") : input;
      return [...peerScript("duckdb.mjs"), query.split("$INPUT").join(literal(files)), output];
    },
    ...more,
  };
}

/** DuckDB works in floating point where mapfold is exact, and writes 10 as `10.0`. */
export const ROUNDED = {
  respell: (lines) =>
    lines.replace(/(?<=^|\t)-?\d+\.\d+(?=\t|$)/gm, (number) => `${Number(Number(number).toPrecision(9))}`),
};

/** A row that holds a command against a query. */
export const asking = (name, input, args, query, more) => ({
  name,
  input,
  subject: { ...mapfold(...args), respell: more?.respell },
  rivals: [duckdb(query, more)],
  target: 1,
});

export function polars(queryName, more) {
  return {
    name: "Polars",
    lacks: lacksPackage("nodejs-polars"),
    argv: (input, { output }) => [...peerScript("polars.mjs"), queryName, input, output],
    ...more,
  };
}

/** `$1` in the script is the input's path. */
export function shell(name, tools, script, more) {
  return {
    name,
    lacks: lacksTools(["bash", ...tools]),
    env: { LC_ALL: "C" },
    argv: (input) => ["bash", "-o", "pipefail", "-c", script, "bash", input],
    ...more,
  };
}

export function readline(jobName) {
  return {
    name: "readline",
    once: true,
    argv: (input, { output }) => [...peerScript("readline.mjs"), jobName, input, output],
  };
}

/** Hadoop's jars come with Spark. */
export function hadoop(jobName) {
  const jars = sparkPath("jars/*");
  const classes = inProject("build/bench/hadoop");
  const source = inProject("bench/peers/HadoopJobs.java");
  const java = ["java", "-Xmx2g", "-Dfile.encoding=UTF-8", "-cp", classes + delimiter + jars];
  return {
    name: "Hadoop",
    once: true,
    lacks: lacksSpark(["java", "javac"]),
    prepare: () => execFileSync("javac", ["-encoding", "UTF-8", "-proc:none", "-cp", jars, "-d", classes, source]),
    argv: (input, { output }) => [...java, "HadoopJobs", jobName, input, output],
  };
}

export const SPARK_MASTER = `local[${availableParallelism()}]`;

export const ON_SPARK = { once: true, lacks: lacksSpark(["java", "python3"]), env: { SPARK_LOCAL_IP: "127.0.0.1" } };

export function sparkWordCount() {
  const submit = [sparkPath("bin/spark-submit"), "--master", SPARK_MASTER, "--driver-memory", "2g"];
  return {
    name: "Spark",
    ...ON_SPARK,
    argv: (input, { output }) => [...submit, inProject("bench/peers/spark_word_count.py"), input, output],
  };
}
