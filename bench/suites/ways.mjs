// Each command through each interface, and each format, beside DuckDB. The table is ranked, worst ratio first.
import {
  asking,
  dropPointZero,
  duckdb,
  inProject,
  mapfold,
  mapfoldLibrary,
  mapfoldToFolder,
  piped,
} from "../programs.mjs";
import * as sql from "../queries.mjs";
import { MASKED } from "./app-log.mjs";

const flagsOf = (options) => Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);

/** One way differs from flags, a plain file and stdout in one respect. Only the built-in commands have a target. */
function ways(command, options, input, query, job, reading) {
  const args = [command, ...flagsOf(options)];
  const rivals = [duckdb(query, reading)];
  const row = (way, more) => ({ name: `${command}-${way}`, input, rivals, target: 1, ...more });
  return [
    row("flags", { subject: mapfold(...args) }),
    row("folder", { subject: mapfoldToFolder(...args) }),
    row("gzip", { subject: mapfold(...args), input: `${input}.gz` }),
    row("stdin", { subject: piped(mapfold(...args), "-"), rivals: [piped(duckdb(query, reading), "/dev/stdin")] }),
    row("library", { subject: mapfoldLibrary(command, options) }),
    ...(job
      ? [row("job-file", { subject: mapfold("run", inProject(job), "--reducers", "1"), target: undefined })]
      : []),
  ];
}

const BY_ITEM = ["group", "--by", "item", "--agg", "sum:amount"];
const byItem = (table) => `SELECT item, sum(amount) FROM ${table} GROUP BY 1 ORDER BY 1`;
const AMOUNTS = sql.tsv("key: 'VARCHAR', value: 'DECIMAL(18,2)'", false);
const REQUEST = String.raw`"\S+ (?P<path>\S+) [^"]*" \d+ (?P<bytes>\d*)`;
const logfmtValue = (key) => `split_part(split_part(line, ' ${key}=', 2), ' ', 1)`;

const formats = [
  asking("format-csv", "sales", BY_ITEM, byItem(sql.SALES)),
  asking("format-csv-quoted", "sales-quoted", BY_ITEM, byItem(sql.SALES)),
  asking("format-tsv", "sales.tsv", BY_ITEM, byItem(sql.tsv(sql.SALES_COLUMNS, true))),
  asking("format-jsonl", "jsonl", ["group", "--by", "req.route", "--agg", "count,max:ms"], sql.SLOWEST_BY_ROUTE, {
    respell: dropPointZero,
  }),
  asking(
    "format-logfmt",
    "events.logfmt",
    ["group", "--by", "route"],
    `SELECT ${logfmtValue("route")}, count(*) FROM ${sql.LINES} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "format-kv",
    "amounts.kv",
    ["group", "--format", "kv", "--by", "key", "--agg", "sum:value"],
    `SELECT key, sum(value) FROM ${AMOUNTS} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "format-words",
    "access",
    ["group", "--format", "words", "--by", "7"],
    `SELECT path, count(*) FROM ${sql.LOG} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "format-regex",
    "access",
    ["group", "--regex", REQUEST, "--by", "path", "--agg", "count,sum:bytes"],
    `SELECT m.path, count(*), coalesce(sum(try_cast(m.bytes AS BIGINT)), 0)
     FROM (SELECT regexp_extract(line, '${REQUEST}', ['path', 'bytes']) m FROM ${sql.LINES}) GROUP BY 1 ORDER BY 1`,
  ),
];

const options = [
  asking(
    "sort-by-number",
    "amounts.kv",
    ["sort", "--format", "kv", "--by", "value:num,key"],
    `SELECT * FROM ${AMOUNTS} ORDER BY value, key`,
  ),
  asking(
    "dedupe-count",
    "lines",
    ["dedupe", "--count"],
    `SELECT line, count(*) FROM ${sql.LINES} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "group-top",
    "sales",
    ["group", "--by", "user", "--agg", "sum:amount", "--top", "10"],
    `SELECT "user", sum(amount) FROM ${sql.SALES} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10`,
  ),
  asking(
    "group-distinct",
    "sales",
    ["group", "--by", "sex", "--agg", "distinct:user"],
    `SELECT sex, count(DISTINCT "user") FROM ${sql.SALES} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "group-median",
    "sales",
    ["group", "--agg", "p50:amount"],
    `SELECT quantile_disc(amount, 0.5)::DOUBLE FROM ${sql.SALES}`,
    { respell: dropPointZero },
  ),
];

export const ranked = true;

export const rows = [
  ...ways("wordcount", { words: "ascii" }, "text", sql.ASCII_WORD_COUNT, "examples/word-count.ts"),
  ...ways("group", { by: "path", agg: "count,sum:bytes" }, "access", sql.BYTES_BY_PATH, "bench/jobs/log-fields.ts"),
  ...ways("sort", {}, "records", sql.SORTED_LINES, "bench/jobs/sort.ts"),
  ...ways("dedupe", {}, "lines", sql.DISTINCT_LINES, "examples/dedupe.ts"),
  ...ways("filter", { fields: "ip,path,status" }, "access", `SELECT ip, path, status FROM ${sql.LOG}`),
  ...ways("patterns", { top: "20" }, "app", MASKED, undefined, { otherOutput: true }),
  ...formats,
  ...options,
];
