// The rows of the speed suite that choose records, or make fields.
import { duckdb, mapfold, shell } from "../programs.mjs";
import * as sql from "../queries.mjs";

const KIB = 1024;

/** Counts the paths first, so that the expression runs once for each distinct one. */
const COUNT_BY_ROUTE = `
  SELECT regexp_replace(path, '/[^/]+$', '/:id'), sum(n)
  FROM (SELECT path, count(*) n FROM ${sql.LOG} GROUP BY 1) GROUP BY 1 ORDER BY 1`;

export const choosingRows = [
  {
    name: "grep",
    input: "app",
    subject: mapfold("filter", "--grep", "timed out"),
    rivals: [
      shell("ripgrep", ["rg"], `rg -N 'timed out' "$1"`),
      duckdb(`SELECT line FROM ${sql.LINES} WHERE contains(line, 'timed out')`),
    ],
    target: 1.3,
    goal: 2,
  },
  {
    name: "select",
    input: "access",
    subject: mapfold("filter", "--fields", "ip,path,status"),
    rivals: [duckdb(`SELECT ip, path, status FROM ${sql.LOG}`)],
    target: 2,
    goal: 3,
  },
  {
    name: "rewrite",
    input: "access",
    subject: mapfold("group", "--let", String.raw`route=path.replace(/\/[^/]+$/, "/:id")`, "--by", "route"),
    rivals: [duckdb(COUNT_BY_ROUTE)],
    target: 1.7,
    goal: 2.5,
  },
  {
    name: "limit",
    input: "app",
    subject: mapfold("filter", "--limit", "10"),
    // The generator's first lines are the same at any size.
    rivals: [{ ...mapfold("filter", "--limit", "10"), name: "on 8 KiB", sizeBytes: 8 * KIB }],
    target: 1 / 2,
  },
];
