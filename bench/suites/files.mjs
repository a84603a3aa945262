// One file as the result, beside DuckDB's COPY. The two programs' files differ in their bytes, so DuckDB reads each
// back after the timed run, and their rows are compared.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { duckdb, MAPFOLD } from "../programs.mjs";
import { csv, jsonl, SALES, SALES_COLUMNS } from "../queries.mjs";

const ENDINGS = {
  "csv.gz": { copy: "FORMAT csv, COMPRESSION gzip", reading: csv(SALES_COLUMNS) },
  jsonl: { copy: "FORMAT json", reading: jsonl(SALES_COLUMNS) },
  parquet: { copy: "FORMAT parquet", reading: "read_parquet($INPUT)" },
};

/** Sums up all cells of the file, and the order of the column `ordered`. */
function digestBy(reading, cells, ordered) {
  const rows = `(SELECT *, row_number() OVER () place FROM ${reading})`;
  const reader = duckdb(`SELECT count(*), sum(hash(${cells})), sum(hash(place, "${ordered}")) FROM ${rows}`);
  return (path) => {
    const output = `${path}.digest`;
    const [node, ...args] = reader.argv(path, { output });
    execFileSync(node, args);
    return readFileSync(output, "utf8");
  };
}

function row(name, input, args, ending, { query, cells, ordered }) {
  const { copy, reading } = ENDINGS[ending];
  const digest = digestBy(reading, cells, ordered);
  const peer = duckdb(query, { digest });
  const subject = {
    name: "mapfold",
    lacks: peer.lacks,
    argv: (path, { output }) => [...MAPFOLD, ...args, "--to", `${output}.${ending}`, path],
    digest,
  };
  const argv = (path, { output }) => [...peer.argv(path, { output: `${output}.${ending}` }), copy];
  return { name, input, subject, rivals: [{ ...peer, argv }], target: 1 };
}

const ALL_SALES = {
  query: `FROM ${SALES}`,
  cells: `"order", "user", sex, item, quantity::BIGINT, amount`,
  ordered: "order",
};

const EVENT_COLUMNS = `"time": 'TIMESTAMPTZ', level: 'VARCHAR', service: 'VARCHAR', trace: 'VARCHAR',
  req: 'STRUCT(method VARCHAR, route VARCHAR, "user" BIGINT)', ms: 'DOUBLE', msg: 'VARCHAR'`;
const FLAT_REQUEST = ["method", "route", "user"].map((key) => `req."${key}" AS "req.${key}"`);

export const rows = [
  row("csv-gz", "sales", ["filter"], "csv.gz", ALL_SALES),
  row("jsonl", "sales", ["filter"], "jsonl", ALL_SALES),
  row("parquet-of-csv", "sales", ["filter"], "parquet", ALL_SALES),
  row("parquet-of-jsonl", "jsonl", ["filter"], "parquet", {
    query: `SELECT "time", level, service, trace, ${FLAT_REQUEST}, ms, msg FROM ${jsonl(EVENT_COLUMNS)}`,
    cells: `"time", level, service, trace, "req.method", "req.route", "req.user", ms::DOUBLE, msg`,
    ordered: "trace",
  }),
  row("parquet-of-group", "sales", ["group", "--by", "user", "--agg", "count,sum:amount"], "parquet", {
    query: `SELECT "user", count(*) count, sum(amount) "sum:amount" FROM ${SALES} GROUP BY 1 ORDER BY 1`,
    cells: `"user", count, "sum:amount"::DECIMAL(18,2)`,
    ordered: "user",
  }),
  row("parquet-of-sort", "sales", ["sort", "--by", "user"], "parquet", {
    ...ALL_SALES,
    query: `FROM ${SALES} ORDER BY "user"`,
    ordered: "user",
  }),
];
