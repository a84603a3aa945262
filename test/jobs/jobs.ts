import { cli, type Files } from "../helpers.ts";

/** The source of a job file whose default export is this expression. */
export function jobFile(expression: string): string {
  return `import { aggregator, chain, count, distinct, first, iterate, max, mean, min, percentile, sum } from "mapfold";
export default ${expression};`;
}

/** Runs that job with these arguments, in a new folder with these files. */
export function run(expression: string, args: string, files: Files = {}, invocation?: Parameters<typeof cli>[2]) {
  return cli(`run job.mjs ${args}`, { "job.mjs": jobFile(expression), ...files }, invocation);
}

export function numbered(count: number, line: (index: number) => string = String): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}
