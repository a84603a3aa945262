// A log joined with a table of the same size, which has a row for each user.
import { duckdb, literal, mapfold } from "../programs.mjs";
import * as sql from "../queries.mjs";

const memoryCap = "512M";

const VISITS = sql.jsonl(`"user": 'VARCHAR', bytes: 'BIGINT'`);
const USER_COLUMNS = ["user", "name", "email", "team", "plan", "token"].map((name) => `"${name}": 'VARCHAR'`);
const USERS = sql.csv(USER_COLUMNS.join(", "));

/** `programFor` takes the path of the row's table. */
const withTable = (programFor) => ({
  ...programFor(""),
  argv: (input, paths) => programFor(paths.table).argv(input, paths),
});

const byTeam = (name, input) => ({
  name,
  input,
  table: "users-csv",
  subject: withTable((table) =>
    mapfold(
      "group",
      "--lookup",
      table,
      "--on",
      "user",
      "--by",
      "team",
      "--agg",
      "count,sum:bytes",
      "--memory",
      memoryCap,
    ),
  ),
  rivals: [
    withTable((table) =>
      duckdb(`
        SELECT team, count(*), sum(bytes)
        FROM ${VISITS} LEFT JOIN ${USERS.split("$INPUT").join(literal(table))} USING ("user")
        GROUP BY 1 ORDER BY 1 NULLS FIRST`),
    ),
  ],
  target: 1,
  memoryCap,
});

export const rows = [byTeam("join-seldom", "visits-jsonl"), byTeam("join-often", "regulars-jsonl")];
