// Reads the text of --agg.
import { UsageError } from "../core/errors.ts";
import { commaList } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";
import { type Aggregate, type AggregateKind, AGGREGATES } from "./aggregates.ts";
import { parseCondition } from "./parse-condition.ts";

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

export const AGGREGATES_HELP = `count, ${OF_CONDITION.map((kind) => `${kind}:CONDITION`).join(", ")}, or ${OF_FIELD.join(" ")} with :field; name=… names the column [count]`;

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

/** A condition may hold commas, so after one only a comma before another aggregate parts the list. */
export function parseAggregates(list: string, option: string): Aggregate[] {
  const beforeAggregate = new RegExp(
    String.raw`,\s*(?=(?:${NAME})?(?:count(?:,|$)|(?:${[...NAMED_KINDS, ...OTHER_NAMES.keys()].join("|")}|p[\d.]+):))`,
  );
  const withCondition = new RegExp(`^(?:${NAME})?(?:${OF_CONDITION.join("|")}):`);
  const texts = list
    .split(beforeAggregate)
    .flatMap((piece) => (withCondition.test(piece) ? piece : commaList(piece, option)));
  return texts.map(parseAggregate);
}
