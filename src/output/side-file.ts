import { accessSync, constants, fstatSync, statSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { explained, UsageError } from "../core/errors.ts";
import { readFully, withFile, writeFully } from "../core/files.ts";
import { isReaderGone } from "../core/platform/file-system.ts";
import { devicePath } from "../core/platform/names.ts";

/** How each file that an option writes begins. */
const SIGNATURES = {
  "--stats": /^\{\n {2}"job": .*\n {2}"elapsedMs": /,
  "--rejects": /^\{"file":".*","line":\d+,"reason":/,
  "--report": /^<!doctype html>[^]*<meta name="generator" content="mapfold"/i,
};

const STANDARD_STREAMS = new Map([
  ["/dev/stdout", 1],
  ["/dev/stderr", 2],
]);

/**
 * The open descriptor that a path stands for. Opening such a path again would give a file a second position, so that
 * two writers overwrite each other, and fails for a socket.
 */
export function descriptorOf(path: string): number | undefined {
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(devicePath(path));
  const named = numbered ? Number(numbered[1]) : STANDARD_STREAMS.get(devicePath(path));
  if (named !== undefined) return named;
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!file?.isFile() || !file.ino) return undefined;
  return [...STANDARD_STREAMS.values()].find((fd) => {
    const { dev, ino } = fstatSync(fd, { bigint: true });
    return dev === file.dev && ino === file.ino;
  });
}

/** Replaces a file's content, or with the flag `a` adds to it. A stream is only ever added to. */
export function writeSideFile(path: string, text: string, flag: "w" | "a" = "w"): void {
  const fd = descriptorOf(path);
  if (fd === undefined) return writeFileSync(path, text, { flag });
  try {
    writeFully(fd, Buffer.from(text));
  } catch (error) {
    // As for the result, a reader that has had enough is no failure.
    if (!isReaderGone(error)) throw error;
  }
}

/** Refuses, before any work starts, a path that is an input or holds anything but the same option's earlier file. */
export function checkSideFile(option: keyof typeof SIGNATURES, path: string, isInput: (path: string) => boolean): void {
  if (path === "-" || path === "") throw new UsageError(`${option} needs the name of a file, such as /dev/stderr`);
  explained(UsageError, `${option} can't write ${path}`, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const fd = descriptorOf(path);
    if (fd === undefined) accessSync(stats ? path : dirname(path), constants.W_OK);
    // Writing nothing shows whether a descriptor is open for writing.
    else if (!fstatSync(fd).isSocket()) writeSync(fd, "");
    if (stats?.isDirectory()) throw new UsageError(`${option} needs the name of a file, and ${path} is a folder`);
    if (!stats?.isFile()) return;
    if (isInput(path)) throw new UsageError(`${option} would write over the input ${path}\nName another file.`);
    if (fd !== undefined) return;
    const head = Buffer.alloc(8192);
    const length = withFile(path, "r", (fd) => readFully(fd, head, 0));
    if (length > 0 && !SIGNATURES[option].test(head.toString("utf8", 0, length))) {
      throw new UsageError(
        `${option} would write over ${path}, which it did not write\nName another file, or delete this one.`,
      );
    }
  });
}
