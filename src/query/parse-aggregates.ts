// Reads the text of --agg.
import { UsageError } from "../core/errors.ts";
import { commaList } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";
import { type Aggregate, type AggregateKind, AGGREGATES } from "./aggregates.ts";
import { parseCondition } from "./parse-condition.ts";
import type { Names } from "./spaced-lists.ts";

const KINDS = Object.keys(AGGREGATES) as AggregateKind[];
const NAMED_KINDS = KINDS.filter((kind) => kind !== "pNN");
const OF_FIELD = KINDS.filter((kind) => AGGREGATES[kind].takes === "field");
const OF_CONDITION = KINDS.filter((kind) => AGGREGATES[kind].takes !== "field");
/** What other tools call them. */
const OTHER_NAMES = new Map([
  ["avg", "mean"],
  ["median", "p50"],
  ["std", "stddev"],
  ["stdev", "stddev"],
]);

export const AGGREGATES_HELP = [
  "Aggregates, with commas; name=… names the column [count]",
  `count, ${OF_CONDITION.map((kind) => `${kind}:CONDITION`).join(", ")}, or one of these with :field`,
  OF_FIELD.join(", "),
].join("\n");

function parseKind(word: string): Pick<Aggregate, "kind" | "percent"> {
  const percent = /^p\d+(\.\d{1,4})?$/.test(word) ? Number(word.slice(1)) : NaN;
  if (percent <= 100) return { kind: "pNN", percent };
  const kind = NAMED_KINDS.find((name) => name === word);
  if (kind) return { kind };
  const hint = OTHER_NAMES.has(word) ? ` Did you mean ${OTHER_NAMES.get(word)}?` : suggestion(word, NAMED_KINDS);
  throw new UsageError(`there is no aggregate "${word}".${hint}\nAggregates: ${NAMED_KINDS.join(", ")}, p0 to p100`);
}

/** A column's name. It has no colon, which sets it apart from the `=` of a condition. */
const NAME = String.raw`[^:=,]+=\s*`;

function parseAggregate(text: string): Aggregate {
  const [, name, word, argument] = new RegExp(`^(${NAME})?([^:]*)(?::(.+))?$`, "s").exec(text) ?? [text, "", text];
  const aggregate = { name: name?.split("=")[0].trim() || text, ...parseKind(word) };
  const { takes } = AGGREGATES[aggregate.kind];
  if (argument && takes === "field") return { ...aggregate, field: argument };
  if (argument) return { ...aggregate, condition: parseCondition(argument, `--agg ${word}`) };
  if (takes === "optional condition") return aggregate;
  throw new UsageError(`--agg ${word} needs a ${takes}, as in ${word}:${takes === "field" ? "bytes" : "status>=500"}`);
}

const ARGUMENT_KINDS = String.raw`(?:${[...NAMED_KINDS, ...OTHER_NAMES.keys()].join("|")}|p[\d.]+):`;
/** A space before an aggregate, outside quotes, where no condition is waiting for its next part. */
const SPACE_BEFORE_AGGREGATE = String.raw`(?<![=<>~ ]| (?:and|or|not|in|AND|OR|NOT|IN)) +(?=(?:[^\s:=]+=)?(?:count(?:$| +[^\s=!<>~])|${ARGUMENT_KINDS}))(?=(?:[^"']|"[^"]*"|'[^']*')*$)`;

/** The first aggregate of a list that has spaces for its commas, and the rest of the list. */
function cutAtSpace(list: string): [first: string, rest?: string] {
  const space = new RegExp(SPACE_BEFORE_AGGREGATE).exec(list);
  return space ? [list.slice(0, space.index), list.slice(space.index + space[0].length)] : [list];
}

/** Whether a field's name goes on after a space depends on the input, so that is left to `partAggregate`. */
function parseSpaced(list: string): Aggregate[] {
  const [first, rest] = cutAtSpace(list);
  const isWhole =
    rest === undefined || !new RegExp(`^(?:${NAME})?(?:count$|(?:${OF_CONDITION.join("|")}):)`).test(first);
  return isWhole ? [parseAggregate(list)] : [parseAggregate(first), ...parseSpaced(rest)];
}

/** `sum:item count` is two aggregates, unless there is a field `item count`. */
export function partAggregate(aggregate: Aggregate, fields: Names): Aggregate[] {
  const { name, field: whole = "" } = aggregate;
  const [field, rest] = cutAtSpace(whole);
  if (rest === undefined || fields.has(whole) || !fields.mayHave(field)) return [aggregate];
  const first = { ...aggregate, field, name: name.endsWith(`:${whole}`) ? name.slice(0, -whole.length) + field : name };
  return [first, ...parseSpaced(rest).flatMap((next) => partAggregate(next, fields))];
}

/** A condition may hold commas, so after one only a comma before another aggregate parts the list. */
export function parseAggregates(list: string, option: string): Aggregate[] {
  const beforeAggregate = new RegExp(String.raw`,\s*(?=(?:${NAME})?(?:count(?:,|$)|${ARGUMENT_KINDS}))`);
  const withCondition = new RegExp(`^(?:${NAME})?(?:${OF_CONDITION.join("|")}):`);
  const texts = list
    .split(beforeAggregate)
    .flatMap((piece) => (withCondition.test(piece) ? piece : commaList(piece, option)));
  return texts.length > 1 ? texts.map(parseAggregate) : parseSpaced(texts[0]);
}
