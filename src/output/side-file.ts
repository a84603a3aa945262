import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { explained, UsageError } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";

/** How each file that an option writes begins. */
const SIGNATURES = {
  "--stats": /^\{\n {2}"job": .*\n {2}"elapsedMs": /,
  "--rejects": /^\{"file":".*","line":\d+,"reason":/,
  "--report": /^<!doctype html>[^]*<meta name="generator" content="mapfold"/i,
};

/** Refuses, before any work starts, a path that is an input or holds anything but the same option's earlier file. */
export function checkSideFile(option: keyof typeof SIGNATURES, path: string, isInput: (path: string) => boolean): void {
  if (path === "-" || path === "") throw new UsageError(`${option} needs the name of a file, such as /dev/stderr`);
  explained(UsageError, `${option} can't write ${path}`, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    accessSync(stats ? path : dirname(path), constants.W_OK);
    if (stats?.isDirectory()) throw new UsageError(`${option} needs the name of a file, and ${path} is a folder`);
    if (!stats?.isFile()) return;
    if (isInput(path)) throw new UsageError(`${option} would write over the input ${path}\nName another file.`);
    const head = Buffer.alloc(8192);
    const length = withFile(path, "r", (fd) => readFully(fd, head, 0));
    if (length > 0 && !SIGNATURES[option].test(head.toString("utf8", 0, length))) {
      throw new UsageError(
        `${option} would write over ${path}, which it did not write\nName another file, or delete this one.`,
      );
    }
  });
}
