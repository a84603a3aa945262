// What --spark says without Java: refusals, and a spark-submit that fails.
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { wordcount } from "../../dist/index.js";
import { IS_WINDOWS } from "../../src/core/platform/system.ts";
import { folderWith, mapfold } from "../helpers.ts";

const SPARK = ["--spark", "local[2]"];

const NOTE_ARGUMENTS = String.raw`require("fs").writeFileSync(process.env.SPARK_HOME + "/args", process.argv.slice(2).join("\n"));`;

/** A Spark whose spark-submit notes its arguments, runs `script` and fails. */
function fakeSpark(script = "") {
  const home = folderWith({
    "bin/spark-submit": `#!${IS_WINDOWS ? "node" : process.execPath}\n${NOTE_ARGUMENTS}\n${script}\nprocess.exitCode = 1;`,
  });
  chmodSync(join(home, "bin/spark-submit"), 0o755);
  return { SPARK_HOME: home };
}

test.each([
  [["hdfs://name/in"], /hdfs:\/\/name\/in is not on this machine\n.*--spark MASTER/],
  [["-o", "s3a://bucket/out", "in.txt"], /s3a:\/\/bucket\/out is not on this machine\n.*--spark MASTER/],
  [["--spark-conf", "a=b", "in.txt"], /--spark-conf needs --spark/],
  [["--spark", "in.txt", "in.txt"], /--spark needs a master such as yarn/],
  [[...SPARK], /can't be stdin/],
  [[...SPARK, "logs/**/*.gz"], /have no \*\*/],
  [[...SPARK, "-j", "4", "in.txt"], /--workers does not apply/],
  [[...SPARK, "--rejects", "hdfs://name/bad", "in.txt"], /hdfs:\/\/name\/bad is not/],
  [[...SPARK, "--spark-conf", "nothing", "in.txt"], /--spark-conf needs name=value, not "nothing"/],
  [[...SPARK, "--spark-conf", "spark.submit.deployMode=cluster", "in.txt"], /can only be client/],
])("%j is refused before Spark starts", (args, message) => {
  const [cwd, env] = [folderWith({ "in.txt": "a\n" }), fakeSpark()];
  expect(mapfold(["wordcount", ...args], { cwd, env, status: 2 }).stderr).toMatch(message);
  expect([readdirSync(cwd), readdirSync(env.SPARK_HOME)]).toEqual([["in.txt"], ["bin"]]);
});

test("the library refuses in the same way", async () => {
  const options = { input: "-", output: join(folderWith(), "out"), spark: "local" };
  await expect(wordcount(options)).rejects.toThrow("stdin");
});

test("without Spark, the message says how to get it", () => {
  const run = (env: Record<string, string>) => mapfold(["wordcount", ...SPARK, "in.txt"], { env, status: 2 }).stderr;
  expect(run({ SPARK_HOME: "", PATH: folderWith() })).toMatch(/can't run spark-submit.*\nInstall Spark 4.*SPARK_HOME/);
  expect(run({ SPARK_HOME: folderWith() })).toMatch(/has no bin\/spark-submit\nInstall Spark 4/);
});

test.each([
  ["JAVA_HOME is not set", 2, /^mapfold: Spark found no Java.*\nInstall Java 17.*\n$/],
  ['java.io.IOException: Cannot run program "python3": error=2', 2, /^mapfold: Spark found no Python.*\n.*\n$/],
  [
    "INFO starting\njava.lang.IllegalArgumentException: too little memory\n\tat a.B.c(B.java:1)\nINFO stopped",
    1,
    /^mapfold: Spark ended \(status 1\): too little memory\n.*--log-level debug\.\n$/,
  ],
])("of the log %j only the cause is shown", (log, status, message) => {
  const tmpDir = folderWith();
  const env = { ...fakeSpark("console.error(process.env.LOG);"), LOG: log };
  expect(mapfold(["wordcount", ...SPARK, "--tmp-dir", tmpDir, "in.txt"], { env, status }).stderr).toMatch(message);
  expect(readdirSync(tmpDir)).toEqual([]);
});

test("--spark-conf reaches spark-submit as it is, and beats the defaults", () => {
  const env = fakeSpark();
  const given = ["--spark-conf", "spark.app.name=a b=$c", "--spark-conf", "spark.executor.cores=4"];
  mapfold(["sort", ...SPARK, "--attempts", "5", ...given, "in.txt"], { env, status: 1 });
  const args = readFileSync(join(env.SPARK_HOME, "args"), "utf8").split("\n");
  expect(args.slice(0, 2)).toEqual(["--master", "local[2,5]"]);
  expect(args.filter((arg) => /^spark\.(app|executor|task)\./.test(arg))).toEqual([
    "spark.app.name=a b=$c",
    "spark.task.maxFailures=5",
    "spark.executor.cores=4",
  ]);
});
