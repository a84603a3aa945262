// usage: polars.mjs QUERY_NAME INPUT OUTPUT
import pl from "nodejs-polars";

const [queryName, input, output] = process.argv.slice(2);
const { col } = pl;

// Polars has no reader for plain lines, so its CSV reader gets a separator and a quote that never occur.
const NO_QUOTE = "\x02";
const cells = (sep) =>
  pl.scanCSV(input, { hasHeader: false, sep, quoteChar: NO_QUOTE, inferSchemaLength: 0, truncateRaggedLines: true });
const lines = () => cells("\x01");

const QUERIES = {
  // Cleans each distinct token once, not each occurrence.
  wordcount: () =>
    lines()
      .select(col("column_1").str.split(" ").alias("token"))
      .explode("token")
      .groupBy("token")
      .agg(pl.len().alias("n"))
      .select(
        col("token")
          .str.toLowerCase()
          // oxlint-disable-next-line bad-replace-all-arg -- this is the method of Polars, not of String
          .str.replaceAll(/[^a-z0-9]/, "")
          .alias("word"),
        col("n"),
      )
      .filter(col("word").neq(pl.lit("")))
      .groupBy("word")
      .agg(col("n").sum())
      .sort("word"),
  log: () =>
    cells(" ").groupBy("column_7").agg(pl.len(), col("column_10").cast(pl.Int64, false).sum()).sort("column_7"),
  sales: () => pl.scanCSV(input).groupBy(["user", "sex"]).agg(col("amount").sum()).sort(["user", "sex"]),
  jsonl: () =>
    pl
      .scanJson(input)
      .select(col("req").struct.field("route"), col("ms"))
      .groupBy("route")
      .agg(pl.len(), col("ms").max())
      .sort("route"),
  dedupe: () => lines().unique().sort("column_1"),
  sort: () => lines().sort("column_1"),
};

QUERIES[queryName]().collectSync().writeCSV(output, { includeHeader: false, separator: "\t", quoteChar: NO_QUOTE });
