// What listing the inputs needs of a file system, and this machine's answer to it.
import { readdirSync, statSync } from "node:fs";
import { errorCode, explained, InputError, UsageError } from "../core/errors.ts";
import { isUrl } from "../core/paths.ts";
import { identityOf } from "../core/platform/file-system.ts";
import { GLOBS_IGNORE_CASE } from "../core/platform/names.ts";

export interface TreeEntry {
  isFolder: boolean;
  bytes: number;
  /** The same for every name of one file. */
  identity: string;
}

/** What exists and can't be read is an InputError in each method. */
export interface FileTree<Entry extends TreeEntry = TreeEntry> {
  /** Whether a glob matches names in either case. */
  ignoresCase?: boolean;
  find(name: string): Promise<Entry | undefined>;
  /** The names in a folder, without the folder's own. */
  list(folder: string): Promise<string[]>;
  /** The error for a name that `find` did not find. */
  missing(name: string): Promise<Error>;
}

/** The errors that say that nothing has this name. A pattern can be longer than any name. */
const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];

function findLocal(name: string): TreeEntry | undefined {
  try {
    const stats = statSync(name);
    return { isFolder: stats.isDirectory(), bytes: stats.size, identity: identityOf(name, stats) };
  } catch (error) {
    if (!ABSENT.includes(errorCode(error)!)) throw error;
    return undefined;
  }
}

export const LOCAL_FILES: FileTree = {
  ignoresCase: GLOBS_IGNORE_CASE,
  find: async (name) => explained(InputError, `can't read ${name}`, () => findLocal(name)),
  list: async (folder) => explained(InputError, `can't read ${folder}`, () => readdirSync(folder)),
  missing: async (name) =>
    isUrl(name)
      ? new UsageError(
          `${name} is not on this machine\nTo read it on a cluster, run the job there with --spark MASTER.`,
        )
      : new InputError(`can't read ${name}: no such file or directory`),
};
