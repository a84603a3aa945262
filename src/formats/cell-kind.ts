// Tells a value from a name, in the first rows of a table.

export type Kind = "missing" | "number" | "time" | "text";

/** These need only tell a value from a name, so they take more than the readers of numbers and times do. */
const MISSING = /^(|-|\\N|n\/?a|null|none|nan)$/i;
const NUMBER = /^[(+-]?[$€£¥]?[.,]?\d[\d.,' ]*(e[+-]?\d+)?[%)]?$/i;
const TIME = /^\d{1,4}([/-])\d\d?\1\d|\d:\d\d|^\d\d?[ /-][a-z]{3}[ /-]\d|^\d{8}T\d{4}/i;

export function kindOf(cell = ""): Kind {
  const text = cell.trim();
  return MISSING.test(text) ? "missing" : NUMBER.test(text) ? "number" : TIME.test(text) ? "time" : "text";
}

export const isValue = (kind: Kind) => kind === "number" || kind === "time";
