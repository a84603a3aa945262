// usage: duckdb.mjs QUERY OUTPUT
import { DuckDBInstance } from "@duckdb/node-api";

const [query, output] = process.argv.slice(2);
const connection = await (await DuckDBInstance.create()).connect();
await connection.run(`SET temp_directory = '${output}.scratch'`);
await connection.run(`COPY (${query}) TO '${output}' (FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', ESCAPE '')`);
