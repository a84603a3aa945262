import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Stats } from "../../dist/types/src/core/stats.js";
import { CLI, folderWith, mapfold } from "../helpers.ts";

/** Short runs end sooner without the JVM's optimising compiler. */
const ENV = { SPARK_LOCAL_IP: "127.0.0.1", JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };

/** Two executors, each a JVM of its own. */
export const CLUSTER = ["--spark", "local-cluster[2,1,1024]"];
/** One JVM, which starts sooner. */
export const THREADS = ["--spark", "local[2]"];

export function conf(properties: Record<string, string>): string[] {
  return Object.entries(properties).flatMap(([name, value]) => ["--spark-conf", `${name}=${value}`]);
}

export function start(args: string[], cwd: string) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...ENV } });
  onTestFinished(() => void child.kill());
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  return { child, ended: once(child, "close").then(([status, signal]) => ({ ...seen, status, signal })) };
}

export async function onSpark(args: string[], cwd: string, status = 0) {
  const result = await start(args, cwd).ended;
  expect(result.status, `mapfold ${args.join(" ")}\n${result.stderr}`).toBe(status);
  return result;
}

/** All files of a folder, hidden ones too. One character is one byte. */
export function bytesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

export function statsAt(folder: string, name: string): Stats {
  return JSON.parse(readFileSync(join(folder, name), "utf8"));
}

/** What does not depend on how the work was divided. */
export function countsOf({ counters, userCounters, notices, rejects }: Stats) {
  return { counters: { ...counters, spills: 0, spilledBytes: 0 }, userCounters, notices, rejects };
}

/** Runs a job here and on Spark, and holds the two against each other. Returns the statistics of the second. */
export async function expectSameParts(cwd: string, job: string[], spark: string[]): Promise<Stats> {
  const results = folderWith();
  const into = (name: string) => ["-o", join(results, name), "--stats", join(results, `${name}.json`)];
  mapfold([...job, ...into("local")], { cwd });
  await onSpark([...job, ...into("spark"), ...spark], cwd);
  expect(readdirSync(results).sort()).toEqual(["local", "local.json", "spark", "spark.json"]);
  expect(bytesIn(join(results, "spark"))).toEqual(bytesIn(join(results, "local")));
  const stats = statsAt(results, "spark.json");
  expect(countsOf(stats)).toEqual(countsOf(statsAt(results, "local.json")));
  expect(stats.counters.outputRecords).toBeGreaterThan(0);
  return stats;
}

export function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}
