// `--grep` chooses records while they are read, so it travels with the format and is no operator.
import { literalsOf } from "../core/literals.ts";
import { type Parsed, repeated } from "../core/options.ts";
import { checkedRegex, compileRegex } from "../core/regex.ts";
import type { ReadSpec } from "../formats/spec.ts";

export const GREP_OPTIONS = {
  grep: repeated("Keep records whose text matches this regular expression; repeat for 'and'", checkedRegex),
};

export async function grepSettings({ grep = [] }: Parsed<typeof GREP_OPTIONS>): Promise<Pick<ReadSpec, "greps">> {
  if (grep.length === 0) return {};
  const planned = grep.map(async (regex) => ({ regex, literals: await literalsOf(compileRegex("--grep", regex)) }));
  return { greps: await Promise.all(planned) };
}
