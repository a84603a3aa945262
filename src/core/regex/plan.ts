// What is worked out about a regular expression before a job starts. It is plain data, so tasks need no parser.
import { compileRegex } from "../regex.ts";
import type { Program } from "./program.ts";

export interface Literals {
  /** Every match holds at least one of these. None is empty, and each stands for just one string of UTF-8. */
  texts: string[];
  /** ASCII letters may be in either case. */
  ignoresCase: boolean;
  /** The reverse is true too: a text that holds one of them matches. */
  areEnough: boolean;
}

export interface RegexPlan {
  /** The expression as the user wrote it. */
  written: string;
  /** Fixed text that it can't match without. Searching bytes for that is much faster than matching. */
  literals?: Literals;
  /** How the kernel matches it on ASCII text, if the kernel can. */
  program?: Program;
}

/** Printable ASCII without any character that has a meaning in an expression. */
const PLAIN_TEXT = /^[ !"#%&',\-/-Z_-z~]+$/;

/** The expression must be a checked one. The parser is loaded only if it is more than plain text. */
export async function planRegex(written: string): Promise<RegexPlan> {
  if (PLAIN_TEXT.test(written)) return { written, literals: { texts: [written], ignoresCase: false, areEnough: true } };
  return { written, ...(await import("./analyse.ts")).analyse(compileRegex("", written)) };
}
