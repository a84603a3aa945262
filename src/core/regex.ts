import { UsageError } from "./errors.ts";

export function compileRegex(option: string, source: string): RegExp {
  try {
    // Unicode mode refuses escapes that people write, such as \" and \-, so it is on only where it is needed.
    return new RegExp(source.replaceAll("(?P<", "(?<"), /\\[pPu]\{/.test(source) ? "u" : "");
  } catch (error) {
    throw new UsageError(`${option}: ${(error as Error).message}`);
  }
}

export function groupNames(regex: RegExp): string[] {
  return Object.keys(new RegExp(`${regex.source}|`, regex.flags).exec("")!.groups ?? {});
}
