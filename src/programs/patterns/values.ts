// Masks the values that the kernel leaves in pieces, such as dates, URLs and sizes, so that each is one wildcard.

export const WILDCARD = "<*>";

/** In the source, § stands for a wildcard. */
export function shapeRegex(source: string, flags = "g"): RegExp {
  return new RegExp(source.replaceAll("§", String.raw`<\*>`), flags);
}

const MONTH =
  "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?";
const WEEKDAY = "(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?";
const ZONE = "[AP]M|UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST";
const UNIT = "(?:[kKMGT]i?[Bb]|B)(?:/s)?|[nuµμm]?s|m?secs?|min";
const ACCENTED = "[À-ž]";
const REST_OF_URL = String.raw`(?:§|[^\s"'<>)\],;])*`;
const HEX_PAIR = "(?:[a-f]{2}|[A-F]{2})";

/** What each matches becomes a wildcard. Its `sign` is quicker to look for, and most shapes have none. */
const PIECES = [
  { sign: ":§", value: String.raw`\b(?:https?|ftp|file|hdfs|wss?|tcp):§${REST_OF_URL}|\b[A-Z]:§` },
  { sign: String.raw`\?`, value: String.raw`(?:§|/\w*)\?\w+=${REST_OF_URL}` },
  { sign: "[.~]§", value: String.raw`(?<![^ =("'])(?:\.\.?|~)§` },
  { sign: ACCENTED, value: String.raw`(?:\b\w*${ACCENTED}+)?§(?:${ACCENTED}[\w.-]*)+|\b\w*${ACCENTED}+§` },
  // Hexadecimal digits that happen to be all letters: by themselves, in an address, and in a dump.
  { sign: "[a-fA-F]{8}", value: String.raw`\b(?:[a-f]{8,}|[A-F]{8,})\b` },
  {
    sign: "§:(?::|§|[a-fA-F]{2})",
    value: String.raw`(?<![\w.])(?:(?:§|${HEX_PAIR}|[a-f]{4})::?){2,}(?:§|${HEX_PAIR}\b|[a-f]{4}\b)`,
  },
  { sign: ":[a-fA-F]{2}:§", value: String.raw`\b(?:${HEX_PAIR}:){2,}§` },
  { value: `§(?: ${HEX_PAIR})+(?= §)` },
  { sign: "[A-Z]", value: String.raw`\b(?:(?:${WEEKDAY}),? )?(?:${MONTH})(?=\.? §)|\b(?:${WEEKDAY})(?=,? §)` },
  { value: String.raw`<?§ ?(?:${ZONE}|${UNIT})(?![\w=:'-])` },
].map(({ sign, value }) => ({ sign: sign === undefined ? undefined : shapeRegex(sign, ""), value: shapeRegex(value) }));

/** Values side by side, as in a list or an address with a port. */
const RUN_OF_VALUES = shapeRegex(String.raw`§(?:(?:[:#,;/~]* ?|\.+)§)+`);
/** A size that is said again in another unit, which programs do only for large ones. */
const RESTATED_SIZE = ` bytes (${WILDCARD})`;
const UNTIDY_SPACE = /\s{2,}|[^\S ]/g;

export function joinValues(text: string): string {
  return text.replace(RUN_OF_VALUES, WILDCARD).replaceAll(RESTATED_SIZE, " bytes");
}

/** White space becomes single spaces, too. */
export function withWholeValues(shape: string): string {
  let text = shape.replace(UNTIDY_SPACE, " ").trim();
  PIECES.forEach(({ sign, value }) => {
    if (sign?.test(text) ?? true) text = text.replace(value, WILDCARD);
  });
  return joinValues(text);
}
