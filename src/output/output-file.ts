import { chmodSync, existsSync, linkSync, lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { causeOf, explained, OutputError, UsageError } from "../core/errors.ts";
import { renamePatiently, syncFolder } from "../core/platform/file-system.ts";
import { DraftHolder } from "./draft-holder.ts";

const PERMISSION_BITS = 0o777;

/** The file of `--to`. It is written in a hidden folder beside its place, and appears whole. */
export class OutputFile {
  /** Where the file is written until `commit`. */
  readonly draft: string;
  readonly #name: string;
  readonly #path: string;
  readonly #overwrite: boolean;
  readonly #holder: DraftHolder;

  /** `isInput` tells whether a path is one of the job's inputs. */
  constructor(name: string, overwrite: boolean, isInput: (path: string) => boolean) {
    this.#name = name;
    this.#overwrite = overwrite;
    this.#path = existsSync(name) ? realpathSync(name) : resolve(name);
    if (existsSync(name) && isInput(name))
      throw new UsageError(`--to would write over the input ${name}\nName another file.`);
    this.#holder = this.#explained(() => new DraftHolder(dirname(this.#path)));
    try {
      this.#explained(() => this.#replaceableFile());
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.draft = join(this.#holder.path, "new");
  }

  #explained<T>(action: () => T): T {
    return explained(OutputError, `can't write ${this.#name}`, action);
  }

  /** The file that is to be replaced, if there is one. Throws if anything else is in the way. */
  #replaceableFile(): Stats | undefined {
    if (!lstatSync(this.#path, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new UsageError(`${this.#name} exists and is no plain file\nName another file.`);
    if (this.#overwrite) return stats;
    throw new UsageError(`${this.#name} exists already\nName another file, or replace this one with --overwrite.`);
  }

  /** Unlike a rename, a link never replaces a file that has just appeared. Some file systems have no links. */
  #tryLink(): boolean {
    try {
      linkSync(this.draft, this.#path);
      return true;
    } catch {
      return false;
    }
  }

  /** The draft must be flushed already. */
  async commit(): Promise<void> {
    if (!this.#tryLink()) {
      const replaced = this.#explained(() => this.#replaceableFile());
      // A private file stays private.
      if (replaced) this.#explained(() => chmodSync(this.draft, replaced.mode & PERMISSION_BITS));
      await renamePatiently(this.draft, this.#path).catch((cause) => {
        throw new OutputError(`can't write ${this.#name}: ${causeOf(cause)}`, { cause });
      });
    }
    this.#explained(() => syncFolder(dirname(this.#path)));
  }

  /** Removes the draft. Returns the folder that is left, if that fails. */
  dispose(): string | undefined {
    return this.#holder.dispose();
  }
}
