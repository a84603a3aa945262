import { UsageError } from "./errors.ts";

/** What other tools' expressions have, and JavaScript would silently take for plain letters. */
const FOREIGN =
  /\\[AEGHKQRZehz]|\[:(?:alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\]/;

/** JavaScript's syntax, and from other tools `(?P<name>…)` and a leading `(?i)`, `(?m)` or `(?s)`. */
export function compileRegex(option: string, written: string): RegExp {
  const [, flags = "", rest] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(written)!;
  const source = rest.replace(/\\.|\(\?P</gs, (token) => (token[0] === "(" ? "(?<" : token));
  const foreign = FOREIGN.exec(source.replaceAll("\\\\", ""))?.[0];
  if (foreign) {
    throw new UsageError(
      `${option}: JavaScript's regular expressions have no ${foreign}\nUse ^ $ \\d \\w \\s or a class such as [a-z].`,
    );
  }
  // Other tools read this as "anything but a bracket", and JavaScript as "anything".
  if (/^(?:\\.|\[(?!\^\])(?:\\.|[^\]\\])*\]|[^[\\])*\[\^\](?:\\.|[^[\\])*\]/s.test(source))
    throw new UsageError(
      `${option}: in JavaScript, [^] matches any character\nFor anything but a bracket, write [^\\]].`,
    );
  try {
    // Unicode mode never cuts a character in two, but refuses escapes that people write, such as \" and \-.
    const spelledOut = source.replace(/\\./gs, (escape) =>
      /^\\[ -/:-@[-`{-~]/.test(escape) ? `\\x${escape.charCodeAt(1).toString(16)}` : escape,
    );
    return new RegExp(spelledOut, `${flags}u`);
  } catch {
    try {
      // It refuses a bare brace too.
      return new RegExp(source, /\\[pPu]\{/.test(source) ? `${flags}u` : flags);
    } catch (error) {
      throw new UsageError(`${option}: ${(error as Error).message}`);
    }
  }
}

/** For an option's declaration. Tasks get the text, and compile it themselves. */
export function checkedRegex(written: string, option: string): string {
  compileRegex(option, written);
  return written;
}

export function groupNames(regex: RegExp): string[] {
  return Object.keys(new RegExp(`${regex.source}|`, regex.flags).exec("")!.groups ?? {});
}
