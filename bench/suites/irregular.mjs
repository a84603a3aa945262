// The rows of the speed suite whose input has many shapes, or very short rows.
import { duckdb, mapfold } from "../programs.mjs";
import { jsonl } from "../queries.mjs";

/** DuckDB writes 10 as `10.0` in any of several columns. */
const FLOATS = { respell: (lines) => lines.replace(/\.0(?=\t|$)/gm, "") };

const SLOWEST = `
  SELECT service, level, count(*), max(ms) FROM ${jsonl("service: 'VARCHAR', level: 'VARCHAR', ms: 'DOUBLE'")}
  GROUP BY 1, 2 ORDER BY 1, 2`;
const PERCENTILES = `
  SELECT strftime(hour, '%Y-%m-%dT%H:%M:%SZ'), service, ms[1], ms[2] FROM (
    SELECT date_trunc('hour', "time") AS hour, service, quantile_disc(ms, [0.5, 0.99]) AS ms
    FROM ${jsonl(`service: 'VARCHAR', "time": 'TIMESTAMP', ms: 'DOUBLE'`)} GROUP BY 1, 2
  ) ORDER BY 1, 2`;
const BY_SERVICE = `SELECT service, count(*) FROM ${jsonl("service: 'VARCHAR'")} GROUP BY 1 ORDER BY 1`;
const BY_STATION = `
  SELECT station, min(degrees), avg(degrees), max(degrees)
  FROM read_csv($INPUT, columns={station: 'VARCHAR', degrees: 'DECIMAL(4,1)'}, delim=';', header=false, auto_detect=false)
  GROUP BY 1 ORDER BY 1`;

export const irregularRows = [
  {
    name: "mixed",
    input: "mixed-jsonl",
    subject: mapfold("group", "--by", "service,level", "--agg", "count,max:ms"),
    rivals: [duckdb(SLOWEST, FLOATS)],
    target: 1.3,
    goal: 2,
  },
  {
    name: "p99",
    input: "mixed-jsonl",
    subject: mapfold("group", "--by", "time:1h,service", "--agg", "p50:ms,p99:ms"),
    rivals: [duckdb(PERCENTILES, FLOATS)],
    target: 1.2,
    goal: 2,
  },
  {
    name: "jsonjob",
    input: "mixed-jsonl",
    subject: mapfold("run", "--format", "jsonl", "--map", "emit(record.service, 1)", "--reduce", "sum"),
    rivals: [duckdb(BY_SERVICE)],
    target: 0.8,
    goal: 1.5,
  },
  {
    name: "brc",
    input: "measurements",
    subject: mapfold("group", "--separator", ";", "--no-header", "--by", "1", "--agg", "min:2,mean:2,max:2"),
    rivals: [duckdb(BY_STATION, FLOATS)],
    target: 2.5,
    goal: 4,
  },
];
