import { existsSync, fsyncSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, errorCode, explained, OutputError, UsageError } from "../core/errors.ts";
import { withFile } from "../core/files.ts";
import { checkReplacedEntry, checkReplacing, holdsInput } from "./overwriting.ts";
import { disown, makeOwnedFolder, removeFolder } from "./owned-folder.ts";

const SUCCESS = "_SUCCESS";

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
  #isStranded = false;

  /** `isInput` tells whether a path is one of the job's inputs. */
  constructor(name: string, overwrite: boolean, isInput: (path: string) => boolean) {
    this.#name = name;
    this.#overwrite = overwrite;
    this.#path = existsSync(name) ? realpathSync(name) : resolve(name);
    if (lstatSync(dirname(this.#path), { throwIfNoEntry: false })?.isFile()) {
      throw new UsageError(`can't create ${name}: ${dirname(name)} is a file`);
    }
    const input = this.#explained(() => this.#replaceableFiles()).find(isInput);
    if (input) throw holdsInput(name, input);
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
    checkReplacing(this.#name, this.#overwrite, () => statSync(this.#path).isDirectory());
    const entries = readdirSync(this.#path, { withFileTypes: true });
    for (const entry of entries) checkReplacedEntry(this.#name, entry.name, entry.isFile());
    return entries.map((entry) => join(this.#name, entry.name));
  }

  /** The files in `draft` must be flushed already. */
  commit(marksSuccess = true): void {
    this.#explained(() => {
      if (marksSuccess) withFile(join(this.draft, SUCCESS), "w", () => {});
      syncFolder(this.draft);
      // Another job may put its result there at any moment. Whichever rename comes last wins, whole.
      for (let round = 0; !this.#tryRename(join(this.#holder, `old${round}`)); round++);
      syncFolder(dirname(this.#path));
    });
  }

  #tryRename(aside: string): boolean {
    let isAside = false;
    try {
      if (this.#replaceableFiles().length > 0 || (this.#overwrite && existsSync(this.#path))) {
        renameSync(this.#path, aside);
        isAside = true;
      }
      renameSync(this.draft, this.#path);
      return true;
    } catch (error) {
      if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(errorCode(error)!) && existsSync(this.draft)) return false;
      if (isAside) this.#putBack(aside, error);
      throw error;
    }
  }

  /** If this fails too, the holder has the only copies of both results. */
  #putBack(aside: string, cause: unknown): void {
    try {
      renameSync(aside, this.#path);
    } catch {
      this.#isStranded = true;
      const kept = disown(this.#holder);
      const [earlier, latest] = [aside, this.draft].map((path) => join(kept ?? this.#holder, basename(path)));
      throw new OutputError(
        `can't write ${this.#name}: ${causeOf(cause)}, and the earlier result can't be put back\n` +
          `The earlier result is in ${earlier}, and the new one is in ${latest}. Move the one that you want to ${this.#name}` +
          (kept ? "." : " before you run another job there, which would remove both."),
        { cause },
      );
    }
  }

  /** Removes the draft, or the replaced result. */
  dispose(): void {
    if (!this.#isStranded) removeFolder(this.#holder);
  }
}
