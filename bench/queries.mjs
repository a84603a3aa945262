// DuckDB's SQL that several rows share. Readers are told the columns, so that no time goes to detection.

const PLAIN = "quote='', escape='', header=false, auto_detect=false";

export const LINES = `read_csv($INPUT, columns={line: 'VARCHAR'}, delim='\x01', ${PLAIN})`;

/** An access log cut at spaces as far as the byte count. It spares DuckDB a regular expression. */
const LOG_COLUMNS = ["ip", "ident", "who", "stamp", "zone", "method", "path", "protocol", "status", "bytes"]
  .map((name) => `${name}: '${name === "bytes" ? "BIGINT" : "VARCHAR"}'`)
  .join(", ");
export const LOG = `read_csv($INPUT, columns={${LOG_COLUMNS}}, delim=' ', nullstr='-', strict_mode=false, ${PLAIN})`;

/** The first cells of each line, as c1, c2 and so on. */
export function cutAt(cellCount, { separator = " ", skipped = 0 } = {}) {
  const columns = Array.from({ length: cellCount }, (_, index) => `c${index + 1}: 'VARCHAR'`);
  return `read_csv($INPUT, columns={${columns}}, delim='${separator}', skip=${skipped}, strict_mode=false, ${PLAIN})`;
}

export const csv = (columns) => `read_csv($INPUT, columns={${columns}}, header=true, auto_detect=false)`;
export const tsv = (columns, header) =>
  `read_csv($INPUT, columns={${columns}}, delim='\t', header=${header}, auto_detect=false)`;
export const jsonl = (columns) => `read_json($INPUT, format='newline_delimited', records=true, columns={${columns}})`;

export const SALES_COLUMNS = `"order": 'BIGINT', "user": 'VARCHAR', sex: 'VARCHAR', item: 'VARCHAR', quantity: 'INT', amount: 'DECIMAL(18,2)'`;
export const SALES = csv(SALES_COLUMNS);
export const EVENTS = jsonl(`"time": 'VARCHAR', req: 'STRUCT(route VARCHAR)', ms: 'DOUBLE'`);

/** Counts the tokens between spaces first, so that `toWords` runs once for each distinct token. */
const wordCount = (toWords) => `
  WITH tokens AS (SELECT token, count(*) n FROM (SELECT unnest(string_split(line, ' ')) token FROM ${LINES}) GROUP BY 1)
  SELECT word, sum(n) FROM (SELECT ${toWords} word, n FROM tokens) WHERE word <> '' GROUP BY 1 ORDER BY 1`;

const LETTERS = String.raw`[\p{L}\p{M}\p{N}]+`;
export const ASCII_WORD_COUNT = wordCount("regexp_replace(lower(token), '[^a-z0-9]', '', 'g')");
export const UNICODE_WORD_COUNT = wordCount(
  `unnest(regexp_extract_all(lower(token), '${LETTERS}(?:[''’]${LETTERS})*'))`,
);

export const BYTES_BY_PATH = `SELECT path, count(*), coalesce(sum(bytes), 0) FROM ${LOG} GROUP BY 1 ORDER BY 1`;
export const SLOWEST_BY_ROUTE = `SELECT req.route, count(*), max(ms) FROM ${EVENTS} GROUP BY 1 ORDER BY 1`;
export const DISTINCT_LINES = `SELECT DISTINCT line FROM ${LINES} ORDER BY 1`;
export const SORTED_LINES = `SELECT line FROM ${LINES} ORDER BY 1`;
