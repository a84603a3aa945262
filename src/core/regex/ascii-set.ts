// Sets of ASCII characters, with a bit for each.

export type AsciiSet = bigint;

const CODES = [...Array(0x80).keys()];
const ASCII = String.fromCharCode(...CODES);
const LOWER_CASE_BIT = 0x20;

export const NONE: AsciiSet = 0n;
export const ALL: AsciiSet = (1n << BigInt(CODES.length)) - 1n;

/** A byte fits if it lies between the two bounds once the bits of `fold` are set in it. */
export type Place = [lowest: number, highest: number, fold: number];

function setOf(codes: number[]): AsciiSet {
  return codes.reduce((set, code) => set | (1n << BigInt(code)), NONE);
}

export function codesIn(set: AsciiSet): number[] {
  const bits = set.toString(2);
  return CODES.filter((code) => bits[bits.length - 1 - code] === "1");
}

/** V8 says what an expression for one character matches, so cases and Unicode's classes need no rules here. */
export function matchedBy(source: string, flags: string): AsciiSet {
  return setOf((ASCII.match(new RegExp(source, `${flags}g`)) ?? []).map((character) => character.charCodeAt(0)));
}

export function fitting([lowest, highest, fold]: Place): AsciiSet {
  return setOf(CODES.filter((code) => (code | fold) >= lowest && (code | fold) <= highest));
}

/** The place that just this set fits, if there is one. */
export function placeOf(set: AsciiSet): Place | undefined {
  const codes = codesIn(set);
  if (codes.length === 0) return undefined;
  return [0, LOWER_CASE_BIT]
    .map((fold): Place => [codes[0] | fold, codes.at(-1)!, fold])
    .find((place) => fitting(place) === set);
}
