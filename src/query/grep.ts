// `--grep` chooses records while they are read, so it travels with the format and is no operator.
import { type Parsed, repeated } from "../core/options.ts";
import { checkedRegex } from "../core/regex.ts";
import type { ReadSpec } from "../formats/spec.ts";

export const GREP_OPTIONS = {
  grep: repeated("Keep records whose text matches this regular expression; repeat for 'and'", checkedRegex),
};

export function grepSettings({ grep = [] }: Parsed<typeof GREP_OPTIONS>): Pick<ReadSpec, "greps"> {
  return grep.length === 0 ? {} : { greps: grep };
}
