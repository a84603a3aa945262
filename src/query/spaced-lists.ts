// PowerShell hands `--by a,b` over as `--by "a b"`. So an item of a list may be several, parted by spaces. A name can
// hold spaces too, so an item is parted only if it is no name as a whole, and each of its words is one.
import type { Planning } from "../engine/task/step.ts";
import type { QuerySettings } from "./options.ts";

/** What is known of the names that a list may hold. */
export interface Names {
  has(name: string): boolean;
  /** Whether a word of an item can be a name. This may be true of more than `has` is. */
  mayHave(word: string): boolean;
}

/** The name in an item such as `time:1h` or `bytes:num:desc`. */
function nameIn(item: string): string {
  return item.replace(/(:(num|time|text|asc|desc|log|[\d.]+[a-z]{0,2}))+$/, "");
}

export function partAtSpaces(items: readonly string[], names: Names): string[] {
  return items.flatMap((item) => {
    const words = item.split(/ +/);
    return !names.has(nameIn(item)) && words.map(nameIn).every(names.mayHave) ? words : item;
  });
}

export function namesAmong(known: readonly string[]): Names {
  const has = (name: string) => known.some((each) => nameIn(each) === name);
  return { has, mayHave: has };
}

/** The names of the records' fields. The input is looked at only if one of the `items` has a space. */
export async function fieldNames(
  items: readonly (string | undefined)[],
  options: QuerySettings,
  planning: Planning,
): Promise<Names> {
  if (!items.some((item) => item?.includes(" "))) return { has: () => true, mayHave: () => true };
  return (await import("./top-names.ts")).namesAtTop(options, planning);
}

/** For a list that holds nothing but fields. */
export async function partFields(items: string[], options: QuerySettings, planning: Planning): Promise<string[]> {
  return partAtSpaces(items, await fieldNames(items, options, planning));
}
