import { existsSync, fsyncSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCode, explained, OutputError, UsageError } from "../core/errors.ts";
import { withFile } from "../core/files.ts";
import { excerpt } from "../core/wording.ts";
import { makeOwnedFolder, removeFolder } from "./owned-folder.ts";

const SUCCESS = "_SUCCESS";
export const RESULT_FILE = /^(_SUCCESS|([A-Za-z0-9]+-[mr]|part)-\d{5,}(\.gz|\.deflate)?)$/;

function syncFolder(path: string): void {
  // Windows can't open a folder, and needs no such flush.
  if (process.platform !== "win32") withFile(path, "r", fsyncSync);
}

/** An output folder that is built under another name beside its place, and appears whole by a rename. */
export class OutputFolder {
  /** Where the files are written until `commit`. */
  readonly draft: string;
  readonly #name: string;
  readonly #path: string;
  readonly #overwrite: boolean;
  readonly #holder: string;

  /** `isInput` tells whether a path is one of the job's inputs. */
  constructor(name: string, overwrite: boolean, isInput: (path: string) => boolean) {
    this.#name = name;
    this.#overwrite = overwrite;
    this.#path = existsSync(name) ? realpathSync(name) : resolve(name);
    if (lstatSync(dirname(this.#path), { throwIfNoEntry: false })?.isFile()) {
      throw new UsageError(`can't create ${name}: ${dirname(name)} is a file`);
    }
    const input = this.#explained(() => this.#replaceableFiles()).find(isInput);
    if (input)
      throw new UsageError(`${name} holds the input ${input}, so --overwrite won't replace it\nName another --output.`);
    this.#holder = this.#explained(() => {
      mkdirSync(dirname(this.#path), { recursive: true });
      return makeOwnedFolder(dirname(this.#path));
    });
    this.draft = join(this.#holder, "new");
    this.#explained(() => mkdirSync(this.draft));
  }

  #explained<T>(action: () => T): T {
    return explained(OutputError, `can't write ${this.#name}`, action);
  }

  /** The files of an earlier result that is to be replaced. Throws if anything else is in the way. */
  #replaceableFiles(): string[] {
    if (!lstatSync(this.#path, { throwIfNoEntry: false })) return [];
    if (!this.#overwrite) throw this.#exists();
    if (!statSync(this.#path).isDirectory())
      throw new UsageError(`${this.#name} exists and is no folder\nName another --output.`);
    const entries = readdirSync(this.#path, { withFileTypes: true });
    const foreign = entries.find((entry) => !entry.isFile() || !RESULT_FILE.test(entry.name));
    if (foreign) {
      throw new UsageError(
        `${this.#name} holds ${excerpt(foreign.name)}, which mapfold did not write, so --overwrite won't replace it\nName another --output.`,
      );
    }
    return entries.map((entry) => join(this.#name, entry.name));
  }

  #exists(): UsageError {
    return new UsageError(
      `the output ${this.#name} exists already\nName another --output, or replace an earlier result with --overwrite.`,
    );
  }

  /** The files in `draft` must be flushed already. */
  commit(): void {
    this.#explained(() => {
      withFile(join(this.draft, SUCCESS), "w", () => {});
      syncFolder(this.draft);
      // Another job may put its result there at any moment. Whichever rename comes last wins, whole.
      for (let round = 0; !this.#tryRename(join(this.#holder, `old${round}`)); round++);
      syncFolder(dirname(this.#path));
    });
  }

  #tryRename(aside: string): boolean {
    try {
      if (this.#replaceableFiles().length > 0 || (this.#overwrite && existsSync(this.#path)))
        renameSync(this.#path, aside);
      renameSync(this.draft, this.#path);
      return true;
    } catch (error) {
      if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(errorCode(error)!) && existsSync(this.draft)) return false;
      if (existsSync(aside)) renameSync(aside, this.#path);
      throw error;
    }
  }

  /** Removes the draft, or the replaced result. */
  dispose(): void {
    removeFolder(this.#holder);
  }
}
