import { commaList, count, flag, type Parsed, repeated, section, text } from "../../core/options.ts";
import { parseNamedExpression, QUERY_OPTIONS } from "../../query/options.ts";
import { AGGREGATES_HELP, parseAggregates } from "../../query/parse-aggregates.ts";
import { parseCondition } from "../../query/parse-condition.ts";
import { parseKeys } from "./keys.ts";

export const GROUP_OPTIONS = {
  by: repeated("Fields, with commas; time:5m, time:1d, time:1mo, ms:100 or ms:log makes buckets", parseKeys),
  agg: repeated(AGGREGATES_HELP, parseAggregates),
  ...section("Shaping the result:", {
    calc: repeated("'name=EXPR' adds a column, by JavaScript over the others", parseNamedExpression),
    having: repeated("Keep the rows that meet this condition", parseCondition),
    order: repeated("Columns, with commas: column[:num][:desc]", commaList),
    top: count("Only the first so many rows of --order, or those with the largest first aggregate", 1),
    per: repeated("Take --top for each value of these fields of --by", commaList),
    pivot: text("The values of this field of --by become columns"),
    fill: flag("Add the empty buckets"),
  }),
  ...QUERY_OPTIONS,
};

export type GroupSettings = Parsed<typeof GROUP_OPTIONS>;
