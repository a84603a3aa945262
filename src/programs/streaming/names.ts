// The names of files on a streaming command line: local paths, `file:` URIs, and those of the stand-in for HDFS.
import { existsSync } from "node:fs";
import { unescape } from "node:querystring";
import { UsageError } from "../../core/errors.ts";
import { leadsToHdfsFolder } from "../../core/paths.ts";
import { fileUri, pathOfFileUri } from "../../core/platform/names.ts";
import { absoluteInHdfs, HDFS_URI, hdfsUri, inputInHdfs, pathInHdfs } from "../../input/hdfs.ts";
import type { Configuration } from "./configuration.ts";

const SCHEME = /^[a-z][a-z\d+.-]+:\//i;

/** Makes a name without a scheme an `hdfs:` URI, if that is the job's file system. */
export function qualified(name: string, configuration: Configuration): string {
  const isInHdfs = !SCHEME.test(name) && leadsToHdfsFolder(configuration.text("fs.defaultFS") ?? "");
  return isInHdfs ? HDFS_URI + absoluteInHdfs(name) : name;
}

/** Decodes escapes such as `%20`, unless there is a file or folder that has them in its name. */
function decoded(path: string): string {
  const escapedPart = /^.*%[^/]*/s.exec(path)?.[0];
  return escapedPart === undefined || existsSync(escapedPart) ? path : unescape(path);
}

/** Refuses a URI that does not lead to this machine. */
export function localPath(name: string): string {
  if (leadsToHdfsFolder(name)) return pathInHdfs(name);
  if (SCHEME.test(name) && !/^file:/i.test(name) && !existsSync(name)) {
    const standIn = /^hdfs:/i.test(name) ? " For a folder in the role of HDFS, see mapfold hadoop-env --help." : "";
    throw new UsageError(
      `${name} is not on this machine\nCopy it here, or mount its file system, and name the path.${standIn}`,
    );
  }
  return /^file:/i.test(name) ? decoded(pathOfFileUri(name)) : name;
}

/** The same for what the job is to read, with all that is in it. */
export async function readablePath(name: string): Promise<string> {
  return leadsToHdfsFolder(name) ? inputInHdfs(name) : localPath(name);
}

/** As Hadoop shows the name in messages and settings. */
export function uriOf(name: string): string {
  return (leadsToHdfsFolder(name) ? hdfsUri : fileUri)(localPath(name));
}

/** As Hadoop lists them in one setting. */
export function uriList(names: string[]): string {
  return names.map((name) => uriOf(name).replaceAll(/[\\,]/g, "\\$&")).join(",");
}
