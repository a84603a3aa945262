// What makes two runs "the same job". The key is a digest of the whole step and of all that it names, so a new option
// is covered without a word here. What a result owes to an input is checked piece by piece: see `input/basis.ts`.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { serialize } from "node:v8";
import { builtFile } from "../../core/paths.ts";
import { FILE_FIELD, type ReadSpec, specOfInput } from "../../formats/spec.ts";
import type { Input } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { JobFiles } from "./job-files.ts";
import { readsClock, variablesOf } from "./surroundings.ts";

const SHORT_HASH_LENGTH = 16;

function hashOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** For telling a few things apart, or for a name that is only a hint. */
export function shortHashOf(...parts: unknown[]): string {
  return hashOf(JSON.stringify(parts)).slice(0, SHORT_HASH_LENGTH);
}

/** A text that differs for any two values that a task could tell apart. `replacements` hold at any depth. */
function textOf(value: unknown, replacements: Map<unknown, unknown>): string {
  value = replacements.get(value) ?? value;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return `${typeof value} ${Object.is(value, -0) ? "-0" : value}`;
  const kind = Object.prototype.toString.call(value);
  // A date, a regular expression or an array of bytes shows its content only when it is serialised.
  if (!/ (Object|Array|Map|Set)]$/.test(kind)) return `${kind}(${hashOf(serialize(value))})`;
  const entries = value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value);
  const texts = entries.map(([key, member]) => `${textOf(key, replacements)}:${textOf(member, replacements)}`);
  return `${kind}{${texts.join()}}`;
}

function runtime(): unknown {
  const offsets = [0, 6].map((month) => new Date(2020, month).getTimezoneOffset());
  const build = readFileSync(builtFile("build-id"), "utf8");
  return [build, process.arch, process.versions, offsets];
}

/** The plan turns a length such as `2h` into a time of this form. A user who writes that form is treated alike. */
function isExactTime(text: string | undefined): text is string {
  return text !== undefined && new Date(text).toJSON() === text;
}

export class JobKey {
  readonly hash: string;
  /** The times of `--since` and `--until` that `hash` leaves out, since `2h` is another time in each run. */
  readonly bounds: number[] = [];
  readonly usesFileField: boolean;
  /** The step reads something that an earlier phase of this very run has made. */
  readonly usesScratch: boolean;
  readonly readsClock: boolean;
  readonly #step: Step;
  readonly #formatHashes = new Map<ReadSpec, string>();

  /** `limits` are those of the step's tasks. */
  constructor(step: Step, limits: object, { standIns, digest, code }: JobFiles, scratch: string) {
    this.#step = step;
    const replacements = new Map<unknown, unknown>(standIns);
    if (step.timeWindow) replacements.set(step.timeWindow, this.#withoutBounds(step.timeWindow));
    for (const { spec } of step.formats) this.#formatHashes.set(spec, shortHashOf(textOf(spec, replacements)));
    // Which input has which format changes with the list of inputs, so that is checked piece by piece.
    const formats = [...new Set(this.#formatHashes.values())];
    const text = textOf([{ ...step, formats }, limits, digest], replacements);
    // The step has the text of each expression.
    const allCode = `${code}\n${text}`;
    this.hash = hashOf(JSON.stringify([runtime(), variablesOf(allCode)]) + text);
    this.readsClock = readsClock(allCode);
    this.usesFileField = new RegExp(String.raw`\b${FILE_FIELD}\b`).test(text);
    this.usesScratch = text.includes(JSON.stringify(scratch).slice(0, -1));
  }

  #withoutBounds(window: NonNullable<Step["timeWindow"]>): object {
    const takeOut = (text: string | undefined) => (isExactTime(text) ? this.bounds.push(Date.parse(text)) : text);
    return { ...window, since: takeOut(window.since), until: takeOut(window.until) };
  }

  /** Stands for how the input is read. */
  formatOf({ index, encoding = "" }: Input): string {
    return this.#formatHashes.get(specOfInput(this.#step.formats, index))! + encoding;
  }
}
