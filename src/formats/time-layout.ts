// Turns a `--time-format` into the steps that the kernel follows.
import { UsageError } from "../core/errors.ts";
import { MILLISECONDS, SECONDS, STEP_BLANKS, STEP_BYTE, STEP_EPOCH, STEP_FRACTION } from "../kernels/exports.ts";
import { STEP_HALF, STEP_MONTH_NAME, STEP_NUMBER, STEP_SERIAL_DAY, STEP_SHORT_YEAR } from "../kernels/exports.ts";
import { STEP_WEEKDAY, STEP_ZONE, TimeParts, USUAL_NUMBERS, USUAL_STAMPS } from "../kernels/exports.ts";

export const MAX_STEPS = 128;
const SPREADSHEET = "excel";
/** Before a fraction without a point, as in `%s%f`, the seconds are those of 2001 to 2286. */
const EPOCH_DIGITS = 10;
const ANY_DIGITS = 99;

interface Step {
  kind: number;
  operand: number;
  least: number;
  most: number;
}

export interface TimeLayout {
  steps: Step[];
  /** Which of the usual spellings can't be mistaken for this layout, as `TimeReading.usual` has it. */
  usual: number;
}

/** `part` is what the directive states. A layout states each part once. */
type Directive = Step & { part: string };

function step(kind: number, operand = 0, least = 0, most = 0): Step {
  return { kind, operand, least, most };
}

function number(part: keyof typeof TimeParts.offsets, least: number, most: number): Directive {
  return { part, ...step(STEP_NUMBER, TimeParts.offsets[part], least, most) };
}

const DIRECTIVES: Record<string, Directive> = {
  Y: number("year", 4, 4),
  y: { part: "year", ...step(STEP_SHORT_YEAR, 0, 2, 2) },
  m: number("month", 1, 2),
  b: { part: "month", ...step(STEP_MONTH_NAME) },
  d: number("day", 1, 2),
  j: number("dayOfYear", 1, 3),
  a: { part: "weekday", ...step(STEP_WEEKDAY) },
  H: number("hour", 1, 2),
  I: number("hour", 1, 2),
  p: { part: "half", ...step(STEP_HALF) },
  M: number("minute", 1, 2),
  S: number("second", 1, 2),
  f: { part: "fraction", ...step(STEP_FRACTION, 0, 1, ANY_DIGITS) },
  z: { part: "offset", ...step(STEP_ZONE) },
  Z: { part: "zone", ...step(STEP_ZONE) },
  s: { part: "epoch", ...step(STEP_EPOCH, SECONDS, 1, ANY_DIGITS) },
  Q: { part: "epoch", ...step(STEP_EPOCH, MILLISECONDS, 1, ANY_DIGITS) },
};

const SHORT_FOR: Record<string, string> = {
  A: "%a",
  B: "%b",
  c: "%a %b %e %T %Y",
  D: "%m/%d/%y",
  e: " %d",
  F: "%Y-%m-%d",
  h: "%b",
  k: " %H",
  L: "%f",
  l: " %I",
  N: "%f",
  n: " ",
  P: "%p",
  R: "%H:%M",
  r: "%I:%M:%S %p",
  T: "%H:%M:%S",
  t: " ",
};

/** A directive, with the flags and widths that only matter for writing, or else one character. */
const TOKEN = /%[-_0^:]*\d?[EO]?(.?)|./gsu;

/** Directives in their plainest form, such as `%d`, and single characters. */
function tokensOf(layout: string): string[] {
  return [...layout.matchAll(TOKEN)].flatMap(([token, letter]) => {
    if (letter === undefined) return token;
    return Object.hasOwn(SHORT_FOR, letter) ? tokensOf(SHORT_FOR[letter]) : `%${letter}`;
  });
}

function stepsOf(token: string): (Step | Directive)[] {
  if (/^\s$/.test(token)) return [step(STEP_BLANKS)];
  if (token === "%%") return [step(STEP_BYTE, token.charCodeAt(0))];
  if (!token.startsWith("%")) return [...Buffer.from(token)].map((byte) => step(STEP_BYTE, byte));
  if (Object.hasOwn(DIRECTIVES, token[1])) return [DIRECTIVES[token[1]]];
  const known = Object.keys({ ...DIRECTIVES, ...SHORT_FOR }).map((letter) => `%${letter}`);
  throw new UsageError(`--time-format has no directive "${token}". It has ${known.join(" ")} and %%`);
}

/** Refuses a layout that would leave part of a time to be guessed. */
function checkParts(parts: readonly string[], tokens: readonly string[]): void {
  const has = (part: string) => parts.includes(part);
  const twice = parts.find((part, index) => parts.indexOf(part) < index);
  const hint = "(%m is the month, %M the minute)";
  const isEpochAlone = parts.every((part) => ["epoch", "fraction", "offset", "zone"].includes(part));
  const hasDay = has("dayOfYear") || (has("month") && has("day"));
  const refusals: [unknown, string][] = [
    [parts.length === 0, `needs a layout such as '%d/%m/%Y %H:%M', or ${SPREADSHEET}`],
    [twice, `has the ${twice} twice ${hint}`],
    [has("epoch") && !isEpochAlone, "has %s or %Q, which is a whole time, beside other parts (%S is the second)"],
    [has("dayOfYear") && (has("month") || has("day")), "has %j beside a month or a day"],
    [has("day") && !has("month"), `has a day and no month ${hint}`],
    [!has("epoch") && !hasDay && (!has("year") || has("hour")), "needs a date, such as %Y-%m-%d"],
    [has("minute") && !has("hour"), `has a minute and no hour ${hint}`],
    [has("second") && !has("minute"), `has a second and no minute ${hint}`],
    [has("fraction") && !has("second") && !tokens.includes("%s"), "has %f without %S or %s"],
    [tokens.includes("%I") && !has("half"), "has %I without %p (%H is the hour from 0 to 23)"],
    [has("half") && !has("hour"), "has %p and no hour"],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(`--time-format ${message}`);
}

/** Numbers that touch must have all their digits: 1999112 could be in January or in November. */
function withFullWidths(steps: readonly Step[]): Step[] {
  const isNumber = (index: number) => steps[index]?.least > 0;
  return steps.map((each, index) => {
    if (each.kind === STEP_EPOCH && isNumber(index + 1)) return { ...each, least: EPOCH_DIGITS, most: EPOCH_DIGITS };
    const touches = isNumber(index - 1) || isNumber(index + 1);
    return each.kind === STEP_NUMBER && touches ? { ...each, least: each.most } : each;
  });
}

const ONE_NUMBER = /^(%[YymdjHMSfsQ])+(\.%f)?$/;
/** The orders of day and month that are the other way round in a usual spelling. */
const CONTRARY_ORDER = /^[^Y]*%m\.\s*%d|%Y[^%]*%d[^%]*%m/;

export function compileLayout(layout: string): TimeLayout {
  if (layout === SPREADSHEET) return { steps: [step(STEP_SERIAL_DAY)], usual: USUAL_STAMPS };
  const tokens = tokensOf(layout.trim());
  const steps = tokens.flatMap(stepsOf);
  if (steps.length > MAX_STEPS) throw new UsageError(`--time-format is longer than ${MAX_STEPS} bytes`);
  const parts = steps.flatMap((each) => ("part" in each ? each.part : []));
  checkParts(parts, tokens);
  const isOneNumber = ONE_NUMBER.test(tokens.join(""));
  const usual = (CONTRARY_ORDER.test(tokens.join("")) ? 0 : USUAL_STAMPS) | (isOneNumber ? 0 : USUAL_NUMBERS);
  return { steps: withFullWidths(steps), usual };
}

/** The layouts to try in turn on a time in an option. `undefined` stands for the usual spellings. */
export function layoutsForOption(text: string, layout: string | undefined): (string | undefined)[] {
  if (layout === undefined) return [undefined];
  const { steps, usual } = compileLayout(layout);
  // These take any number, so that a date such as 20240301 would fit them by chance.
  if (steps.some(({ kind }) => kind === STEP_EPOCH || kind === STEP_SERIAL_DAY)) return [undefined, layout];
  // Whoever has the month first in dotted dates does not mean the usual order here.
  return !(usual & USUAL_STAMPS) && /^\s*\d\d?\./.test(text) ? [layout] : [layout, undefined];
}

export function checkedLayout(layout: string): string {
  compileLayout(layout);
  return layout;
}
