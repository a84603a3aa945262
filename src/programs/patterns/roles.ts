// What a token is likely to be, judged by its spelling and its neighbours alone.
import { bare, isMark } from "./tokens.ts";
import { WILDCARD } from "./values.ts";

/**
 * value: its place or its form shows it to be one, as after `=`. name: a word that says nothing either way.
 * symbol: written like a name in a program, as `onStart` and `RUNNING` are. wording: a word that messages are made of.
 */
export type Role = "mark" | "wildcard" | "value" | "name" | "symbol" | "wording";

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

/** Words that tell one message from another, and the lone dash. Those that end in -ed and -ing need no entry. */
const WORDING = setOf(`
  a an the no not all any some is are was were be has have had will can cannot can't could does did do to from for of in out
  on off at by with without into via as and or but if up down over under before after now still already again too only
  start starts stop stops begin end open close read write send sent receive get got set put add remove create delete drop
  insert update load save store push pull enter exit leave left join lock unlock acquire release enable disable allow deny
  accept reject connect disconnect attach detach mount unmount pause resume suspend sleep wake init startup shutdown restart
  reload commit rollback abort cancel retry skip login logout logon logoff upload download import export install upgrade
  request response reply input output hit miss success successful successfully failure fail fails error errors ok done
  complete lost found timeout valid invalid good bad new old first last next high low min max minimum maximum full empty
  online offline active inactive idle busy ready alive dead available unavailable local remote locally remotely public private
  internal external primary secondary source target destination client server memory disk cpu file directory data
  - trace debug info notice warn warning critical fatal`);
const INFLECTED = /^[a-z-]{3,}(?:ed|ing)$/i;
const SYMBOL = /^[A-Z][A-Z_-]+$|[a-z][A-Z]|_.*_/;

/** Values that are spelt as words, and units that change with their number. */
const LITERALS = setOf(`
  true false null nil none undefined nan byte bytes second seconds minute minutes hour hours day days milliseconds`);
/** A host, a file or an address for mail. */
const DOTTED = /\w[.@/]\w/;
/** Their case changes too often for a symbol. */
const RANDOM_LETTERS = /^(?=[A-Za-z]{10,64}$)(?!.*[a-z]{5})(?=(?:.*?[a-z][A-Z]){2})(?=.*[A-Z][a-z]?[A-Z].*[A-Z])/;
const EXCEPTION = /(?:Exception|Error)$/;
const MESSAGE_KEYS = setOf("message msg");
/** A name is likely to follow these. */
const NAMERS = setOf(`
  user username account group role host hostname node server client peer domain database table index keyspace queue topic
  service package module plugin project namespace pod container volume device interface named`);

const PREPOSITIONS = setOf("for from to by on at as of in into with via");
/** A verb follows a negation, and one of the attempts with "to". */
const NEGATIONS = setOf("not cannot can't couldn't");
const ATTEMPTS = setOf("unable failed trying attempting going about");
const QUOTES = ['"', "'", "`", "<"];
const PHRASE_END = /^[,;)\]}]?$/;
const ENCLOSURES = setOf("\"\" '' `` <>");

/** The tokens before the one at `at`, the nearest first, without quotes and spaces. */
function leadOf(tokens: readonly string[], at: number): [string, string] {
  const lead: string[] = [];
  for (let place = at - 1; place >= 0 && lead.length < 2; place--) {
    const token = bare(tokens[place]);
    if (!QUOTES.includes(token)) lead.push(token.toLowerCase());
  }
  return [lead[0] ?? "", lead[1] ?? ""];
}

export function followsNamer(tokens: readonly string[], at: number): boolean {
  return NAMERS.has(leadOf(tokens, at)[0]);
}

export function followsPreposition(tokens: readonly string[], at: number): boolean {
  return PREPOSITIONS.has(leadOf(tokens, at)[0]);
}

export function roleOf(tokens: readonly string[], at: number): Role {
  const word = bare(tokens[at]);
  if (word === WILDCARD) return "wildcard";
  if (isMark(word)) return "mark";
  const lower = word.toLowerCase();
  const [before, after = "", afterNext] = [bare(tokens[at - 1] ?? ""), tokens[at + 1], tokens[at + 2]];
  const [lead, leadBefore] = leadOf(tokens, at);

  const isKey = bare(after) === "=" || (after === '"' && afterNext === ":");
  if (/\d/.test(word)) return "value";
  if (isKey || EXCEPTION.test(word)) return "wording";
  // A method of Objective-C is written -[Class method].
  if (before === "[" && tokens[at - 1] === "[" && (leadBefore === "-" || leadBefore === "+")) return "symbol";
  const isMessage = (lead === "=" || lead === ":") && MESSAGE_KEYS.has(leadBefore);
  const isWording = WORDING.has(lower) || INFLECTED.test(word);
  const isEnclosed = before + after === "[]" ? !isWording : ENCLOSURES.has(before + after);
  if (!isMessage && (lead === "=" || isEnclosed)) return "value";
  if (word === "" || LITERALS.has(lower) || RANDOM_LETTERS.test(word)) return "value";

  const isCall = after === "(" && afterNext === ")";
  const isSymbol = isCall || SYMBOL.test(word);
  if (DOTTED.test(word)) return isSymbol ? "symbol" : "value";
  const isVerb = NEGATIONS.has(lead) || (lead === "to" && ATTEMPTS.has(leadBefore));
  if (isVerb || isWording) return "wording";
  if (isSymbol) return "symbol";

  const isLabelled = before === ":" && leadBefore !== ":" && (tokens[at] === lower || PHRASE_END.test(after));
  const isInParentheses = before === "(" && after === ")";
  const hasPort = after === ":" && afterNext === WILDCARD && PREPOSITIONS.has(lead);
  const isListed = before === "," && PHRASE_END.test(after);
  return isLabelled || isListed || isInParentheses || hasPort ? "value" : "name";
}
