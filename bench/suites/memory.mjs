// The jobs that most want memory, under the smallest cap.
import { duckdb, inProject, mapfold, shell } from "../programs.mjs";
import * as sql from "../queries.mjs";

const memoryCap = "256M";
const capped = (name, input, args, witness) => ({
  name,
  input,
  subject: mapfold(...args, "--memory", memoryCap),
  witness,
  memoryCap,
});

// Every order has its own number, so these aggregates have as many values as the input has rows.
const bySex = (aggregate) => duckdb(`SELECT sex, ${aggregate} FROM ${sql.SALES} GROUP BY 1 ORDER BY 1`);

export const rows = [
  capped("sort", "records", ["sort"], shell("Unix", [], `sort -S 2G "$1"`)),
  capped("dedupe", "lines", ["dedupe"], shell("Unix", [], `sort -u -S 2G "$1"`)),
  capped("distinct", "sales", ["group", "--by", "sex", "--agg", "distinct:order"], bySex(`count(DISTINCT "order")`)),
  capped("p99", "sales", ["group", "--by", "sex", "--agg", "p99:order"], bySex(`quantile_disc("order", 0.99)`)),
  capped(
    "one-key",
    "records",
    ["run", inProject("bench/jobs/one-key.ts")],
    duckdb(`SELECT 'all', count(*), sum(length(line)) FROM ${sql.LINES}`),
  ),
];
