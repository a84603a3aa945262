// The headline rows. bench/run-row.mjs says what a row may hold.
import { dropPointZero, duckdb, hadoop, inProject, lacksTools, mapfold, mapfoldLibrary } from "../programs.mjs";
import { mapfoldStreaming, mapfoldToFolder, ON_SPARK, piped, polars, readline, shell } from "../programs.mjs";
import { SPARK_MASTER, sparkWordCount } from "../programs.mjs";
import * as sql from "../queries.mjs";
import { appLogRows } from "./app-log.mjs";
import { choosingRows } from "./choosing.mjs";
import { irregularRows } from "./irregular.mjs";

const WORDCOUNT = ["wordcount", "--words", "ascii"];
const BY_PATH = ["group", "--by", "path", "--agg", "count,sum:bytes"];
const BY_ROUTE = ["group", "--by", "req.route", "--agg", "count,max:ms"];

const AWK_WORDS = String.raw`mawk '{for (i = 1; i <= NF; i++) n[$i]++} END {for (w in n) print w "\t" n[w]}'`;
const AWK_LOG = String.raw`mawk '{n[$7]++; b[$7] += $10} END {for (p in n) printf "%s\t%d\t%.0f\n", p, n[p], b[p]}'`;
const AWK_SALES = String.raw`mawk -F, 'NR > 1 {s[$2 "\t" $3] += $NF} END {for (k in s) printf "%s\t%.2f\n", k, s[k]}'`;
const unix = (tools, script, more) => shell("Unix", tools, script, more);
const ONCE = { once: true };
const FLOATS = { respell: dropPointZero };
/** Polars adds floating-point numbers, so its totals are off in their last digits. */
const roundToCents = (lines) => lines.replace(/[^\t\n]+$/gm, (total) => Number(total).toFixed(2));

const builtIns = [
  {
    name: "wordcount",
    input: "text",
    subject: mapfold(...WORDCOUNT),
    rivals: [
      duckdb(sql.ASCII_WORD_COUNT),
      polars("wordcount", ONCE),
      unix(["mawk"], String.raw`tr -cd 'a-zA-Z0-9 \n' < "$1" | tr A-Z a-z | ${AWK_WORDS} | sort`, ONCE),
    ],
    target: 2.5,
    goal: 4,
    leanerThan: "DuckDB",
  },
  {
    name: "wordcount-default",
    input: "text",
    subject: mapfold("wordcount"),
    rivals: [{ ...mapfold(...WORDCOUNT), name: "--words ascii", otherOutput: true }],
    witness: duckdb(sql.UNICODE_WORD_COUNT),
    target: 1 / 1.2,
  },
  {
    name: "wordcount-gcide",
    input: "gcide",
    subject: mapfold(...WORDCOUNT),
    rivals: [duckdb(sql.ASCII_WORD_COUNT)],
    target: 2,
  },
  {
    name: "two-workers",
    input: "text",
    subject: mapfold(...WORDCOUNT, "--workers", "2"),
    rivals: [{ ...mapfold(...WORDCOUNT, "--workers", "1"), name: "one worker" }],
    target: 1.8,
  },
  {
    name: "log",
    input: "access",
    subject: mapfold(...BY_PATH),
    rivals: [duckdb(sql.BYTES_BY_PATH), polars("log"), unix(["mawk"], `${AWK_LOG} "$1" | sort`)],
    target: 2,
    goal: 3,
    leanerThan: "DuckDB",
  },
  {
    name: "gzlog",
    input: "access.gz",
    subject: mapfold(...BY_PATH),
    rivals: [duckdb(sql.BYTES_BY_PATH), polars("log"), unix(["mawk", "pigz"], `pigz -dc "$1" | ${AWK_LOG} | sort`)],
    target: 1.2,
    goal: 2,
    leanerThan: "DuckDB",
  },
  {
    name: "sales",
    input: "sales",
    subject: mapfold("group", "--by", "user,sex", "--agg", "sum:amount"),
    rivals: [
      duckdb(`SELECT "user", sex, sum(amount) FROM ${sql.SALES} GROUP BY 1, 2 ORDER BY 1, 2`),
      polars("sales", { respell: roundToCents }),
      unix(["mawk"], `${AWK_SALES} "$1" | sort`, ONCE),
    ],
    target: 2,
    goal: 3,
    leanerThan: "DuckDB",
  },
  {
    name: "jsonl",
    input: "jsonl",
    subject: mapfold(...BY_ROUTE),
    rivals: [duckdb(sql.SLOWEST_BY_ROUTE, FLOATS), polars("jsonl", FLOATS)],
    target: 1.5,
    goal: 2.5,
    leanerThan: "DuckDB",
  },
  {
    name: "dedupe",
    input: "lines",
    subject: mapfold("dedupe"),
    rivals: [duckdb(sql.DISTINCT_LINES), polars("dedupe", ONCE), unix([], `sort -u -S 2G "$1"`, ONCE)],
    target: 3,
    goal: 5,
  },
  {
    name: "sort",
    input: "records",
    subject: mapfold("sort"),
    rivals: [duckdb(sql.SORTED_LINES), polars("sort", ONCE), unix([], `sort -S 2G "$1"`, ONCE)],
    target: 2.5,
    goal: 4,
  },
  {
    name: "sort-256M",
    input: "records",
    subject: mapfold("sort", "--memory", "256M"),
    rivals: [unix([], `sort -S 256M "$1"`)],
    target: 1,
    memoryCap: "256M",
  },
];

const P95_BY_HOUR = `
  SELECT hour || ':00:00Z', route, p95
  FROM (SELECT "time"[:13] AS hour, req.route, quantile_disc(ms, 0.95) p95 FROM ${sql.EVENTS} GROUP BY 1, 2)
  ORDER BY 1, 2`;

const logQuestions = [
  {
    name: "p95",
    input: "jsonl",
    subject: mapfold("group", "--by", "time:1h,req.route", "--agg", "p95:ms"),
    rivals: [duckdb(P95_BY_HOUR, FLOATS)],
  },
  {
    name: "distinct-clients",
    input: "access",
    subject: mapfold("group", "--agg", "distinct:ip"),
    rivals: [duckdb(`SELECT count(DISTINCT ip) FROM ${sql.LOG}`)],
  },
  {
    name: "where-1%",
    input: "access",
    subject: mapfold(...BY_PATH, "--where", "bytes<1200"),
    rivals: [duckdb(`SELECT path, count(*), sum(bytes) FROM ${sql.LOG} WHERE bytes < 1200 GROUP BY 1 ORDER BY 1`)],
  },
  { name: "30-gz-files", input: "access-30-gz", subject: mapfold(...BY_PATH), rivals: [duckdb(sql.BYTES_BY_PATH)] },
  {
    name: "stdin",
    input: "access",
    subject: piped(mapfold(...BY_PATH), "-"),
    rivals: [piped(duckdb(sql.BYTES_BY_PATH), "/dev/stdin")],
  },
  {
    name: "shuffled-jsonl",
    input: "shuffled-jsonl",
    subject: mapfold(...BY_ROUTE),
    rivals: [duckdb(sql.SLOWEST_BY_ROUTE, FLOATS)],
  },
].map((row) => ({ ...row, target: 1 }));

const benchJob = (name) => inProject(`bench/jobs/${name}.ts`);

const againstHadoop = (example, input, targets) => ({
  name: `hadoop-${example}`,
  input,
  subject: mapfold("run", inProject(`examples/${example}.ts`)),
  rivals: [hadoop(example)],
  ...targets,
});

const againstReadline = (job, targets) => ({
  name: `job-${job}`,
  input: "access",
  subject: mapfold("run", benchJob(job)),
  rivals: [readline(job)],
  ...targets,
});

const jobFiles = [
  againstHadoop("word-count", "text", { target: 10, goal: 15 }),
  againstHadoop("sales-by-sex", "sales", { target: 3 }),
  againstHadoop("dedupe", "lines", { target: 3 }),
  againstReadline("log-bytes", { target: 3.5 }),
  againstReadline("object-values"),
  againstReadline("tuple-keys"),
  {
    name: "run-job",
    input: "access",
    subject: mapfoldLibrary("runJob", benchJob("log-bytes"), {}),
    rivals: [{ ...mapfoldToFolder("run", benchJob("log-bytes")), name: "the command" }],
    // As fast, within the noise between runs.
    target: 0.95,
  },
];

const [MAPPER, REDUCER] = ["mapper", "reducer"].map(
  (name) => `python3 "${inProject(`examples/streaming/${name}.py`)}"`,
);

const otherRunners = [
  {
    name: "streaming-cat",
    input: "records",
    // Like Hadoop, it ends a line that has no tab with one.
    subject: {
      ...mapfoldStreaming("-mapper", "cat", "-reducer", "cat"),
      respell: (lines) => lines.replaceAll("\t\n", "\n"),
    },
    rivals: [unix([], `cat "$1" | sort | cat`)],
    target: 1,
  },
  {
    name: "streaming-python",
    input: "text",
    subject: {
      ...mapfoldStreaming("-mapper", MAPPER, "-reducer", REDUCER, "-numReduceTasks", "2"),
      lacks: lacksTools(["python3"]),
      once: true,
      anyOrder: true,
    },
    rivals: [unix(["python3"], `${MAPPER} < "$1" | sort | ${REDUCER}`, { once: true, anyOrder: true })],
    target: 1.5,
  },
  {
    name: "spark",
    input: "text",
    subject: { ...mapfoldToFolder(...WORDCOUNT, "--spark", SPARK_MASTER), ...ON_SPARK },
    rivals: [sparkWordCount()],
    target: 2,
  },
];

export const rows = [
  ...builtIns,
  ...choosingRows,
  ...appLogRows,
  ...irregularRows,
  ...logQuestions,
  ...jobFiles,
  ...otherRunners,
];
