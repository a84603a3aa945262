// Each option of a question, beside DuckDB. The table is ranked, worst ratio first.
import { asking, ROUNDED } from "../programs.mjs";
import * as sql from "../queries.mjs";

const REQUEST = "req: 'STRUCT(method VARCHAR, route VARCHAR, \"user\" BIGINT)'";

const TIMED = sql.jsonl(`"time": 'TIMESTAMP', service: 'VARCHAR', level: 'VARCHAR'`);
const MS = sql.jsonl("service: 'VARCHAR', ms: 'DOUBLE'");
const HOUR = `strftime(hour, '%Y-%m-%dT%H:%M:%SZ')`;
const linesWhere = (condition) => `SELECT line FROM ${sql.LINES} WHERE ${condition}`;
const countBy = (key, table, condition = "true") =>
  `SELECT ${key}, count(*) FROM ${table} WHERE ${condition} GROUP BY 1 ORDER BY 1`;

const choosing = [
  asking(
    "where-json",
    "jsonl",
    ["filter", "--where", "ms>200"],
    linesWhere("json_extract(line, '$.ms')::DOUBLE > 200"),
  ),
  asking(
    "where-or",
    "sales",
    ["filter", "--where", "quantity>7 or amount<100", "--fields", "order,item,amount"],
    `SELECT "order", item, amount FROM ${sql.SALES} WHERE quantity > 7 OR amount < 100`,
  ),
  asking(
    "where-matches",
    "access",
    ["group", "--where", "path~'[aeiou]{3}$'", "--by", "status"],
    countBy("status", sql.LOG, "regexp_matches(path, '[aeiou]{3}$')"),
  ),
  asking(
    "where-network",
    "access",
    ["group", "--where", "ip in 10.7.0.0/16", "--by", "status"],
    countBy("status", sql.LOG, "starts_with(ip, '10.7.')"),
  ),
  asking("grep-common", "app", ["filter", "--grep", "INFO"], linesWhere("contains(line, 'INFO')")),
  asking(
    "grep-no-literal",
    "app",
    ["filter", "--grep", "[0-9]{4}[a-z]{2} "],
    linesWhere("regexp_matches(line, '[0-9]{4}[a-z]{2} ')"),
  ),
  asking(
    "since",
    "jsonl",
    ["group", "--since", "2026-03-01T00:20:00Z", "--by", "service"],
    countBy("service", TIMED, `"time" >= '2026-03-01 00:20:00'`),
  ),
  asking(
    "fields-json",
    "jsonl",
    ["filter", "--fields", "time,service,req.route,req.user"],
    `SELECT "time", service, req.route, req."user" FROM ${sql.jsonl(`"time": 'VARCHAR', service: 'VARCHAR', ${REQUEST}`)}`,
  ),
];

const making = [
  asking(
    "let-arithmetic",
    "sales",
    ["group", "--let", "total=quantity*amount", "--by", "item", "--agg", "max:total"],
    `SELECT item, max(quantity * amount) FROM ${sql.SALES} GROUP BY 1 ORDER BY 1`,
    ROUNDED,
  ),
  asking(
    "let-never-repeats",
    "jsonl",
    ["group", "--let", "shard=trace.slice(0, 3)", "--by", "shard"],
    countBy("trace[:3]", sql.jsonl("trace: 'VARCHAR'")),
  ),
  asking(
    "extract",
    "access",
    ["group", "--extract", "path~^/(?<section>[^/]+)", "--by", "section"],
    countBy("split_part(path, '/', 2)", sql.LOG),
  ),
  asking(
    "unit",
    "durations.csv",
    ["group", "--unit", "took=ms", "--by", "item", "--agg", "sum:took"],
    `SELECT item, sum(took[:-3]::INT) FROM ${sql.csv("day: 'VARCHAR', item: 'VARCHAR', took: 'VARCHAR'")} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "time-format",
    "durations.csv",
    ["group", "--time-format", "%d/%m/%Y %H:%M", "--by", "day:1h"],
    `SELECT ${HOUR}, n FROM (
       SELECT date_trunc('hour', strptime(day, '%d/%m/%Y %H:%M')) AS hour, count(*) n
       FROM ${sql.csv("day: 'VARCHAR', item: 'VARCHAR', took: 'VARCHAR'")} GROUP BY 1) ORDER BY 1`,
  ),
  asking(
    "unnest",
    "spans.jsonl",
    ["group", "--unnest", "spans", "--by", "spans.name"],
    countBy("span.name", `(SELECT unnest(spans) span FROM ${sql.jsonl("spans: 'STRUCT(name VARCHAR)[]'")})`),
  ),
];

const LEVELS = ["debug", "error", "info", "warn"];

const grouping = [
  asking(
    "share",
    "access",
    ["group", "--by", "path", "--agg", "share:status>=500"],
    `SELECT path, avg((status >= '500')::INT) FROM ${sql.LOG} GROUP BY 1 ORDER BY 1`,
    ROUNDED,
  ),
  asking(
    "stddev",
    "sales",
    ["group", "--by", "item", "--agg", "stddev:amount"],
    `SELECT item, stddev(amount) FROM ${sql.SALES} GROUP BY 1 ORDER BY 1`,
    { respell: (lines) => lines.replace(/\.\d+$/gm, "") },
  ),
  asking(
    "earliest",
    "jsonl",
    ["group", "--by", "req.route", "--agg", "earliest:time,latest:time"],
    `SELECT req.route, min("time"), max("time") FROM ${sql.EVENTS} GROUP BY 1 ORDER BY 1`,
  ),
  asking("buckets", "sales", ["group", "--by", "amount:100"], countBy("floor(amount)::INT // 100 * 100", sql.SALES)),
  asking(
    "calc-having",
    "sales",
    ["group", "--by", "user", "--agg", "n=count,items=sum:quantity", "--calc", "extra=items-n", "--having", "extra>4"],
    `SELECT "user", count(*) n, sum(quantity) items, items - n AS extra FROM ${sql.SALES} GROUP BY 1 HAVING extra > 4 ORDER BY 1`,
  ),
  asking(
    "order",
    "sales",
    ["group", "--by", "user", "--agg", "total=sum:amount", "--order", "total:desc"],
    `SELECT "user", sum(amount) FROM ${sql.SALES} GROUP BY 1 ORDER BY 2 DESC, 1`,
  ),
  asking(
    "top-per",
    "jsonl",
    ["group", "--by", "service,req.route", "--top", "3", "--per", "service"],
    `SELECT service, req.route AS route, count(*) n FROM ${sql.jsonl(`service: 'VARCHAR', ${REQUEST}`)} GROUP BY 1, 2
     QUALIFY row_number() OVER (PARTITION BY service ORDER BY n DESC, route) <= 3 ORDER BY 1, 3 DESC, 2`,
  ),
  asking(
    "pivot-fill",
    "jsonl",
    ["group", "--by", "time:1h,level", "--pivot", "level", "--fill"],
    `SELECT ${HOUR}, ${LEVELS.join(", ")} FROM (
       SELECT date_trunc('hour', "time") AS hour, ${LEVELS.map((level) => `count(*) FILTER (level = '${level}') AS ${level}`).join(", ")}
       FROM ${TIMED} GROUP BY 1) ORDER BY 1`,
    { respell: (lines) => lines.replace(/^time\t.*\n/, "") },
  ),
  asking(
    "many-aggregates",
    "jsonl",
    ["group", "--by", "service", "--agg", "count,min:ms,max:ms,p50:ms,distinct:ms"],
    `SELECT service, count(*), min(ms), max(ms), quantile_disc(ms, 0.5), count(DISTINCT ms) FROM ${MS} GROUP BY 1 ORDER BY 1`,
    ROUNDED,
  ),
];

export const ranked = true;

export const rows = [...choosing, ...making, ...grouping];
