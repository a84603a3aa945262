// What listing the inputs needs of a file system, and this machine's answer to it.
import { opendirSync, type Stats } from "node:fs";
import { errorCode, explained, InputError, UsageError } from "../core/errors.ts";
import { nameFromBytes, shownName, statOf, systemPath } from "../core/file-names.ts";
import { isUrl } from "../core/paths.ts";
import { identityOf } from "../core/platform/file-system.ts";
import { GLOBS_IGNORE_CASE } from "../core/platform/names.ts";

export interface TreeEntry {
  isFolder: boolean;
  /** A named pipe, a socket or a device. */
  isSpecial?: boolean;
  bytes: number;
  /** The same for every name of one file. */
  identity: string;
}

/** What exists and can't be read is an InputError in each method. */
export interface FileTree<Entry extends TreeEntry = TreeEntry> {
  /** Whether a glob matches names in either case. */
  ignoresCase?: boolean;
  /** Whether a wildcard matches a dot at the start of a name. */
  matchesDots?: boolean;
  find(name: string): Promise<Entry | undefined>;
  /** The names in a folder, in no order and without the folder's own. They can be gone through once. */
  list(folder: string): Promise<Iterable<string>>;
  /** The error for a name that `find` did not find. */
  missing(name: string): Promise<Error>;
}

/** The errors that say that nothing has this name. A pattern can be longer than any name. */
const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];
const NAMES_AT_ONCE = 256;

type LocalEntry = TreeEntry & { stats: Stats };

export function isAbsent(error: unknown): boolean {
  return ABSENT.includes(errorCode(error)!);
}

export function findLocal(name: string): LocalEntry | undefined {
  try {
    const stats = statOf(name);
    const isFolder = stats.isDirectory();
    const isSpecial = !isFolder && !stats.isFile();
    return { isFolder, isSpecial, bytes: stats.size, identity: identityOf(name, stats), stats };
  } catch (error) {
    if (!isAbsent(error)) throw error;
    return undefined;
  }
}

function reading<T>(name: string, action: () => T): T {
  return explained(InputError, `can't read ${shownName(name)}`, action);
}

/** A few at a time, since a folder may have millions. */
function* namesIn(folder: string): Generator<string> {
  // Node takes this encoding here too, but its types don't say so.
  const options = { encoding: "buffer" as BufferEncoding, bufferSize: NAMES_AT_ONCE };
  const dir = reading(folder, () => opendirSync(systemPath(folder), options));
  try {
    for (let entry; (entry = reading(folder, () => dir.readSync()));)
      yield nameFromBytes(entry.name as unknown as Buffer);
  } finally {
    dir.closeSync();
  }
}

export const LOCAL_FILES: FileTree<LocalEntry> = {
  ignoresCase: GLOBS_IGNORE_CASE,
  find: async (name) => reading(name, () => findLocal(name)),
  list: async (folder) => namesIn(folder),
  missing: async (name) =>
    isUrl(name)
      ? new UsageError(
          `${name} is not on this machine\nTo read it on a cluster, run the job there with --spark MASTER.`,
        )
      : new InputError(`can't read ${shownName(name)}: no such file or directory`),
};
