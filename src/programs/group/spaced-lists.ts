// The lists of `group`, with the items parted that stand for several.
import type { Planning } from "../../engine/task/step.ts";
import { partAggregate } from "../../query/parse-aggregates.ts";
import { fieldNames, namesAmong, partAtSpaces } from "../../query/spaced-lists.ts";
import { parseKeys } from "./keys.ts";
import type { GroupSettings } from "./options.ts";

/** `ownKeys` are columns of the result that --by does not name. */
export async function withListsParted(
  options: GroupSettings,
  planning: Planning,
  ownKeys: string[] = [],
): Promise<GroupSettings> {
  const { by: keys = [], agg: aggregates = [], calc = [] } = options;
  const named = [...keys, ...aggregates].map(({ field }) => field);
  const fields = await fieldNames(named, options, planning);
  const texts = keys.map(({ text }) => text);
  const by = partAtSpaces(texts, fields).flatMap((text) => parseKeys(text, "--by"));
  const agg = aggregates.flatMap((aggregate) => partAggregate(aggregate, fields));
  const columns = [...ownKeys, ...by.map(({ field }) => field), ...[...agg, ...calc].map(({ name }) => name)];
  if (agg.length === 0) columns.push("count");
  const [order, per] = [options.order, options.per].map((items) => items && partAtSpaces(items, namesAmong(columns)));
  return { ...options, by, agg, order, per };
}
