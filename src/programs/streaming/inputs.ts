// Lists a job's input files by the rules of Hadoop's FileInputFormat.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { causeOf, errorCode, UsageError } from "../../core/errors.ts";
import { fileUri, pathOfFileUri } from "../../core/platform/names.ts";
import { LOCAL_FILES } from "../../input/file-tree.ts";
import { matchGlob } from "../../input/glob.ts";
import type { Input } from "../../input/input.ts";
import { describeFile } from "../../input/list.ts";
import { inByteOrder } from "../../input/sorted-names.ts";
import type { Configuration } from "./configuration.ts";
import { IO_ERROR, SubmitError } from "./submit-error.ts";

/** A comma that is not inside braces. */
const LIST_COMMA = /,(?![^{]*\})/;
/** Hadoop's own compressed formats. Their content does not show what they are. */
const UNREADABLE = /\.(deflate|snappy|lz4|lzo)$/i;

/** Takes a path or a `file:` URI, and refuses any other URI. */
export function localPath(name: string): string {
  if (/^(?!file:)[a-z][a-z\d+.-]+:\//i.test(name) && !existsSync(name))
    throw new UsageError(`${name} is not on this machine\nCopy it here, or mount its file system, and name the path.`);
  return pathOfFileUri(name);
}

function shown(paths: string[]): string[] {
  return inByteOrder(paths.filter((path) => !/^[._]/.test(basename(resolve(path)))));
}

/** The paths that a name stands for, or what is wrong with it. */
async function expand(name: string): Promise<string[] | string> {
  if (existsSync(name) || !/[*?[{\\]/.test(name)) {
    if (!existsSync(name)) return `Input path does not exist: ${fileUri(name)}`;
    return shown([name]).length > 0
      ? [name]
      : `Input path does not exist: ${fileUri(name)} (names that begin with _ or . are hidden)`;
  }
  // Hadoop has no **, and takes a backslash for an escape.
  const pattern = name
    .replaceAll(sep, "/")
    .replaceAll(/\\(.)|\*+/g, (_, escaped) => (escaped ? escaped.replace(/[*?[{,}]/, "[$&]") : "*"));
  const matches = shown((await matchGlob(LOCAL_FILES, pattern)).map((match) => resolve(match)));
  return matches.length > 0 ? matches : `Input Pattern ${fileUri(name)} matches 0 files`;
}

function describe(path: string, index: number): Input {
  if (UNREADABLE.test(path))
    throw new UsageError(`${path} is compressed in a format that can't be read here\nUse gzip, bzip2, zstd or xz.`);
  const input = describeFile(path, undefined);
  if (input.access === "pipe")
    throw new SubmitError(IO_ERROR, `Not a file: ${fileUri(path)}\nSave a pipe's content to a file first.`);
  // Hadoop sets no limit to what a file unpacks to.
  return { ...input, index, maxInflatedBytes: Infinity };
}

/** A file that is named twice is there twice. */
export async function listFiles(lists: string[], configuration: Configuration): Promise<Input[]> {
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
  const names = lists.flatMap((list) => list.split(LIST_COMMA)).map(localPath);
  if (names.includes("")) throw new UsageError("-input has an empty path");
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
