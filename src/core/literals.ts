// Fixed text that a regular expression can't match without. Searching bytes for it is much faster than matching.
import type { Literals } from "./find-literals.ts";

export type { Literals };

/** Printable ASCII without any character that has a meaning in an expression. */
const PLAIN_TEXT = /^[ !"#%&',\-/-Z_-z~]+$/;

/** Nothing if no fixed text is needed. The parser is loaded only for an expression that is more than plain text. */
export async function literalsOf(regex: RegExp): Promise<Literals | undefined> {
  if (!regex.ignoreCase && PLAIN_TEXT.test(regex.source))
    return { texts: [regex.source], ignoresCase: false, areEnough: true };
  return (await import("./find-literals.ts")).findLiterals(regex);
}
