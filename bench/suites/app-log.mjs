// The rows of the speed suite that ask questions of an application's log.
import { duckdb, mapfold, shell } from "../programs.mjs";
import { LINES } from "../queries.mjs";

const WHOLE_LINE = String.raw`^(?<time>\S+ \S+) (?<level>\w+) +\[(?<thread>[^\]]*)\] (?<logger>\S+) - (?<msg>.*)$`;
const COUNTED = String.raw`sort | uniq -c | awk '{ print $2 "\t" $1 }'`;

/** Cutting at known places spares DuckDB a regular expression. */
const STAMPED = `${LINES} WHERE starts_with(line, '20')`;
const LEVEL = "rtrim(substr(line, 25, 5))";
const BY_LOGGER = `
  SELECT ${LEVEL}, split_part(split_part(line, '] ', 2), ' ', 1), count(*) FROM ${STAMPED} GROUP BY 1, 2 ORDER BY 1, 2`;
const BY_HOUR = `
  SELECT replace(hour, ' ', 'T') || ':00:00Z', level, n
  FROM (SELECT substr(line, 1, 13) AS hour, ${LEVEL} AS level, count(*) n FROM ${STAMPED} GROUP BY 1, 2) ORDER BY 1, 2`;
/** It only masks the words that have a digit, so its patterns are not the same. */
export const MASKED = String.raw`
  SELECT regexp_replace(substr(line, instr(line, ' - ') + 3), '\S*\d\S*', '<*>', 'g'), count(*) FROM ${STAMPED}
  GROUP BY 1 ORDER BY 2 DESC LIMIT 20`;

/** Runs the expression only on the lines that have `text`. */
const countMatches = (text, regex) =>
  duckdb(`
    SELECT regexp_extract(line, '${regex}', 1), count(*) FROM ${LINES} WHERE contains(line, '${text}')
    GROUP BY 1 ORDER BY 1`);

export const appLogRows = [
  {
    name: "rare",
    input: "app",
    subject: mapfold("group", "--regex", String.raw`timed out to (?<ip>\S+)`, "--by", "ip"),
    rivals: [
      shell(
        "ripgrep",
        ["rg", "sort", "uniq", "awk"],
        String.raw`rg -No -r '$1' 'timed out to (\S+)' "$1" | ${COUNTED}`,
      ),
      countMatches("timed out to ", String.raw`timed out to (\S+)`),
    ],
    target: 1.3,
    goal: 2,
  },
  {
    name: "regex",
    input: "app",
    subject: mapfold("group", "--regex", WHOLE_LINE, "--by", "level,logger"),
    rivals: [duckdb(BY_LOGGER)],
    target: 2,
    goal: 3,
  },
  {
    name: "traces",
    input: "app",
    subject: mapfold(
      "group",
      "--record-start",
      String.raw`^\d{4}-`,
      "--regex",
      String.raw`(?<e>[\w.]+Exception)`,
      "--by",
      "e",
    ),
    rivals: [countMatches("Exception", String.raw`([\w.]+Exception)`)],
    target: 1.3,
    goal: 2,
  },
  {
    name: "levels",
    input: "app",
    subject: mapfold("group", "--by", "time:1h,level"),
    rivals: [duckdb(BY_HOUR)],
    target: 1.3,
    goal: 2,
  },
  {
    name: "patterns",
    input: "app",
    subject: mapfold("patterns", "--top", "20"),
    rivals: [duckdb(MASKED, { otherOutput: true })],
    target: 2,
    goal: 3,
  },
];
