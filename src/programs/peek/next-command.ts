// The command that `peek` offers to try next. It is pasted into a shell, so all that comes from the input is quoted.
import { statSync } from "node:fs";
import { flagName } from "../../core/options.ts";
import { quotedForShell } from "../../core/platform/names.ts";
import { type FormatId, FORMATS } from "../../formats/registry.ts";
import { isPosition } from "../../formats/spec.ts";
import type { Input } from "../../input/input.ts";

/** What people usually count a log by. */
const USUAL_KEYS = ["level", "status", "sc-status", "app", "service"];
const CONTROL_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\0": "\\0", "\\": "\\\\" };
/** These can't be shown as they are. */
const UNSEEN = /[\p{Cc}\p{Cf}\ufffd]/u;

/** Options as they are written on a command line. */
export function readingArguments(options: Record<string, unknown>): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${flagName(name, {})}`;
    if (value === undefined || typeof value === "boolean") return value ? flag : [];
    const texts =
      typeof value === "object" ? Object.entries(value!).map((pair) => pair.join("=")) : [`${value as string}`];
    const takesEscapes = name === "separator" || name === "recordDelimiter";
    return texts
      .map((text) => (takesEscapes ? text.replace(/[\t\n\r\0\\]/g, (found) => CONTROL_ESCAPES[found]) : text))
      .flatMap((text) => (text.startsWith("-") ? `${flag}=${text}` : [flag, text]));
  });
}

/** A field whose values repeat, if there is one. `values` has the texts that each field was seen with. */
function keyOf(values: ReadonlyMap<string, ReadonlySet<string>>): string | undefined {
  // In --by, commas and colons have a meaning, and a leading dash would begin another option.
  const usable = [...values.keys()].filter((name) => /^[^\s,:-][^,:]*$/.test(name) && !UNSEEN.test(name));
  const filled = usable.filter((name) => values.get(name)!.size > 0);
  const [fewest] = filled
    .filter((name) => values.get(name)!.size > 1)
    .sort((a, b) => values.get(a)!.size - values.get(b)!.size);
  return USUAL_KEYS.find((name) => filled.includes(name)) ?? fewest ?? filled[0];
}

/** What a command can name. For a member that is its archive, with which its own name begins. */
function fileOf({ name, member }: Input): string {
  if (!member) return name;
  const prefixes = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
  return prefixes.find((prefix) => statSync(prefix, { throwIfNoEntry: false })?.isFile()) ?? "-";
}

export function nextCommand(
  input: Input,
  format: FormatId,
  reading: string[],
  values: ReadonlyMap<string, ReadonlySet<string>>,
): string {
  const [file, key] = [fileOf(input), keyOf(values)];
  // A field's number says nothing of the format, so a table's has to be named.
  const isUntold = key !== undefined && isPosition(key) && FORMATS[format].isTable && !reading.includes("--format");
  const path = UNSEEN.test(file) ? "FILE" : /^-./.test(file) ? `./${file}` : file;
  const words = [
    ...(key === undefined ? [] : ["--by", key, "--top", "10"]),
    ...(isUntold ? ["--format", format] : []),
    ...reading,
    path,
  ];
  return ["mapfold group", ...words.map(quotedForShell)].join(" ");
}
