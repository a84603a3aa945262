// What a token is likely to be, judged by its spelling and its neighbours alone.
import { bare, isMark, WILDCARD } from "./tokens.ts";

/**
 * value: its place or its form shows it to be one, as after `=`. name: a word that says nothing either way.
 * symbol: written like a name in a program, as `onStart` and `RUNNING` are. wording: a word that messages are made of.
 */
export type Role = "mark" | "wildcard" | "value" | "name" | "symbol" | "wording";

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

/** Words that tell one message from another. Those that end in -ed and -ing need no entry. */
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
  trace debug info notice warn warning critical fatal`);
const INFLECTED = /^[a-z-]{3,}(?:ed|ing)$/i;
const SYMBOL = /^[A-Z][A-Z_-]+$|[a-z][A-Z]/;

const LITERALS = setOf(`
  true false null nil none undefined nan byte bytes second seconds minute minutes hour hours day days milliseconds`);
/** A host, a file or an address for mail. */
const DOTTED = /\w[.@/]\w/;
const EXCEPTION = /(?:Exception|Error)$/;
const MESSAGE_KEYS = setOf("message msg");
/** A name is likely to follow these. */
const NAMERS = setOf(`
  user username account group role host hostname node server client peer domain database table index keyspace queue topic
  service package module plugin project namespace pod container volume device interface named`);

/** The token before the one at `at`, and its place, past an opening quote or bracket. */
function introducer(tokens: readonly string[], at: number): [string, number] {
  const place = /^ ?["'`<]$/.test(tokens[at - 1] ?? "") ? at - 2 : at - 1;
  return [bare(tokens[place] ?? ""), place];
}

export function followsNamer(tokens: readonly string[], at: number): boolean {
  return NAMERS.has(introducer(tokens, at)[0].toLowerCase());
}

function isEnclosed(before: string, after: string): boolean {
  return ["[]", '""', "''", "``", "<>"].includes(before + after);
}

export function roleOf(tokens: readonly string[], at: number): Role {
  const word = bare(tokens[at]);
  if (word === WILDCARD) return "wildcard";
  if (isMark(word)) return "mark";
  const lower = word.toLowerCase();
  const [before, after = "", second = ""] = [bare(tokens[at - 1] ?? ""), tokens[at + 1], tokens[at + 2]];
  const isKey = bare(after) === "=" || (after === '"' && second === ":");
  if (isKey && !/\d/.test(word)) return "wording";
  if (EXCEPTION.test(word)) return "wording";
  const [lead, leadAt] = introducer(tokens, at);
  const key = bare(tokens[tokens[leadAt - 1] === '"' ? leadAt - 2 : leadAt - 1] ?? "");
  const isMessage = (lead === "=" || lead === ":") && MESSAGE_KEYS.has(key);
  if (!isMessage && (lead === "=" || isEnclosed(before, after))) return "value";
  if (word === "" || LITERALS.has(lower) || /\d/.test(word)) return "value";
  const isCalled = after === "(" || (after === ":" && second !== WILDCARD);
  if (DOTTED.test(word) && !isCalled && !SYMBOL.test(word)) return "value";
  if (WORDING.has(lower) || INFLECTED.test(word)) return "wording";
  if (SYMBOL.test(word) || isCalled && after === "(" && second === ")") return "symbol";
  const endsPhrase = after === "" || /^[,;)\]}]$/.test(after);
  const isLabelled = before === ":" && tokens[at - 2] !== ":" && endsPhrase;
  return isLabelled || (before === "(" && after === ")") ? "value" : "name";
}
