// Turns the names that a user gives into files, in input order, by the same rules on any file system.
import { sep } from "node:path";
import { InputError } from "../core/errors.ts";
import { isDesktopFile } from "../core/paths.ts";
import { counted, excerpt } from "../core/wording.ts";
import type { FileTree, TreeEntry } from "./file-tree.ts";
import { isPattern, matchGlob } from "./glob.ts";

export function inByteOrder(names: string[]): string[] {
  return names
    .map((name) => Buffer.from(name))
    .sort(Buffer.compare)
    .map(String);
}

/** A folder leaves out what has such a name, and does not report it. */
export function isHidden(base: string): boolean {
  return base.startsWith(".") || isDesktopFile(base);
}

export const UNDERSCORE_RULE = "a folder is read without names that begin with _";

export function leftOutNotice(names: readonly string[], reason: string): string[] {
  if (names.length === 0) return [];
  return [
    `left out ${counted(names.length, "file")} (${excerpt(names[0])}${names.length > 1 ? ", …" : ""}): ${reason}`,
  ];
}

export class Walk<Entry extends TreeEntry> {
  /** Of the files and folders that have been reached. */
  readonly identities = new Set<string>();
  readonly #tree: FileTree<Entry>;
  readonly #onFile: (name: string, entry: Entry) => void;
  /** What folders have left out because its name begins with an underscore. */
  readonly #underscored: string[] = [];

  /** `onFile` is called once for each file, however many names lead to it. */
  constructor(tree: FileTree<Entry>, onFile: (name: string, entry: Entry) => void) {
    this.#tree = tree;
    this.#onFile = onFile;
  }

  /** Takes a file, a folder or a glob. */
  async add(name: string): Promise<void> {
    const pattern = name.split(sep).join("/");
    if (!isPattern(pattern) || (await this.#tree.find(name))) return this.#visit(name);
    const matches = await matchGlob(this.#tree, pattern);
    if (matches.length === 0) throw new InputError(`no file matches ${name}`);
    for (const match of inByteOrder(matches)) await this.#visit(match);
  }

  async #visit(name: string): Promise<void> {
    const entry = await this.#tree.find(name);
    if (!entry) throw await this.#tree.missing(name);
    if (this.identities.size === this.identities.add(entry.identity).size) return;
    if (!entry.isFolder) return this.#onFile(name, entry);
    for (const { base, child } of await this.#childrenOf(name)) {
      if (base.startsWith("_")) this.#underscored.push(child);
      else await this.#visit(child);
    }
  }

  async #childrenOf(folder: string): Promise<{ base: string; child: string }[]> {
    const prefix = folder.endsWith(sep) || folder.endsWith("/") ? folder : folder + (folder.includes(sep) ? sep : "/");
    const bases = (await this.#tree.list(folder)).filter((base) => !isHidden(base));
    return inByteOrder(bases).map((base) => ({ base, child: prefix + base }));
  }

  /** Says which files were left out that have content. It comes last, since a later name may lead to one of them. */
  async notices(): Promise<string[]> {
    const seen = new Set(this.identities);
    const leftOut: string[] = [];
    const look = async (name: string): Promise<void> => {
      const entry = await this.#tree.find(name);
      if (!entry || seen.size === seen.add(entry.identity).size) return;
      if (entry.isFolder) for (const { child } of await this.#childrenOf(name)) await look(child);
      else if (entry.bytes > 0) leftOut.push(name);
    };
    // What the job doesn't read need not be readable.
    for (const name of this.#underscored) await look(name).catch(() => leftOut.push(name));
    return leftOutNotice(leftOut, UNDERSCORE_RULE);
  }
}
