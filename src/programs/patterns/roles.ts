// What a token is likely to be, judged by its spelling and its neighbours alone.
import { WILDCARD } from "./values.ts";
import { setOf, type Token } from "./vocabulary.ts";

/**
 * value: its place or its form shows it to be one, as after `=`. name: a word that says nothing either way.
 * symbol: written like a name in a program, as `onStart` and `RUNNING` are. wording: a word that messages are made of.
 */
export type Role = "mark" | "wildcard" | "value" | "name" | "symbol" | "wording";

const MESSAGE_KEYS = setOf("message msg");
/** A name is likely to follow these. */
const NAMERS = setOf(`
  user username account group role host hostname node server client peer domain database table index keyspace queue topic
  service package module plugin project namespace pod container volume device interface named`);

const PREPOSITIONS = setOf("for from to by on at as of in into with via");
/** A verb follows a negation, and one of the attempts with "to". */
const NEGATIONS = setOf("not cannot can't couldn't");
const ATTEMPTS = setOf("unable failed trying attempting going about");
const PHRASE_END = /^[,;)\]}]?$/;
const ENCLOSURES = setOf("\"\" '' `` <>");

/** The place of the nearest token before `at` that is no quote, or a negative one. */
function leadAt(tokens: readonly Token[], at: number): number {
  do at--;
  while (at >= 0 && tokens[at].isQuote);
  return at;
}

/** That token, in lower case and without its space. */
function leadOf(tokens: readonly Token[], at: number): string {
  const place = leadAt(tokens, at);
  return place < 0 ? "" : tokens[place].lower;
}

export function followsNamer(tokens: readonly Token[], at: number): boolean {
  return NAMERS.has(leadOf(tokens, at));
}

export function followsPreposition(tokens: readonly Token[], at: number): boolean {
  return PREPOSITIONS.has(leadOf(tokens, at));
}

export function roleOf(tokens: readonly Token[], at: number): Role {
  const word = tokens[at];
  if (word.kind !== "word") return word.kind;
  if (word.hasDigit) return "value";
  const lead = leadOf(tokens, at);
  const leadBefore = leadOf(tokens, leadAt(tokens, at));
  const before = at > 0 ? tokens[at - 1].bare : "";
  const after = tokens[at + 1]?.text ?? "";
  const afterNext = tokens[at + 2]?.text;

  const isKey = tokens[at + 1]?.bare === "=" || (after === '"' && afterNext === ":");
  if (isKey || word.isException) return "wording";
  // A method of Objective-C is written -[Class method].
  if (before === "[" && tokens[at - 1].text === "[" && (leadBefore === "-" || leadBefore === "+")) return "symbol";
  const isMessage = (lead === "=" || lead === ":") && MESSAGE_KEYS.has(leadBefore);
  const around = before + after;
  const isEnclosed = around === "[]" ? !word.isWording : ENCLOSURES.has(around);
  if (word.isLiteral || (!isMessage && (lead === "=" || isEnclosed))) return "value";

  const isCall = after === "(" && afterNext === ")";
  const isSymbol = isCall || word.isSymbol;
  if (word.isDotted) return isSymbol ? "symbol" : "value";
  const isVerb = NEGATIONS.has(lead) || (lead === "to" && ATTEMPTS.has(leadBefore));
  if (isVerb || word.isWording) return "wording";
  if (isSymbol) return "symbol";

  const isLabelled = before === ":" && leadBefore !== ":" && (word.text === word.lower || PHRASE_END.test(after));
  const isInParentheses = before === "(" && after === ")";
  const hasPort = after === ":" && afterNext === WILDCARD && PREPOSITIONS.has(lead);
  const isListed = before === "," && PHRASE_END.test(after);
  return isLabelled || isListed || isInParentheses || hasPort ? "value" : "name";
}
