// The tokens that templates are learned from. Most recur in many messages, so a token's spelling is judged only once.
import { bare, isMark, SPACED_WILDCARD, wildcardFor } from "./tokens.ts";
import { WILDCARD } from "./values.ts";

export const setOf = (words: string) => new Set(words.trim().split(/\s+/));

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
const DIGIT = /\d/;
const QUOTES = setOf("\" ' ` <");

export class Token {
  readonly text: string;
  /** No other token of its vocabulary has it. */
  readonly id: number;
  /** The one that can take its place. */
  readonly wildcard: Token;
  readonly bare: string;
  readonly lower: string;
  readonly kind: "mark" | "wildcard" | "word";
  readonly isQuote: boolean;
  readonly hasDigit: boolean;
  readonly isException: boolean;
  readonly isWording: boolean;
  readonly isLiteral: boolean;
  readonly isSymbol: boolean;
  readonly isDotted: boolean;
  /** The texts of the tokens after which it has turned out to vary. It is a value after those in any message. */
  variedAfter: Set<string | undefined> | undefined;

  /** `wildcard` is left out for the wildcards themselves. */
  constructor(text: string, id: number, wildcard?: Token) {
    const word = bare(text);
    this.text = text;
    this.id = id;
    this.wildcard = wildcard ?? this;
    this.bare = word;
    this.lower = word.toLowerCase();
    this.kind = word === WILDCARD ? "wildcard" : isMark(word) ? "mark" : "word";
    this.isQuote = QUOTES.has(word);
    this.hasDigit = DIGIT.test(word);
    this.isException = EXCEPTION.test(word);
    this.isWording = WORDING.has(this.lower) || INFLECTED.test(word);
    this.isLiteral = word === "" || LITERALS.has(this.lower) || RANDOM_LETTERS.test(word);
    this.isSymbol = SYMBOL.test(word);
    this.isDotted = DOTTED.test(word);
  }
}

export function textsOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ text }) => text);
}

/** The same in every vocabulary. */
const WILDCARDS = [WILDCARD, SPACED_WILDCARD].map((text, id) => new Token(text, id));

/** It has one token for each text, so tokens can be compared with `===`. */
export class Vocabulary {
  readonly #tokens = new Map<string, Token>();
  /** By a token's text, since the token itself may be dropped and made again. */
  readonly #variedAfter = new Map<string, Set<string | undefined>>();
  #nextId = WILDCARDS.length;

  /** Starts afresh with the wildcards and these tokens. Any other that it has given out must not be used again. */
  keepOnly(kept: (readonly Token[])[]): void {
    this.#tokens.clear();
    for (const tokens of [WILDCARDS, ...kept]) tokens.forEach((token) => this.#tokens.set(token.text, token));
  }

  tokensFor(texts: readonly string[]): Token[] {
    const tokens = [];
    for (let at = 0; at < texts.length; at++) tokens.push(this.#tokens.get(texts[at]) ?? this.#add(texts[at]));
    return tokens;
  }

  noteVaried(token: Token, before: Token | undefined): void {
    this.#variedAfter.set(token.text, (token.variedAfter ??= new Set()).add(before?.text));
  }

  #add(text: string): Token {
    const token = new Token(text, this.#nextId++, this.#tokens.get(wildcardFor(text)));
    token.variedAfter = this.#variedAfter.get(text);
    this.#tokens.set(text, token);
    return token;
  }
}
