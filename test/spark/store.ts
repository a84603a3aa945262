import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { folderWith } from "../helpers.ts";
import { conf } from "./cluster.ts";

const COMPILER = "org.codehaus.commons.compiler.samples.CompilerDemo";

/** Builds Store.java with Spark's own compiler. Gives the options that mount it, and the files that renames have made. */
export function objectStore(refuses = "") {
  const { SPARK_HOME, JAVA_HOME } = process.env;
  const classes = folderWith({ log: "" });
  const jars = readdirSync(join(SPARK_HOME!, "jars"))
    .map((name) => join(SPARK_HOME!, "jars", name))
    .join(delimiter);
  const java = JAVA_HOME ? join(JAVA_HOME, "bin", "java") : "java";
  const source = join(import.meta.dirname, "Store.java");
  execFileSync(java, ["-cp", jars, COMPILER, "-classpath", jars, "-d", classes, source]);
  return {
    options: conf({
      "spark.driver.extraClassPath": classes,
      "spark.executor.extraClassPath": classes,
      "spark.hadoop.fs.store.impl": "Store",
      "spark.hadoop.store.log": join(classes, "log"),
      "spark.hadoop.store.refuses": refuses,
    }),
    renamedTo: () => readFileSync(join(classes, "log"), "utf8").split("\n").filter(Boolean).sort(),
  };
}
