import { commaList, count, flag, type Parsed, repeated, section, text } from "../../core/options.ts";
import { parseNamedExpression, QUERY_OPTIONS } from "../../query/options.ts";
import { AGGREGATES_HELP, parseAggregates } from "../../query/parse-aggregates.ts";
import { parseCondition } from "../../query/parse-condition.ts";
import { parseKeys } from "./keys.ts";

export const GROUP_OPTIONS = {
  by: repeated("Fields to group by, with commas; time:5m, time:1d, ms:100 or ms:log makes buckets", parseKeys),
  agg: repeated(AGGREGATES_HELP, parseAggregates),
  ...section("Shaping the result:", {
    calc: repeated("'name=EXPR' adds a column, computed from the others in JavaScript", parseNamedExpression),
    having: repeated("Keep the rows that meet this condition", parseCondition),
    order: repeated("Sort the rows by these columns: column[:num][:desc],…", commaList),
    top: count("Keep the first N rows, by --order or else by the largest first aggregate", 1),
    per: repeated("Apply --top within each value of these --by fields", commaList),
    pivot: text("Turn the values of this --by field into columns"),
    fill: flag("Add rows for empty buckets"),
  }),
  ...QUERY_OPTIONS,
};

export type GroupSettings = Parsed<typeof GROUP_OPTIONS>;
