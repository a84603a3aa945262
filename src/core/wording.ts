import { closest, distance } from "fastest-levenshtein";

const EXCERPT_LENGTH = 200;
const MAX_LISTED = 40;

/** Shows control characters, other than tab and line feed, as escapes, so that input can't drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function excerpt(text: string): string {
  const start = printable(text.slice(0, EXCERPT_LENGTH)).replaceAll("\n", "\\n");
  return text.length > EXCERPT_LENGTH ? `${start}…` : start;
}

/** Messages give plain digits, which scripts can read. */
export function counted(count: number, noun: string, digits = String(count)): string {
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}

/** Fills in a sentence of `Rows.tally`. */
export function tallied(sentence: string, count: number): string {
  return sentence.replace(/\{([a-z -]+)\}/i, (_, thing) => counted(count, thing));
}

function listed(names: readonly string[]): string {
  return names.slice(0, MAX_LISTED).map(excerpt).join(", ") + (names.length > MAX_LISTED ? ", …" : "");
}

/** A sentence to append to a message, or nothing if no known name is near. */
export function suggestion(name: string, known: readonly string[]): string {
  const near =
    known.find((other) => other.toLowerCase() === name.toLowerCase() || other.endsWith(`.${name}`)) ??
    closest(name, [...known]);
  const isNear =
    near && (near.endsWith(name) || distance(name.toLowerCase(), near.toLowerCase()) <= name.length / 3 + 0.5);
  return isNear ? ` Did you mean ${excerpt(near)}?` : "";
}

export function unknownField(field: string, where: string, seen: readonly string[]): string {
  const fields = seen.length > 0 ? `\nIts fields: ${listed(seen)}` : "";
  return `${where} has no field "${field}".${suggestion(field, seen)}${fields}`;
}
