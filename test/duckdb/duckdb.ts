// DuckDB, as another program that reads what mapfold writes. It is no dependency of the package.
import { createRequire } from "node:module";
import { join } from "node:path";
import { ROOT } from "../helpers.ts";

function loadDuckDb() {
  try {
    return createRequire(join(process.env.DUCKDB_PREFIX ?? join(ROOT, "bench"), "package.json"))("@duckdb/node-api");
  } catch (cause) {
    throw new Error("DuckDB is not installed: run npm run bench:install, or set DUCKDB_PREFIX", { cause });
  }
}

const connection = await (await loadDuckDb().DuckDBInstance.create()).connect();

/** The names and types of the columns, and each value as text. A time with a zone is in UTC. */
export async function query(sql: string) {
  const result = await connection.runAndReadAll(sql);
  const rows: (string | null)[][] = result
    .getRowsJson()
    .map((row) => row.map((cell) => (cell === null ? null : String(cell))));
  return { names: result.columnNames() as string[], types: result.columnTypes().map(String) as string[], rows };
}
