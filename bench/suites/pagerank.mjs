// Ten rounds of PageRank against the same algorithm on Spark, in both of the ways that a Spark user would write it.
import { execFileSync } from "node:child_process";
import { inProject, lacksSpark, mapfoldToFolder, ON_SPARK, SPARK_MASTER, sparkPath } from "../programs.mjs";

/** Floating-point sums depend on their order, so ranks must agree only in so many significant digits. */
const DIGITS = 6;
const LEEWAY = {
  anyOrder: true,
  respell: (lines) => lines.replace(/(?<=\t).+/g, (rank) => Number(rank).toPrecision(DIGITS)),
};

const CLASSES = inProject("build/bench/page-rank");
const JAR = `${CLASSES}.jar`;
/** The heap is generous, so that Spark has room to cache the graph. */
const SUBMIT = [sparkPath("bin/spark-submit"), "--master", SPARK_MASTER, "--driver-memory", "6g"];

const spark = (program, more) => ({
  ...ON_SPARK,
  ...LEEWAY,
  argv: (input, { output }) => [...SUBMIT, ...program, input, output],
  ...more,
});

function buildJar() {
  const source = inProject("bench/peers/SparkPageRank.java");
  execFileSync("javac", ["-proc:none", "-cp", sparkPath("jars/*"), "-d", CLASSES, source]);
  execFileSync("jar", ["--create", "--file", JAR, "-C", CLASSES, "."]);
}

export const rows = [
  {
    name: "pagerank",
    input: "edges",
    subject: { ...mapfoldToFolder("run", inProject("examples/page-rank.ts")), ...LEEWAY },
    rivals: [
      spark(["--class", "SparkPageRank", JAR], {
        name: "Spark RDDs",
        lacks: lacksSpark(["javac", "jar"]),
        prepare: buildJar,
      }),
      spark([inProject("bench/peers/spark_page_rank.py")], { name: "Spark DataFrames" }),
    ],
    target: 2,
  },
];
