// usage: duckdb.mjs QUERY OUTPUT [OPTIONS OF COPY]
import { DuckDBInstance } from "@duckdb/node-api";

const PLAIN_TSV = "FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', ESCAPE ''";

const [query, output, form = PLAIN_TSV] = process.argv.slice(2);
const connection = await (await DuckDBInstance.create()).connect();
await connection.run(`SET temp_directory = '${output}.scratch'`);
await connection.run(`COPY (${query}) TO '${output}' (${form})`);
