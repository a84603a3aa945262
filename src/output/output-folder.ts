import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, errorCode, explained, OutputError, UsageError } from "../core/errors.ts";
import { withFile } from "../core/files.ts";
import { renamePatiently, syncFolder } from "../core/platform/file-system.ts";
import { DraftHolder } from "./draft-holder.ts";
import { checkReplacedEntry, checkReplacing, holdsInput } from "./overwriting.ts";
import { disown } from "./owned-folder.ts";

const SUCCESS = "_SUCCESS";

/** An output folder that is built under another name beside its place, and appears whole by a rename. */
export class OutputFolder {
  /** Where the files are written until `commit`. */
  readonly draft: string;
  readonly #name: string;
  readonly #path: string;
  readonly #overwrite: boolean;
  readonly #holder: DraftHolder;
  #isKept = false;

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
    this.#holder = this.#explained(() => new DraftHolder(dirname(this.#path)));
    this.draft = join(this.#holder.path, "new");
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
  async commit(marksSuccess = true): Promise<void> {
    this.#explained(() => {
      if (marksSuccess) withFile(join(this.draft, SUCCESS), "w", () => {});
      syncFolder(this.draft);
    });
    // Another job may put its result there at any moment. Whichever rename comes last wins, whole.
    for (let round = 0; !(await this.#tryRename(join(this.#holder.path, `old${round}`))); round++);
    this.#explained(() => syncFolder(dirname(this.#path)));
  }

  /** Returns false if another job came between. */
  async #tryRename(aside: string): Promise<boolean> {
    let isMovingIn = false;
    try {
      if (this.#replaceableFiles().length > 0 || (this.#overwrite && existsSync(this.#path)))
        await renamePatiently(this.#path, aside);
      isMovingIn = true;
      await renamePatiently(this.draft, this.#path);
      return true;
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      if (!existsSync(this.draft))
        throw new OutputError(`can't write ${this.#name}: ${causeOf(error)}`, { cause: error });
      // Windows reports a folder that is in the way as it does any other refusal.
      const isInTheWay = isMovingIn && existsSync(this.#path);
      if (isInTheWay || ["ENOTEMPTY", "EEXIST", "ENOENT"].includes(errorCode(error)!)) return false;
      throw this.#keep(error, (await this.#putBack(aside)) ? undefined : aside);
    }
  }

  /** Tells whether the earlier result, if there was one, is in its place again. */
  async #putBack(aside: string): Promise<boolean> {
    try {
      if (existsSync(aside)) await renamePatiently(aside, this.#path);
      return true;
    } catch {
      return false;
    }
  }

  /** Saves the finished result from removal, and the earlier one if it is still `aside`. The error says where they are. */
  #keep(cause: unknown, aside: string | undefined): OutputError {
    this.#isKept = true;
    const kept = disown(this.#holder.path);
    const placeOf = (path: string) => join(kept ?? this.#holder.path, basename(path));
    const whereabouts = aside
      ? ", and the earlier result can't be put back\n" +
        `The earlier result is in ${placeOf(aside)}, and the new one is in ${placeOf(this.draft)}. Move the one that you want`
      : `\nThe finished result is in ${placeOf(this.draft)}. Move it`;
    const warning = kept ? "" : " before you run another job there, which would remove it";
    return new OutputError(`can't write ${this.#name}: ${causeOf(cause)}${whereabouts} to ${this.#name}${warning}.`, {
      cause,
    });
  }

  /** Removes the draft, or the replaced result. Returns the folder that is left, if that fails. */
  dispose(): string | undefined {
    return this.#isKept ? undefined : this.#holder.dispose();
  }
}
