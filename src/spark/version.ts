import type { FileStatus } from "./hadoop-files.ts";

/** Stands in for an input's inode, which Hadoop does not tell. */
export function versionOf({ bytes, modifiedMs }: FileStatus): string {
  return `${bytes}@${modifiedMs}`;
}
