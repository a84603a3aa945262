// How paths and the words of a command line are written.
import { resolve } from "node:path";
import { IS_WINDOWS } from "./system.ts";

/** The shells of Windows leave globs to the program, and its users expect `*.LOG` to match `a.log`. */
export const GLOBS_IGNORE_CASE = IS_WINDOWS;

/** Takes a path or a `file:` URI as Hadoop does, which decodes no percent signs. */
export function pathOfFileUri(name: string): string {
  const path = name.replace(/^file:(\/\/(localhost)?(?=\/))?/i, "");
  return IS_WINDOWS ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}

/** As Hadoop writes it: `file:/home/a.txt`, or `file:/C:/a.txt`. */
export function fileUri(path: string): string {
  return `file:${
    IS_WINDOWS
      ? resolve(path)
          .replaceAll("\\", "/")
          .replace(/^(?!\/)/, "/")
      : resolve(path)
  }`;
}

/** The absolute path, to compare with names such as /dev/stdout. On Windows it must not gain a drive. */
export function devicePath(path: string): string {
  return IS_WINDOWS ? path : resolve(path);
}

export function quotedForPosixShell(word: string): string {
  return /^[\w./-][\w./:,=@+-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/**
 * A word for the user to paste into a shell. On Windows that may be cmd.exe, which has no single quotes, or PowerShell.
 * The two share no escapes, so a word that either would act on between double quotes is left for the user to fill in.
 */
export function quotedForShell(word: string): string {
  if (!IS_WINDOWS) return quotedForPosixShell(word);
  if (/^\w[\w./:\\-]*$|^--?[a-z-]*$/.test(word)) return word;
  return /["“”„%!$`]|\\$/.test(word) ? "…" : `"${word}"`;
}
