// What each value of a web server's log may look like.
import {
  all,
  any,
  ANY_BYTE,
  ANYTHING,
  before,
  not,
  optional,
  type Pattern,
  type Picture,
  picture,
  repeated,
  type Run,
  run,
  upTo,
  without,
} from "../pattern.ts";

export interface Shape {
  /** For the reason of a bad line: "a number". */
  noun: string;
  /** The usual form. It never begins with a space, unless the value is in quotes. */
  plain?: { picture?: Picture; run?: Run; notBefore?: string };
  general: Pattern;
}

/** The fixed text after a value, as written and as a pattern. A value never takes its first character for its own. */
export interface Ending {
  text: string;
  pattern: Pattern;
}

export type ShapeBefore = (ending: Ending) => Shape;

export const GAP = run(/ /);
export const DIGITS = run(/\d/);
export const NON_BLANK = /[^ \t]/;
/** Of IPv4 and IPv6 with a port or a zone, host names, `unix:/path`, and addresses that were masked or hashed. */
export const IN_ADDRESS = /[\w.:%/@*+=[\]-]/;
const IN_STAMP = /[\w /:+.,()-]/;
const MAX_STAMP_BYTES = 64;
/** Seconds since 1970 have had this many digits since 1973. */
const EPOCH_DIGITS = 9;
const SHORTEST_IPV4 = "0.0.0.0".length;

export function runOf(noun: string, members: RegExp): ShapeBefore {
  return ({ text }) => {
    const value = run(without(members, text.slice(0, 1)));
    return { noun, plain: { run: value }, general: value };
  };
}

export const address = runOf("an address", IN_ADDRESS);
export const word = runOf("one word", NON_BLANK);
export const listItem = runOf("a list", /[^ \t,]/);
export const count = runOf("a whole number", /\d/);

/** The port follows the last colon, since an IPv6 address has colons of its own. */
export const addressBeforePort: ShapeBefore = () => {
  const group = run(without(IN_ADDRESS, ":"), 0);
  return {
    noun: "an address",
    plain: { run: run(/[\d.]/, SHORTEST_IPV4) },
    general: all(group, repeated(":", group, before(":"))),
  };
};

/** Proxies write 0 where there was no answer. */
export const status: ShapeBefore = () => ({
  noun: "three digits",
  plain: { picture: picture("999") },
  general: all(any(picture("999"), "0"), not(picture("9"))),
});

/** `usual` is a picture of the form that nginx writes. */
export function decimal(usual: string): ShapeBefore {
  return () => ({ noun: "a number", plain: { picture: picture(usual) }, general: all(DIGITS, optional(".", DIGITS)) });
}

export function stamp(sample: string): ShapeBefore {
  return ({ text, pattern }) => {
    const usual = picture(sample);
    const clock = all(DIGITS, picture(":99"));
    const epoch = all(run(/\d/, EPOCH_DIGITS), optional(".", DIGITS));
    const members = without(IN_STAMP, text.slice(0, 1));
    const hasClock = before(repeated(not(clock), any(DIGITS, run(members, 1, 1))), clock);
    // Where a space ends the stamp, the only one inside it stands before the zone.
    const written = all(hasClock, run(members, 1, MAX_STAMP_BYTES), optional(picture(" +9999")));
    return {
      noun: "a time stamp",
      plain: { picture: usual },
      general: any(all(usual, before(pattern)), written, epoch),
    };
  };
}

export const localTime = stamp("99/Aaa/9999:99:99:99 +9999");
export const isoTime = stamp("9999-99-99T99:99:99+99:99");

/** Several words, none of them a lone dash: that would be a field that has slid into this one. */
export const userName: ShapeBefore = ({ text, pattern }) => {
  const part = run(without(NON_BLANK, text.slice(0, 1)));
  const named = all(not("- "), not(picture("[9")), part);
  const words = /^ +$/.test(text) ? named : all(named, repeated(not(pattern), GAP, named));
  return {
    noun: "a user name",
    plain: { run: run(without(ANYTHING, ` ${text.replaceAll(" ", "").slice(0, 1)}`)) },
    general: any(words, "-"),
  };
};

/** A backslash hides the byte after it. Some servers leave quotes as they are, which is safe inside a word. */
export const quoted: ShapeBefore = ({ text, pattern }) => {
  const unescaped = run(/[^"\\]/);
  const escape = all("\\", optional(ANY_BYTE));
  const strict = repeated(any(unescaped, escape));
  const inWord = any(run(/[^"\\ ]/), escape, all('"', not(" ")));
  const loose = all(repeated(any(inWord, all(GAP, not('"')))), optional(GAP), before(pattern));
  return {
    noun: "text",
    plain: { run: { ...unescaped, least: 0 } },
    general: text.startsWith('" ') ? any(all(strict, before(pattern)), loose, strict) : strict,
  };
};

/** Anything up to the fixed text. */
export const freeText: ShapeBefore = ({ text, pattern }) => ({
  noun: "text",
  plain: { run: run(without(ANYTHING, ` ${text.slice(0, 1)}`)) },
  general: text ? upTo(pattern, text[0]) : run(ANYTHING, 0),
});

/** One item or several. An item may be a dash. */
export function listOf(item: ShapeBefore, separators: readonly string[]): ShapeBefore {
  return (ending) => {
    const { text } = ending;
    const { noun, plain, general } = item(ending);
    const usable = separators.filter((separator) => !text.startsWith(separator));
    const notBefore = usable.find((separator) => text && separator.startsWith(text))?.[text.length];
    const one = any(general, "-");
    return { noun, plain: { ...plain, notBefore }, general: all(one, repeated(any(...usable), one)) };
  };
}
