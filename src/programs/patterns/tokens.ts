// Cuts a shape into tokens: words, wildcards and marks, each with the space before it if it has one. First it masks the
// values that the kernel leaves in pieces, such as dates, URLs and sizes, so that each is one wildcard.

export const WILDCARD = "<*>";
/** The rest of a longer message is one wildcard. */
const MAX_TOKENS = 120;

/** In these sources, § stands for a wildcard. */
const regex = (source: string) => new RegExp(source.replaceAll("§", String.raw`<\*>`), "g");

const MONTH = "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?";
const WEEKDAY = "(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?";
const ZONE = "[AP]M|UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST";
const ACCENTED = "[À-ž]";
const UNIT = "[kKMGT]i?[Bb](?:/s)?|B|[nuµμm]?s|m?secs?|min";

const LEFT_IN_PIECES = regex(
  [
    // A URL, a path with a drive or a dot before it, a query string.
    String.raw`\b[a-z]{2,8}:§(?<=(?:https?|ftp|file|hdfs|wss?|tcp):§)(?:§|[^\s"'<>)\],;])*`,
    String.raw`(?:\b[A-Z]:|(?<![^ =("'])(?:\.\.?|~))§`,
    String.raw`(?:§|/\w*)\?\w+=(?:§|[^\s"'<>)\],;])*`,
    // The rest of a word that has a letter beyond ASCII.
    String.raw`(?:\b\w*${ACCENTED}+)?§(?:${ACCENTED}+[\w.-]*)+|\b\w*${ACCENTED}+§`,
    // Hexadecimal digits that happen to be all letters, by themselves or in an address.
    String.raw`\b(?:[a-f]{8,}|[A-F]{8,})\b`,
    String.raw`(?<![\w.])(?:[a-fA-F]{2}:|[a-f]{4}:)+(?=§:|:§)|(?<=(?:§|\b[a-fA-F]{2}):)(?:[a-fA-F]{2}|[a-f]{4})\b(?:(?=:)|(?<=:(?:§|\w\w):\w+))`,
    String.raw`(?<=§ (?:\w\w )?)(?:[a-f]{2}|[A-F]{2})(?=(?: [a-fA-F]{2})? §)`,
    String.raw`\b(?:(?:${WEEKDAY}),? )?(?:${MONTH})\b(?=\.? §)|\b(?:${WEEKDAY})(?=,? §)`,
    String.raw`<?§ ?(?:${ZONE}|${UNIT})(?![\w=:'-])`,
  ].join("|"),
);
/** Values side by side, as in a list or an address with a port, and a value that is said again in parentheses. */
const RUN_OF_VALUES = regex(String.raw`§(?:(?:[:#,;/~]* ?|\.+)§)+`);
const RESTATED_SIZE = regex(String.raw`(?<=§ bytes) \(§\)`);
// eslint-disable-next-line no-control-regex
const UNTIDY_SPACE = /[\0- ]{2,}|[\0-\x1f]/g;

const MARKS = String.raw`=,;:()[\]{}<>"'${"`"}|&?!#*`;
const WORD = String.raw`(?:[^ .${MARKS}]|\.(?=[^ .${MARKS}])|(?<=\w)'(?=[a-z]))+`;
/** A short text in brackets or quotes is one token, so that a name may have several words. So is an empty value. */
const ENCLOSED = [
  String.raw`(?<=\[)(?:§|[^[\]=:"<]){0,80}(?=\])`,
  String.raw`(?<=(?:^|[ =:([{,])")(?:[^ "<=:]+(?: [^ "<=:]+){0,4})?(?="(?:$|[ ,.:;)\]}]))`,
  String.raw`(?<=(?:^|[ =:([{,])')(?:[^ '<=:]+(?: [^ '<=:]+){0,4})?(?='(?:$|[ ,.:;)\]}]))`,
  String.raw`(?<=\w=)(?:§|[^ =,;&|"'<>()[\]{}]|\([^=()]*\)|\[[^=[\]]*\]|\{[^={}]*\}){1,200}(?<![.:])(?![^ ,;&|"')\]}.:])`,
  String.raw`(?<=\w=)(?=$|[ ,;])|(?<= \()(?=\))`,
];
const ENCLOSED_TOKEN = new RegExp(regex(ENCLOSED.join("|")), "y");
const PLAIN_TOKEN = new RegExp(regex(String.raw` ?(?:§|${WORD}|\.+|.)`), "ys");
const MARK = new RegExp(String.raw`^ ?(?:[${MARKS}]|\.+)$`);
const OPENERS = `["'=(`;

export function tokensOf(shape: string): string[] {
  const text = joinValues(shape.replace(UNTIDY_SPACE, " ").trim().replace(LEFT_IN_PIECES, WILDCARD));
  const tokens: string[] = [];
  let mayBeEnclosed = false;
  for (let at = 0; at < text.length || mayBeEnclosed;) {
    if (tokens.length === MAX_TOKENS) return [...tokens, ` ${WILDCARD}`];
    ENCLOSED_TOKEN.lastIndex = PLAIN_TOKEN.lastIndex = at;
    const matcher: RegExp = mayBeEnclosed && ENCLOSED_TOKEN.test(text) ? ENCLOSED_TOKEN : PLAIN_TOKEN;
    if (matcher === PLAIN_TOKEN && !matcher.test(text)) break;
    tokens.push(text.slice(at, (at = matcher.lastIndex)));
    mayBeEnclosed = matcher === PLAIN_TOKEN && OPENERS.includes(text[at - 1]);
  }
  return tokens;
}

function joinValues(text: string): string {
  return text.replace(RUN_OF_VALUES, WILDCARD).replace(RESTATED_SIZE, "");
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

export function isWildcard(token: string): boolean {
  return bare(token) === WILDCARD;
}

/** The wildcard that can take its place. */
export function wildcardFor(token: string): string {
  return token[0] === " " ? ` ${WILDCARD}` : WILDCARD;
}
