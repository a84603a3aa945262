// What an argument of `hadoop fs` stands for: a file or folder in the stand-in for HDFS, or a local one.
import { mkdirSync, type Stats } from "node:fs";
import { basename, dirname, join, posix, resolve, sep } from "node:path";
import { MapfoldError } from "../core/errors.ts";
import { systemPath } from "../core/file-names.ts";
import { hdfsFolder, isUrl, leadsToHdfsFolder } from "../core/paths.ts";
import { fileUri, pathOfFileUri } from "../core/platform/names.ts";
import { findLocal, LOCAL_FILES } from "../input/file-tree.ts";
import { isHadoopPattern, matchHadoopGlob } from "../input/hadoop-glob.ts";
import { childInHdfs, HDFS_FILES, hdfsRoot, hdfsUri, pathInHdfs, splitHdfsName } from "../input/hdfs.ts";
import { inByteOrder } from "../input/sorted-names.ts";

export const MISSING = "No such file or directory";
export const EXISTS = "File exists";
export const IS_FOLDER = "Is a directory";
export const NOT_FOLDER = "Is not a directory";

/** Where an argument without a scheme is: on this machine, or in Hadoop's default file system. */
export type Side = "local" | "default";

export class Item {
  /** As messages and listings show it. */
  readonly name: string;
  /** Absolute, on this machine. */
  readonly path: string;
  readonly isInHdfs: boolean;
  /** As it was when the item was made. There is none if nothing has the name. */
  readonly stats: Stats | undefined;
  readonly identity: string | undefined;

  constructor(name: string, path: string, isInHdfs: boolean) {
    this.name = name;
    this.path = path;
    this.isInHdfs = isInHdfs;
    ({ stats: this.stats, identity: this.identity } = findLocal(path) ?? {});
  }

  /** What calls into the file system take. */
  get file(): string | Buffer {
    return systemPath(this.path);
  }

  get uri(): string {
    return this.isInHdfs ? hdfsUri(this.path) : fileUri(this.path);
  }

  get isFolder(): boolean {
    return this.stats?.isDirectory() ?? false;
  }

  /** A folder has none of its own. */
  get bytes(): number {
    return this.isFolder ? 0 : this.stats!.size;
  }

  get isRoot(): boolean {
    return this.path === (this.isInHdfs ? hdfsRoot() : dirname(this.path));
  }

  /** Its last level, which for a root is empty. */
  get base(): string {
    return this.isRoot ? "" : basename(this.path);
  }

  parent(): Item {
    return this.isRoot ? this : new Item(posix.dirname(this.name), dirname(this.path), this.isInHdfs);
  }

  child(base: string): Item {
    const prefix = /^\w+:(\/\/[^/]*)?/.exec(this.name)?.[0] ?? "";
    const name = prefix + posix.join(this.name.slice(prefix.length) || "/", base);
    return new Item(name, (this.isInHdfs ? childInHdfs : join)(this.path, base), this.isInHdfs);
  }

  /** The names in this folder, in order. */
  async bases(): Promise<string[]> {
    return inByteOrder([...(await LOCAL_FILES.list(this.path))]);
  }

  /** In the form of Hadoop's messages. */
  error(problem: string): MapfoldError {
    return new MapfoldError(`\`${this.name}': ${problem}`);
  }

  existing(): this {
    if (!this.stats) throw this.error(MISSING);
    return this;
  }

  /** For what is about to be made. A slash at the end of its name says that it is a folder, and there already. */
  checkParent(): void {
    if (!(this.name.endsWith("/") ? this : this.parent()).isFolder) throw this.error(`${MISSING}: \`${this.uri}'`);
  }
}

function isInHdfs(name: string, side: Side): boolean {
  if (/^file:/i.test(name)) return false;
  if (leadsToHdfsFolder(name)) return true;
  const advice =
    'Name a folder to stand in for HDFS: eval "$(mapfold hadoop-env DIR)". A local path may begin with file:.';
  if (/^hdfs:\//i.test(name)) throw new MapfoldError(`there is no HDFS for ${name}\n${advice}`);
  if (isUrl(name)) throw new MapfoldError(`No FileSystem for scheme "${name.split(":")[0]}"`);
  if (side === "local") return false;
  // A script that clears /tmp or /data of a cluster must not clear those of this machine.
  if (hdfsFolder() === undefined && name.startsWith("/"))
    throw new MapfoldError(`${name} may be in HDFS or on this machine\n${advice}`);
  return hdfsFolder() !== undefined;
}

/** Takes the name as it is, whether or not anything has it. */
export function itemNamed(name: string, side: Side = "default"): Item {
  if (!isInHdfs(name, side)) return new Item(name, resolve(pathOfFileUri(name)), false);
  // Some scripts make the home folder and others count on it, so it appears with the first name that needs it.
  if (!splitHdfsName(name)[1].startsWith("/")) mkdirSync(pathInHdfs("."), { recursive: true });
  return new Item(name, pathInHdfs(name), true);
}

/** The names that match, which may be none. A name that exists, or is no pattern, stands for itself. */
export async function namesMatching(name: string, side: Side = "default"): Promise<string[]> {
  if (!isHadoopPattern(name)) return [name];
  const literal = itemNamed(name, side);
  if (literal.stats) return [name];
  if (literal.isInHdfs) {
    const [prefix, path] = splitHdfsName(name);
    return (await matchHadoopGlob(HDFS_FILES, path)).map((match) => prefix + match);
  }
  const path = pathOfFileUri(name);
  const matches = await matchHadoopGlob(LOCAL_FILES, path.replaceAll(sep, "/"));
  return path === name ? matches : matches.map(fileUri);
}
