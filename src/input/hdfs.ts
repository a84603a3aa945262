// A local folder in the role of HDFS. Every name becomes a local path here, and none may lead out of the folder.
import { lstatSync, readdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join, posix, resolve, sep } from "node:path";
import { explained, InputError } from "../core/errors.ts";
import { nameFromBytes, shownName, systemPath } from "../core/file-names.ts";
import { hdfsFolder } from "../core/paths.ts";
import { type FileTree, isAbsent, LOCAL_FILES } from "./file-tree.ts";
import { isPattern, matchGlob } from "./glob.ts";
import { inByteOrder } from "./sorted-names.ts";

/** The address in Hadoop's guide to a single node. It is only ever printed, and names may have any other. */
export const HDFS_URI = "hdfs://localhost:9000";

export function hadoopUser(): string {
  try {
    return process.env.HADOOP_USER_NAME || userInfo().username;
  } catch {
    // A container may run as a user that has no name.
    return process.env.USER || "hadoop";
  }
}

export function hdfsRoot(): string {
  return resolve(hdfsFolder()!);
}

/** The scheme and host of an `hdfs:` URI, if the name is one, and its path. */
export function splitHdfsName(name: string): [prefix: string, path: string] {
  const prefix = /^hdfs:(\/\/[^/]*)?/i.exec(name)?.[0] ?? "";
  return [prefix, name.slice(prefix.length) || (prefix && "/")];
}

/** A relative path begins in the user's home folder. */
export function absoluteInHdfs(path: string): string {
  return path.startsWith("/") ? path : `/user/${hadoopUser()}/${path}`;
}

/** For a local path within `root`. */
export function hdfsUri(path: string, root = hdfsRoot()): string {
  return HDFS_URI + posix.join("/", path.slice(root.length).replaceAll(sep, "/"));
}

function linkRefusal(path: string): InputError {
  return new InputError(`${shownName(hdfsUri(path))} is a symbolic link, which is not followed in ${hdfsRoot()}`);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(systemPath(path)).isSymbolicLink();
  } catch (error) {
    if (isAbsent(error)) return false;
    throw error;
  }
}

/** The local path of one name in a folder, which must itself have come from this module. */
export function childInHdfs(folder: string, base: string): string {
  // On Windows a backslash would begin another level.
  if (base === ".." || base.includes(sep)) throw new InputError(`the name ${base} leads out of ${hdfsRoot()}`);
  const path = join(folder, base);
  if (explained(InputError, `can't read ${shownName(path)}`, () => isLink(path))) throw linkRefusal(path);
  return path;
}

/** The local path for an `hdfs:` URI, or for a path in HDFS. It need not exist. */
export function pathInHdfs(name: string): string {
  // Once the path is relative, a .. that would pass the root stays in it, and is refused.
  const levels = posix.normalize(`.${absoluteInHdfs(splitHdfsName(name)[1])}`).split("/");
  if (levels[0] === "..") throw new InputError(`${shownName(name)} leads out of ${hdfsRoot()}`);
  return levels.reduce(childInHdfs, hdfsRoot());
}

/** The same for a job's output, which is built beside its place. */
export function outputInHdfs(name: string): string {
  const path = pathInHdfs(name);
  if (path === hdfsRoot()) throw new InputError(`the output can't be ${name}, the root of the file system`);
  return path;
}

function refuseLinksIn(folder: string): void {
  for (const entry of readdirSync(systemPath(folder), { withFileTypes: true, encoding: "buffer" })) {
    const path = join(folder, nameFromBytes(entry.name));
    if (entry.isSymbolicLink()) throw linkRefusal(path);
    if (entry.isDirectory()) refuseLinksIn(path);
  }
}

/** The same for what a job reads. A job follows the links in a folder, so there must be none. */
export async function inputInHdfs(name: string): Promise<string> {
  const path = pathInHdfs(name);
  if ((await LOCAL_FILES.find(path))?.isFolder) explained(InputError, `can't read ${name}`, () => refuseLinksIn(path));
  return path;
}

/** Takes paths in HDFS. Their case matters on every system. */
export const HDFS_FILES: FileTree = {
  find: async (name) => LOCAL_FILES.find(pathInHdfs(name)),
  list: async (folder) => LOCAL_FILES.list(pathInHdfs(folder)),
  missing: async (name) => new InputError(`can't read ${shownName(name)}: no such file or directory in ${hdfsRoot()}`),
};

/** The local files and folders that an `hdfs:` input of one of mapfold's own commands stands for. */
export async function inputsInHdfs(name: string): Promise<string[]> {
  const [, path] = splitHdfsName(name);
  if (await HDFS_FILES.find(name)) return [await inputInHdfs(name)];
  if (!isPattern(path)) throw await HDFS_FILES.missing(name);
  const matches = inByteOrder(await matchGlob(HDFS_FILES, path));
  if (matches.length === 0) throw new InputError(`no file matches ${shownName(name)}`);
  return Promise.all(matches.map(inputInHdfs));
}
