// Turns a --log-format into templates.
import { UsageError } from "../../core/errors.ts";
import { all, any, before, captured, END, labelled, not, optional, type Pattern, run, without } from "../pattern.ts";
import { type Template, type TemplateStep, visible } from "../template.ts";
import { parseApacheFormat } from "./apache.ts";
import { GAP } from "./shapes.ts";
import {
  hasMissingDash,
  isQuoted,
  type LogFormat,
  mayBeEmpty,
  parseNginxFormat,
  shapeOf,
  type Variable,
} from "./variables.ts";

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };
/** A line must have these even where they are quoted and come last. */
const ESSENTIAL = /^(ip|remote_addr|time(_local|_iso8601)?|msec|request|status)$/;
const LINE_END = all(run(/[ \t]/, 0), END);

/** Takes the format as it stands in either server's configuration file. */
export function parseLogFormat(written: string): LogFormat {
  const text = written.replace(/\\([tnr"'\\])/g, (_, letter) => ESCAPES[letter] ?? letter);
  const format = /\$[\w{]/.test(text) ? parseNginxFormat(text) : parseApacheFormat(text);
  if (format.variables.length === 0) {
    throw new UsageError(
      "--log-format has no $variable or %directive; put it in single quotes, so that the shell leaves them",
    );
  }
  const unended = format.variables.slice(0, -1).find((variable) => !variable.text);
  if (unended)
    throw new UsageError(`--log-format has nothing after $${unended.name}, so there is no telling where it ends`);
  return format;
}

/** Where a value stands in its line. */
export interface Place {
  /** A space of the format matches a run of spaces, so no value between two of them is empty. */
  joinsSpaces: boolean;
  /** The text before the value. Spaces at its end are left for the value's step to pass. */
  after: string;
  next?: Variable;
  /** Only quoted values follow, so the line may end in the spaces and quotes before them. */
  mayEnd?: boolean;
  /** It is one of those quoted values. */
  mayLack?: boolean;
}

function textPattern(text: string, joinsSpaces: boolean): Pattern {
  if (!text) return LINE_END;
  if (!joinsSpaces) return all(text);
  const pieces = text.split(/( +)/).filter(Boolean);
  return all(...pieces.map((piece, index) => (piece[0] !== " " ? piece : index < pieces.length - 1 ? GAP : " ")));
}

/** The step for one value and the text after it. */
export function stepOf(variable: Variable, { joinsSpaces, after, next, mayEnd, mayLack }: Place): TemplateStep {
  const { name, text, prefix } = variable;
  const pattern = textPattern(text, joinsSpaces);
  const shape = shapeOf(variable, next)({ text, pattern });
  // What closes the value, such as a bracket or a quote, is needed unless the value itself may be cut off.
  const closing = text.replace(/[ \t]*"$/, "");
  const early = all(mayLack ? optional('"') : closing, LINE_END);
  const ending = mayEnd ? any(pattern, early) : pattern;
  const followsGap = joinsSpaces && (after === "" || after.endsWith(" "));

  const forms = [captured(name, shape.general)];
  if (hasMissingDash(variable)) forms.unshift(all(captured(name), "-", before(ending), not(" : ")));
  if (mayBeEmpty(variable) && (isQuoted(variable) || !joinsSpaces)) forms.push(all(captured(name), before(ending)));
  const general = all(
    ...(followsGap ? [optional(GAP)] : []),
    ...(prefix ? [optional(prefix)] : []),
    labelled(`${name} (${shape.noun})`, any(...forms)),
    labelled(`${text ? visible(text) : "the end of the line"} after ${name}`, ending),
  );

  const usual = { ...shape.plain };
  // A lone dash must get to the general pattern, which knows that it is a missing value.
  if (hasMissingDash(variable) && usual.run) usual.run = { ...usual.run, members: without(usual.run.members, "-") };
  const plain = {
    ...usual,
    name,
    text,
    mayBeDash: hasMissingDash(variable),
    mayEnd: !text || mayLack || (mayEnd && !closing),
    mayEndAtQuote: mayEnd && mayLack && text.startsWith('"') && !usual.picture,
  };
  return { plain: shape.plain && !prefix ? plain : undefined, general: mayLack ? any(END, general) : general };
}

/** Further fields may follow the last fixed text, but nothing may cling to it. */
export const LAST_STEP: TemplateStep = {
  plain: { text: " ", mayEnd: true },
  general: labelled("a space or the end of the line", any(" ", "\t", END)),
};

/** The index of the first of the quoted values that end the format. */
function firstTrailing(variables: readonly Variable[]): number {
  const isTrailing = (variable: Variable, index: number) =>
    index > 0 &&
    isQuoted(variable) &&
    /^"([ \t]+")?$/.test(variable.text) &&
    /[ \t]"$/.test(variables[index - 1].text) &&
    !ESSENTIAL.test(variable.name);
  return variables.findLastIndex((variable, index) => !isTrailing(variable, index)) + 1;
}

function templateOf({ opening, variables }: LogFormat, joinsSpaces: boolean): Template {
  const trailing = firstTrailing(variables);
  const steps = variables.map((variable, index) =>
    stepOf(variable, {
      joinsSpaces,
      after: variables[index - 1]?.text ?? opening,
      next: variables[index + 1],
      mayEnd: trailing < variables.length && index + 1 >= trailing,
      mayLack: index >= trailing,
    }),
  );
  if (opening) {
    const general = labelled(visible(opening), textPattern(opening, joinsSpaces));
    steps.unshift({ plain: { text: opening }, general });
  }
  return /\S$/.test(variables.at(-1)!.text) ? [...steps, LAST_STEP] : steps;
}

/** Two spaces in a row are padding if the line fits so. If not, they may have an empty value between them. */
export function templatesOf(format: LogFormat): Template[] {
  return [templateOf(format, true), templateOf(format, false)];
}
