// Cuts a shape into tokens: words, wildcards and marks, each with the space before it if it has one.
import { joinValues, shapeRegex, WILDCARD, withWholeValues } from "./values.ts";

export const SPACED_WILDCARD = ` ${WILDCARD}`;
/** The rest of a longer message is one wildcard. */
export const MAX_TOKENS = 120;

const MARKS = "=,;:()[\\]{}<>\"'`|&?!#*";
/** A dot or an apostrophe within a word belongs to it. */
const WORD = String.raw`(?:[^ .${MARKS}]|\.(?=[^ .${MARKS}])|(?<=\w)'(?=[a-z]))+`;
const PLAIN_TOKEN = shapeRegex(String.raw` ?(?:§|${WORD}|\.+|.)`, "ys");
const MARK = new RegExp(String.raw`^ ?(?:[${MARKS}]|\.+)$`);

/** After one of these, what may be a single value is one token, even if it is empty or has several words. */
const OPENERS = `["'=(`;
const inQuotes = (quote: string) =>
  String.raw`(?<=(?:^|[ =:([{,])${quote})(?:[^ ${quote}<=:]+(?: [^ ${quote}<=:]+){0,4})?(?=${quote}(?:$|[ ,.:;)\]}]))`;
const OPENED_TOKEN = shapeRegex(
  [
    String.raw`(?<=\[)(?:§|[^[\]=:"<]){0,80}(?=\])`,
    inQuotes('"'),
    inQuotes("'"),
    // A key's value, with the brackets that it opens.
    String.raw`(?<=\w=)(?:§|[^ =,;&|"'<>()[\]{}]|\([^=()]*\)|\[[^=[\]]*\]|\{[^={}]*\}){1,200}(?<![.:])(?![^ ,;&|"')\]}.:])`,
    String.raw`(?<=\w=)(?=$|[ ,;])|(?<= \()(?=\))`,
  ].join("|"),
  "y",
);

export function tokensOf(shape: string): string[] {
  const text = withWholeValues(shape);
  const tokens: string[] = [];
  let isOpened = false;
  for (let at = 0; at < text.length || isOpened;) {
    if (tokens.length === MAX_TOKENS) return [...tokens, SPACED_WILDCARD];
    OPENED_TOKEN.lastIndex = PLAIN_TOKEN.lastIndex = at;
    const matcher: RegExp = isOpened && OPENED_TOKEN.test(text) ? OPENED_TOKEN : PLAIN_TOKEN;
    if (matcher === PLAIN_TOKEN && !matcher.test(text)) break;
    tokens.push(text.slice(at, matcher.lastIndex));
    at = matcher.lastIndex;
    isOpened = matcher === PLAIN_TOKEN && OPENERS.includes(text[at - 1]);
  }
  return tokens;
}

export function patternText(tokens: readonly string[]): string {
  return joinValues(tokens.join(""));
}

/** Without the space before it. */
export function bare(token: string): string {
  return token[0] === " " ? token.slice(1) : token;
}

export function isMark(token: string): boolean {
  return MARK.test(token);
}

/** The wildcard that can take its place. */
export function wildcardFor(token: string): string {
  return token[0] === " " ? SPACED_WILDCARD : WILDCARD;
}
