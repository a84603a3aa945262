// One question of each named format, beside DuckDB. The table is ranked, worst ratio first.
// An input has the records of `--size` of an access log, an application's log or JSON lines, so it can be larger.
import { duckdb, mapfold } from "../programs.mjs";
import { cutAt, jsonl, LINES } from "../queries.mjs";

const row = (name, input, args, query) => ({
  name,
  input,
  subject: mapfold("group", ...args),
  rivals: [duckdb(query)],
  target: 1,
});

/** DuckDB is told which cells have the status and the size, and cuts no further than those. */
function bytesByStatus(format, [status, bytes], [statusCell, bytesCell], reading) {
  const query = `SELECT c${statusCell}, count(*), sum(c${bytesCell}::BIGINT) FROM ${cutAt(bytesCell, reading)} GROUP BY 1 ORDER BY 1`;
  return row(format, `${format}.log`, ["--by", status, "--agg", `count,sum:${bytes}`], query);
}

function countByLevel(format, text, table) {
  const level = `split_part(split_part(${text}, 'level=', 2), ' ', 1)`;
  return row(
    format,
    `${format}.log`,
    ["--by", "level"],
    `SELECT ${level}, count(*) FROM ${table} GROUP BY 1 ORDER BY 1`,
  );
}

const countByService = (name, input, format) =>
  row(
    name,
    input,
    ["--by", "service"],
    `SELECT service, count(*) FROM read_json($INPUT, format='${format}', columns={service: 'VARCHAR'}) GROUP BY 1 ORDER BY 1`,
  );

export const ranked = true;

export const rows = [
  bytesByStatus("alb", ["status", "bytes"], [9, 12]),
  bytesByStatus("s3", ["status", "bytes"], [13, 15]),
  bytesByStatus("haproxy", ["status", "bytes"], [6, 7]),
  bytesByStatus("w3c", ["sc-status", "sc-bytes"], [7, 8], { skipped: 2 }),
  bytesByStatus("zeek", ["status_code", "response_body_len"], [7, 8], { skipped: 2, separator: "\t" }),
  ...["syslog", "cri", "compose"].map((format) => countByLevel(format, "line", LINES)),
  countByLevel("docker", "log", jsonl("log: 'VARCHAR'")),
  countByService("json-array", "array.json", "array"),
  countByService("json-indented", "indented.json", "unstructured"),
];
