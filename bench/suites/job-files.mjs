// Job files where they have been weakest: many keys, objects in the shuffle, and small inputs. Each row sets its size.
import { duckdb, inProject, mapfold } from "../programs.mjs";
import * as sql from "../queries.mjs";

const MIB = 2 ** 20;
/** Nearly a million users, each of whom comes about three times. */
const MANY_KEYS_BYTES = 128 * MIB;
const SMALL_BYTES = 10 * MIB;

const job = (path, sizeBytes) => ({ ...mapfold("run", inProject(path), "--reducers", "1"), sizeBytes });
const byUser = (total) =>
  duckdb(`SELECT "user", ${total} FROM ${sql.SALES} GROUP BY 1 ORDER BY 1`, { sizeBytes: MANY_KEYS_BYTES });

const small = (name, input, path, query) => ({
  name: `small-${name}`,
  input,
  subject: job(path, SMALL_BYTES),
  rivals: [duckdb(query, { sizeBytes: SMALL_BYTES })],
  target: 1,
});

export const rows = [
  {
    name: "many-keys",
    input: "sales",
    subject: job("bench/jobs/user-sums.ts", MANY_KEYS_BYTES),
    rivals: [{ ...job("bench/jobs/user-sums-shuffled.ts", MANY_KEYS_BYTES), name: "no aggregator" }],
    witness: byUser("sum(100 * amount)::BIGINT"),
    target: 1.1,
  },
  {
    name: "row-objects",
    input: "sales",
    subject: job("bench/jobs/user-rows.ts", MANY_KEYS_BYTES),
    witness: byUser("sum(quantity)"),
  },
  small("wordcount", "text", "examples/word-count.ts", sql.ASCII_WORD_COUNT),
  small("group", "access", "bench/jobs/log-fields.ts", sql.BYTES_BY_PATH),
  small("sort", "records", "bench/jobs/sort.ts", sql.SORTED_LINES),
  small("dedupe", "lines", "examples/dedupe.ts", sql.DISTINCT_LINES),
];
