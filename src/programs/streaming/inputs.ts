// Lists a job's input files by the rules of Hadoop's FileInputFormat.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { causeOf, errorCode, UsageError } from "../../core/errors.ts";
import { leadsToHdfsFolder } from "../../core/paths.ts";
import { fileUri } from "../../core/platform/names.ts";
import { LOCAL_FILES } from "../../input/file-tree.ts";
import { isHadoopPattern, matchHadoopGlob } from "../../input/hadoop-glob.ts";
import { HDFS_FILES, inputInHdfs, splitHdfsName } from "../../input/hdfs.ts";
import type { Input } from "../../input/input.ts";
import { describeFile } from "../../input/list.ts";
import { hasForeignCodec } from "../../input/signature.ts";
import { inByteOrder } from "../../input/sorted-names.ts";
import type { Configuration } from "./configuration.ts";
import { localPath, qualified, readablePath, uriOf } from "./names.ts";
import { IO_ERROR, SubmitError } from "./submit-error.ts";

/** A comma that is not inside braces. */
const LIST_COMMA = /,(?![^{]*\})/;

function isHidden(path: string): boolean {
  return /^[._]/.test(basename(resolve(path)));
}

function shown(paths: string[]): string[] {
  return inByteOrder(paths.filter((path) => !isHidden(path)));
}

/** The local paths that a name stands for, or what is wrong with it. */
async function expand(name: string): Promise<string[] | string> {
  const [path, inHdfs] = [localPath(name), leadsToHdfsFolder(name)];
  const uri = uriOf(name);
  const pattern = inHdfs ? splitHdfsName(name)[1] : path.replaceAll(sep, "/");
  if (existsSync(path)) {
    if (isHidden(path)) return `Input path does not exist: ${uri} (names that begin with _ or . are hidden)`;
    return [await readablePath(name)];
  }
  if (!isHadoopPattern(pattern)) return `Input path does not exist: ${uri}`;
  const matches = shown(await matchHadoopGlob(inHdfs ? HDFS_FILES : LOCAL_FILES, pattern));
  if (matches.length === 0) return `Input Pattern ${uri} matches 0 files`;
  return Promise.all(matches.map((match) => (inHdfs ? inputInHdfs(match) : resolve(match))));
}

function describe(path: string, index: number): Input {
  if (hasForeignCodec(path))
    throw new UsageError(`${path} is compressed in a format that can't be read here\nUse gzip, bzip2, zstd or xz.`);
  const input = describeFile(path, undefined);
  if (input.access === "pipe")
    throw new SubmitError(IO_ERROR, `Not a file: ${fileUri(path)}\nSave a pipe's content to a file first.`);
  // Hadoop sets no limit to what a file unpacks to.
  return { ...input, index, maxInflatedBytes: Infinity };
}

/** The names in the values of `-input`. */
export function inputNames(lists: string[], configuration: Configuration): string[] {
  const names = lists.flatMap((list) => list.split(LIST_COMMA));
  if (names.includes("")) throw new UsageError("-input has an empty path");
  return names.map((name) => qualified(name, configuration));
}

/** A file that is named twice is there twice. */
export async function listFiles(names: string[], configuration: Configuration): Promise<Input[]> {
  const setting = "mapreduce.input.fileinputformat.input.dir";
  const descends = configuration.flag(`${setting}.recursive`);
  const skipsFolders = configuration.flag(`${setting}.nonrecursive.ignore.subdirs`);
  const filesAt = (path: string, isNamed: boolean): string[] => {
    if (!statSync(path).isDirectory()) return [path];
    if (isNamed || descends)
      return shown(readdirSync(path).map((name) => join(path, name))).flatMap((child) => filesAt(child, false));
    if (skipsFolders) return [];
    throw new SubmitError(
      IO_ERROR,
      `Not a file: ${fileUri(path)}\nTo read folders in folders, add -D ${setting}.recursive=true.`,
    );
  };
  const expanded = await Promise.all(names.map(expand));
  const faults = expanded.filter((paths) => typeof paths === "string");
  if (faults.length > 0) throw new SubmitError(IO_ERROR, faults.join("\n"));
  try {
    return expanded
      .flat()
      .flatMap((path) => filesAt(path, true))
      .map(describe);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new SubmitError(IO_ERROR, `can't read ${(error as NodeJS.ErrnoException).path}: ${causeOf(error)}`);
  }
}
