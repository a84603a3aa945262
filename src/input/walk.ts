// Turns the names that a user gives into files, in input order, by the same rules on any file system.
import { sep } from "node:path";
import { InputError } from "../core/errors.ts";
import { shownName } from "../core/file-names.ts";
import { PagedList, type Sequence } from "../core/paged-list.ts";
import { isDesktopFile } from "../core/paths.ts";
import { Pauses } from "../core/pauses.ts";
import { counted, excerpt } from "../core/wording.ts";
import type { FileTree, TreeEntry } from "./file-tree.ts";
import { globMatches, isPattern } from "./glob.ts";
import { IdentitySet } from "./identity-set.ts";
import { SortedNames } from "./sorted-names.ts";

/** A folder leaves out what has such a name, and does not report it. */
export function isHidden(base: string): boolean {
  return base.startsWith(".") || isDesktopFile(base);
}

export const UNDERSCORE_RULE = "a folder is read without names that begin with _";
const SPECIAL_RULE = "a folder is read without its named pipes, sockets and devices";

export function leftOutNotice(names: Sequence<string>, reason: string): string[] {
  if (names.length === 0) return [];
  const first = excerpt(shownName(names.at(0)!));
  return [`left out ${counted(names.length, "file")} (${first}${names.length > 1 ? ", …" : ""}): ${reason}`];
}

function prefixOf(folder: string): string {
  return folder.endsWith(sep) || folder.endsWith("/")
    ? folder
    : folder + (folder.includes("/") || !folder.includes(sep) ? "/" : sep);
}

interface WalkOptions {
  /** Names a new scratch file, for a list that is too long for memory. */
  newPath?: () => string;
  signal?: AbortSignal;
}

export class Walk<Entry extends TreeEntry> {
  /** Of the files and folders that have been reached. */
  readonly identities = new IdentitySet();
  /** Of those that the current group has reached, from the second group on. */
  #groupIdentities: IdentitySet | undefined;
  readonly #tree: FileTree<Entry>;
  readonly #onFile: (name: string, entry: Entry) => void;
  readonly #newPath: WalkOptions["newPath"];
  readonly #pauses: Pauses;
  /** What folders have left out: because its name begins with an underscore, and because it may never end. */
  readonly #underscored: PagedList<string>;
  readonly #special: PagedList<string>;

  /** `onFile` is called once for each file, however many names lead to it. */
  constructor(
    tree: FileTree<Entry>,
    onFile: (name: string, entry: Entry) => void,
    { newPath, signal }: WalkOptions = {},
  ) {
    this.#tree = tree;
    this.#onFile = onFile;
    this.#newPath = newPath;
    this.#pauses = new Pauses(signal);
    this.#underscored = new PagedList(newPath);
    this.#special = new PagedList(newPath);
  }

  /** From here on, a file that earlier names have led to counts as new again. */
  beginGroup(): void {
    this.#groupIdentities = new IdentitySet();
  }

  /** Takes a file, a folder or a glob. */
  async add(name: string): Promise<void> {
    const pattern = name.split(sep).join("/");
    if (!isPattern(pattern) || (await this.#tree.find(name))) return this.#visit(name);
    const matches = new SortedNames(this.#newPath);
    for await (const match of globMatches(this.#tree, pattern)) {
      matches.add(match);
      if (this.#pauses.isDue()) await this.#pauses.pause();
    }
    if (matches.count === 0) throw new InputError(`no file matches ${shownName(name)}`);
    for (const match of matches) await this.#visit(match);
  }

  async #visit(name: string, isInFolder = false): Promise<void> {
    const entry = await this.#tree.find(name);
    if (!entry) throw await this.#tree.missing(name);
    if (isInFolder && entry.isSpecial) return this.#special.push(name);
    const isNew = this.identities.add(entry.identity);
    if (!(this.#groupIdentities?.add(entry.identity) ?? isNew)) return;
    if (!entry.isFolder) {
      this.#onFile(name, entry);
      return this.#pauses.isDue() ? this.#pauses.pause() : undefined;
    }
    const prefix = prefixOf(name);
    for (const base of await this.#shownIn(name)) {
      if (base.startsWith("_")) this.#underscored.push(prefix + base);
      else await this.#visit(prefix + base, true);
    }
  }

  async #shownIn(folder: string): Promise<SortedNames> {
    const bases = new SortedNames(this.#newPath);
    for (const base of await this.#tree.list(folder)) {
      if (!isHidden(base)) bases.add(base);
      if (this.#pauses.isDue()) await this.#pauses.pause();
    }
    return bases;
  }

  /** Says which files were left out that may have content. It comes last, since a later name may lead to one of them. */
  async notices(): Promise<string[]> {
    return [
      ...leftOutNotice(await this.#unreached(this.#underscored), UNDERSCORE_RULE),
      ...leftOutNotice(await this.#unreached(this.#special), SPECIAL_RULE),
    ];
  }

  async #unreached(names: Iterable<string>): Promise<Sequence<string>> {
    const seen = new IdentitySet();
    const leftOut = new PagedList<string>(this.#newPath);
    const look = async (name: string): Promise<void> => {
      const entry = await this.#tree.find(name);
      if (!entry || this.identities.has(entry.identity) || !seen.add(entry.identity)) return;
      if (entry.isFolder) for (const base of await this.#shownIn(name)) await look(prefixOf(name) + base);
      else if (entry.bytes > 0 || entry.isSpecial) leftOut.push(name);
    };
    // What the job doesn't read need not be readable.
    for (const name of names) await look(name).catch(() => leftOut.push(name));
    return leftOut;
  }
}
