// Inputs that the engine was not tuned on, to find where it is weakest. The table is ranked, worst ratio first.
import { dropPointZero, duckdb, mapfold } from "../programs.mjs";
import * as sql from "../queries.mjs";

const shape = (input, args, query, more) => ({
  name: `${input}-${args[0]}`,
  input,
  subject: mapfold(...args),
  rivals: [duckdb(query, more)],
  target: 1,
});

const KEYED = sql.csv("key: 'VARCHAR', amount: 'DECIMAL(18,2)'");
const totalsByKey = (input) =>
  shape(
    input,
    ["group", "--by", "key", "--agg", "count,sum:amount"],
    `SELECT key, count(*), sum(amount) FROM ${KEYED} GROUP BY 1 ORDER BY 1`,
  );

/** Whole lines, with the header as one of them. */
const wholeLines = (input) => [
  shape(input, ["sort", "--format", "lines"], sql.SORTED_LINES),
  shape(input, ["dedupe", "--format", "lines"], sql.DISTINCT_LINES),
];

const WIDE = sql.csv(Array.from({ length: 200 }, (_, at) => `c${at + 1}: '${at % 2 ? "INT" : "VARCHAR"}'`).join());

const DEEP_PATH = Array(11).fill("in");
const deepField = (name) => [...DEEP_PATH, name].join(".");
const deepColumn = (name) => [...DEEP_PATH, name].map((part) => `"${part}"`).join(".");
const DEEP_TYPE = DEEP_PATH.slice(1).reduce((inner) => `STRUCT("in" ${inner})`, "STRUCT(route VARCHAR, ms DOUBLE)");
const DEEP = sql.jsonl(`"in": '${DEEP_TYPE}'`);

/** Chinese has no spaces to cut at first. */
const CHINESE_WORD_COUNT = `
  SELECT word, count(*)
  FROM (SELECT unnest(string_split(replace(replace(rtrim(line, '。'), '、', '，'), '；', '，'), '，')) word FROM ${sql.LINES})
  GROUP BY 1 ORDER BY 1`;

export const ranked = true;

export const rows = [
  ...["long-keys", "few-keys", "distinct-keys"].flatMap((input) => [totalsByKey(input), ...wholeLines(input)]),
  shape(
    "wide-csv",
    ["group", "--by", "c101", "--agg", "sum:c200"],
    `SELECT c101, sum(c200) FROM ${WIDE} GROUP BY 1 ORDER BY 1`,
  ),
  ...wholeLines("wide-csv"),
  shape(
    "deep-json",
    ["group", "--by", deepField("route"), "--agg", `count,max:${deepField("ms")}`],
    `SELECT ${deepColumn("route")}, count(*), max(${deepColumn("ms")}) FROM ${DEEP} GROUP BY 1 ORDER BY 1`,
    { respell: dropPointZero },
  ),
  shape("chinese", ["wordcount"], CHINESE_WORD_COUNT),
  ...wholeLines("chinese"),
  shape("access-5000-files", ["group", "--by", "path", "--agg", "count,sum:bytes"], sql.BYTES_BY_PATH),
];
