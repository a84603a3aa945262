// A file name is bytes, which need not be UTF-8. In a string, each byte that is no part of a character stands as one of
// the lone surrogates U+DC80 to U+DCFF, which no text has.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { resolve, sep } from "node:path";

const STRAY_BASE = 0xdc00;
const STRAY_BYTE = /[\udc80-\udcff]/u;
const STRAY_BYTES = /[\udc80-\udcff]/gu;
const REPLACEMENT = "\ufffd";
const COMMAND_LINE = "/proc/self/cmdline";
const CHARACTER_LENGTHS = [1, 2, 3, 4];

export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return String(bytes);
  let name = "";
  for (let at = 0; at < bytes.length;) {
    const length = CHARACTER_LENGTHS.find((tried) => isUtf8(bytes.subarray(at, at + tried)));
    name += length ? bytes.toString("utf8", at, at + length) : String.fromCharCode(STRAY_BASE + bytes[at]);
    at += length ?? 1;
  }
  return name;
}

export function bytesOfName(name: string): Buffer {
  const bytesOf = (character: string) =>
    STRAY_BYTE.test(character) ? Buffer.of(character.charCodeAt(0) - STRAY_BASE) : Buffer.from(character);
  return STRAY_BYTE.test(name) ? Buffer.concat(Array.from(name, bytesOf)) : Buffer.from(name);
}

/** What a call into the file system takes for this path. */
export function systemPath(path: string): string | Buffer {
  return STRAY_BYTE.test(path) ? bytesOfName(path) : path;
}

export function statOf(path: string): Stats {
  return statSync(systemPath(path));
}

/** As text, with escapes such as `\xe9`, so that two files don't look the same. */
export function shownName(name: string): string {
  return name.replace(STRAY_BYTES, (stray) => `\\x${(stray.charCodeAt(0) - STRAY_BASE).toString(16)}`);
}

/** Node puts U+FFFD for stray bytes in the working folder's name, but can be asked for the bytes. */
function resolved(name: string): string {
  const path = resolve(name);
  return path.includes(REPLACEMENT) ? resolve(nameFromBytes(realpathSync.native(".", "buffer")), name) : path;
}

/** The folder of the last file, as named and as resolved. Most of a job's many files are in the same one. */
let last: { cwd: string; folder: string; prefix: string } | undefined;

export function absolutePath(file: string): string {
  const cwd = process.cwd();
  const folder = file.slice(0, Math.max(file.lastIndexOf("/"), file.lastIndexOf(sep)) + 1);
  const base = file.slice(folder.length);
  if (folder && last?.folder === folder && last.cwd === cwd) return last.prefix + base;
  const path = resolved(file);
  if (base && path.endsWith(sep + base)) last = { cwd, folder, prefix: path.slice(0, -base.length) };
  return path;
}

/** The words of the command line, by what Node makes of them. */
let exactWords: Map<string, string[]> | undefined;

/**
 * It does the same with the words of the command line, as when a shell expands a glob. Linux keeps their bytes.
 * Returns each word that this name may stand for, or else the name itself.
 */
export function namesBehind(name: string): string[] {
  if (!name.includes(REPLACEMENT) || !existsSync(COMMAND_LINE)) return [name];
  if (!exactWords) {
    exactWords = new Map();
    for (const word of nameFromBytes(readFileSync(COMMAND_LINE)).split("\0")) {
      const decoded = String(systemPath(word));
      exactWords.set(decoded, [...(exactWords.get(decoded) ?? []), word]);
    }
  }
  return exactWords.get(name) ?? [name];
}
