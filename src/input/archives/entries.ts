// Which entries of an archive are read, and in what order: as in the folder that unpacking it would make.
import { InputError } from "../../core/errors.ts";
import type { Member } from "../input.ts";
import { isHidden, leftOutNotice, UNDERSCORE_RULE } from "../walk.ts";

export interface Entry {
  /** As the archive has it. It is a label, and never a path on any disk. */
  name: string;
  kind: "file" | "folder" | "special";
  /** Where its stored bytes are in the archive, and how many there are. */
  offset: number;
  bytes: number;
  modifiedMs: number;
  zip?: Member["zip"];
  /** Why it can't be read, as the rest of a sentence that begins with its name. */
  refusal?: string;
}

function levelsOf({ name }: Entry): string[] {
  return name.split("/").filter((level) => level !== "" && level !== ".");
}

function isUnderscored(entry: Entry): boolean {
  return levelsOf(entry).some((level) => level.startsWith("_"));
}

function isShown(entry: Entry): boolean {
  return entry.kind !== "folder" && !levelsOf(entry).some((level) => level !== ".." && isHidden(level));
}

export function isRead(entry: Entry): boolean {
  return entry.kind === "file" && isShown(entry) && !isUnderscored(entry);
}

export function memberName(archive: string, entry: Entry): string {
  return [archive, ...levelsOf(entry)].join("/");
}

/** These compare level by level, in byte order. */
export function orderKey(entry: Entry): string {
  return Buffer.from(levelsOf(entry).join("\0")).toString("latin1");
}

/** Entries of one name stay in the archive's order. */
function inFolderOrder<Kind extends Entry>(entries: Kind[]): Kind[] {
  return entries
    .map((entry) => ({ entry, key: orderKey(entry) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ entry }) => entry);
}

/** Chooses the members of each of a job's archives, and counts what it leaves out. */
export class MemberChoice {
  readonly #underscored: string[] = [];
  readonly #special: string[] = [];
  readonly #replaced: string[] = [];

  choose<Kind extends Entry>(archive: string, entries: Kind[]): Kind[] {
    const shown = inFolderOrder(entries.filter(isShown));
    return shown.filter((entry, index) => {
      const name = memberName(archive, entry);
      const next = shown[index + 1];
      // Names that are not UTF-8 may look the same and yet differ.
      const isReplaced = next?.kind === "file" && memberName(archive, next) === name && !name.includes("\ufffd");
      if (entry.kind === "special") this.#special.push(name);
      else if (isReplaced) this.#replaced.push(name);
      else if (isUnderscored(entry) && entry.bytes > 0) this.#underscored.push(name);
      const isChosen = isRead(entry) && !isReplaced;
      if (isChosen && entry.refusal) throw new InputError(`${name} ${entry.refusal}`);
      return isChosen;
    });
  }

  get notices(): string[] {
    return [
      ...leftOutNotice(this.#underscored, `as ${UNDERSCORE_RULE}, so is an archive`),
      ...leftOutNotice(this.#special, "an archive is read without its links and devices"),
      ...leftOutNotice(this.#replaced, "the archive has a later member of the same name"),
    ];
  }
}
