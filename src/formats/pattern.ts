// Patterns for the kernel that cuts templates, as plain data. `template.ts` lays them out in kernel memory.
//
// A pattern never gives back what it has taken: a run or a repetition is as long as it can be, and a choice keeps its
// first part that fits.

/** The lowest and the highest byte that may stand in one place. */
export type ByteRange = readonly [number, number];

export interface Run {
  kind: "run";
  /** Matches one character. All characters beyond ASCII must be members, or none. */
  members: RegExp;
  /** In bytes. */
  least: number;
  most: number;
}

export interface Picture {
  kind: "picture";
  ranges: readonly ByteRange[];
}

export type Pattern =
  | Run
  | Picture
  | { kind: "all" | "any" | "not" | "end"; parts: readonly Pattern[] }
  | { kind: "repeated"; parts: readonly Pattern[]; most: number }
  | { kind: "captured" | "labelled"; parts: readonly Pattern[]; name: string };

/** A string stands for that text. */
type Part = Pattern | string;

/** No record is this long. */
const UNBOUNDED = 2 ** 30;

const texts = new Map<string, Picture>();

/** Equal texts become one pattern, which is then laid out once. */
function patternOf(part: Part): Pattern {
  if (typeof part !== "string") return part;
  if (!texts.has(part)) texts.set(part, ranges(...Array.from(Buffer.from(part), (byte) => [byte, byte] as const)));
  return texts.get(part)!;
}

export function ranges(...places: ByteRange[]): Picture {
  return { kind: "picture", ranges: places };
}

const PICTURE_LETTERS: Record<string, string> = { 9: "09", A: "AZ", a: "az", "+": "+-" };

/** Text of a fixed width: `9` is a digit, `A` and `a` are letters, `+` is a sign, and all else is itself. */
export function picture(sample: string): Picture {
  const places = [...sample].map((letter) => PICTURE_LETTERS[letter] ?? letter + letter);
  return ranges(...places.map((ends) => [ends.charCodeAt(0), ends.charCodeAt(1)] as const));
}

export function run(members: RegExp, least = 1, most = UNBOUNDED): Run {
  return { kind: "run", members, least, most };
}

/** A class without the given characters. One beyond ASCII takes all such characters with it. */
export function without(members: RegExp, characters: string): RegExp {
  const escaped = [...Buffer.from(characters)].map((byte) =>
    byte < 0x80 ? `\\x${byte.toString(16).padStart(2, "0")}` : "\\x80-\\uffff",
  );
  return new RegExp(`(?![${escaped.join("")}])${members.source}`);
}

export function all(...parts: Part[]): Pattern {
  return parts.length === 1 ? patternOf(parts[0]) : { kind: "all", parts: parts.map(patternOf) };
}

export function any(...parts: Part[]): Pattern {
  return parts.length === 1 ? patternOf(parts[0]) : { kind: "any", parts: parts.map(patternOf) };
}

export function repeated(...parts: Part[]): Pattern {
  return { kind: "repeated", parts: [all(...parts)], most: UNBOUNDED };
}

export function optional(...parts: Part[]): Pattern {
  return { kind: "repeated", parts: [all(...parts)], most: 1 };
}

/** Fits where the parts don't, and takes nothing. */
export function not(...parts: Part[]): Pattern {
  return { kind: "not", parts: [all(...parts)] };
}

/** Fits where the parts do, and takes nothing. */
export function before(...parts: Part[]): Pattern {
  return not(not(...parts));
}

/** The text of the parts is the field `name`. */
export function captured(name: string, ...parts: Part[]): Pattern {
  return { kind: "captured", name, parts: [all(...parts)] };
}

/** Says what was expected, for the reason of a line that gets no further than here. */
export function labelled(name: string, ...parts: Part[]): Pattern {
  return { kind: "labelled", name, parts: [all(...parts)] };
}

export const END: Pattern = { kind: "end", parts: [] };
export const ANY_BYTE = ranges([0, 0xff]);
export const ANYTHING = /[^]/;

/** All up to the first place where `ending` fits, or to the end of the line. `first` is what it begins with. */
export function upTo(ending: Part, first: string): Pattern {
  return repeated(any(run(without(ANYTHING, first)), all(not(ending), ANY_BYTE)));
}
