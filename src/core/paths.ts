import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that this code lies in, and its file: as source, in the bundle, or in one of its chunks. */
const OWN_PLACE = /(?:src[\\/]core|dist(?:[\\/]chunks)?)[\\/][^\\/]+$/;

/** The path of a built file. Asking Node's resolver would cost each thread a twentieth of a small job's time. */
export function builtFile(name: string): string {
  return join(fileURLToPath(import.meta.url).replace(OWN_PLACE, "dist"), name);
}

/** Whether the path is the folder's own or leads into it, going by the names alone. */
export function isWithin(path: string, folder: string): boolean {
  return (resolve(path) + sep).startsWith(resolve(folder) + sep);
}

export function isUrl(name: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(name);
}

/** Whether Finder or Explorer puts a file of this name into folders, unasked. */
export function isDesktopFile(name: string): boolean {
  return /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i.test(name);
}

/** The folder that stands in for HDFS in a job on this machine, if `mapfold hadoop-env` has named one. */
export function hdfsFolder(): string | undefined {
  return process.env.MAPFOLD_HDFS || undefined;
}

/** Whether the name is an `hdfs:` URI, and there is a folder for it to lead into. */
export function leadsToHdfsFolder(name: string): boolean {
  return /^hdfs:\//i.test(name) && hdfsFolder() !== undefined;
}
