// Reads the text of --agg.
import { UsageError } from "../core/errors.ts";
import { commaList } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";
import { type Aggregate, type AggregateKind, AGGREGATES } from "./aggregates.ts";
import { parseCondition } from "./condition.ts";

const KINDS = Object.keys(AGGREGATES) as AggregateKind[];
const NAMED_KINDS = KINDS.filter((kind) => kind !== "pNN");
const OF_FIELD = KINDS.filter((kind) => AGGREGATES[kind].takes === "field");
const OF_CONDITION = KINDS.filter((kind) => AGGREGATES[kind].takes !== "field");
/** What other tools call them. */
const OTHER_NAMES = new Map([
  ["avg", "mean"],
  ["median", "p50"],
]);

export const AGGREGATES_HELP = `count, ${OF_CONDITION.map((kind) => `${kind}:CONDITION`).join(", ")}, or ${OF_FIELD.join(" ")} with :field [count]`;

function parseKind(word: string): Pick<Aggregate, "kind" | "percent"> {
  const percent = /^p\d+(\.\d{1,4})?$/.test(word) ? Number(word.slice(1)) : NaN;
  if (percent <= 100) return { kind: "pNN", percent };
  const kind = NAMED_KINDS.find((name) => name === word);
  if (kind) return { kind };
  const hint = OTHER_NAMES.has(word) ? ` Did you mean ${OTHER_NAMES.get(word)}?` : suggestion(word, NAMED_KINDS);
  throw new UsageError(`there is no aggregate "${word}".${hint}\nAggregates: ${NAMED_KINDS.join(", ")}, p0 to p100`);
}

function parseAggregate(text: string): Aggregate {
  const [, word, argument] = /^([^:]*)(?::(.+))?$/s.exec(text) ?? [text, text];
  const aggregate = { name: text, ...parseKind(word) };
  if (AGGREGATES[aggregate.kind].takes !== "field")
    return { ...aggregate, condition: argument ? parseCondition(argument, `--agg ${word}:`) : undefined };
  if (!argument) throw new UsageError(`--agg ${word} needs a field, as in ${word}:bytes`);
  return { ...aggregate, field: argument };
}

/** A condition may hold commas, so after one only a comma before another aggregate parts the list. */
export function parseAggregates(list: string, option: string): Aggregate[] {
  const beforeAggregate = new RegExp(String.raw`,\s*(?=count(?:,|$)|(?:${NAMED_KINDS.join("|")}|p[\d.]+):)`);
  const hasCondition = (piece: string) => OF_CONDITION.some((kind) => piece.startsWith(`${kind}:`));
  const texts = list
    .split(beforeAggregate)
    .flatMap((piece) => (hasCondition(piece) ? piece : commaList(piece, option)));
  return texts.map(parseAggregate);
}
