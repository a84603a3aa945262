// Each aggregate and form of output, where there are up to a million groups, beside DuckDB. The table is ranked.
import { asking, ROUNDED } from "../programs.mjs";
import { SALES } from "../queries.mjs";

const byUser = (name, args, cells, more) =>
  asking(
    name,
    "sales",
    ["group", "--by", "user", ...args],
    `SELECT "user", ${cells} FROM ${SALES} GROUP BY 1 ORDER BY 1`,
    more,
  );

const aggregate = (name, agg, cells, more) => byUser(name, ["--agg", agg], cells, more);

export const ranked = true;

export const rows = [
  aggregate("mean", "mean:amount", "avg(amount)", ROUNDED),
  aggregate("stddev", "stddev:quantity", "stddev(quantity)", ROUNDED),
  aggregate("share", "share:quantity>4", "avg((quantity > 4)::INT)", ROUNDED),
  aggregate("p50", "p50:amount", "quantile_disc(amount, 0.5)::DOUBLE", ROUNDED),
  aggregate("distinct", "distinct:item", "count(DISTINCT item)"),
  aggregate("first-last", "first:item,last:item", `arg_min(item, "order"), arg_max(item, "order")`),
  byUser("csv", ["--agg", "count,sum:amount", "--output-format", "csv"], "count(*), sum(amount)", {
    respell: (lines) => lines.replace(/^user,.*\n/, "").replaceAll("\t", ","),
  }),
  asking(
    "pivot",
    "sales",
    ["group", "--by", "user,sex", "--pivot", "sex"],
    `SELECT * FROM (PIVOT (SELECT "user", sex FROM ${SALES}) ON sex USING count(*)) ORDER BY 1`,
    { respell: (lines) => lines.replace(/^user\t.*\n/, "") },
  ),
  asking(
    "buckets",
    "sales",
    ["group", "--by", "order:10", "--agg", "sum:amount"],
    `SELECT "order" // 10 * 10, sum(amount) FROM ${SALES} GROUP BY 1 ORDER BY 1`,
  ),
  asking(
    "top-per",
    "sales",
    ["group", "--by", "item,user", "--agg", "sum:amount", "--top", "3", "--per", "item"],
    `SELECT item, "user", sum(amount) total FROM ${SALES} GROUP BY 1, 2
     QUALIFY row_number() OVER (PARTITION BY item ORDER BY total DESC, "user") <= 3 ORDER BY 1, 3 DESC, 2`,
  ),
];
