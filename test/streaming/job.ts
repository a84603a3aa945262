import { join } from "node:path";
import { type Files, filesIn, folderWith, mapfold } from "../helpers.ts";

export const KEY_FIELD_PARTITIONER = ["-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"];

export function settings(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => ["-D", `${name}=${value}`]);
}

export function comparator(options: string): string[] {
  return settings({
    "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": options,
  });
}

/** A command that runs a line of shell, which must have no single quote. */
export function shell(script: string): string {
  return `sh -c '${script}'`;
}

export function asLines(lines: readonly (string | number)[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** Runs a job from `in` to `out` in a new folder. Text alone is the file `in/a`. */
export function streaming(input: string | Files, args: string[], status = 0, env?: Record<string, string>) {
  const cwd = folderWith(typeof input === "string" ? { "in/a": input } : input);
  const inputs = args.includes("-input") ? [] : ["-input", "in"];
  const { stderr } = mapfold(["streaming", ...inputs, "-output", "out", ...args], { cwd, status, env });
  const files = status === 0 ? filesIn(join(cwd, "out")) : {};
  const parts = Object.keys(files)
    .filter((name) => name.startsWith("part-"))
    .sort()
    .map((name) => files[name]);
  return { cwd, stderr, files, parts, text: parts.join("") };
}
