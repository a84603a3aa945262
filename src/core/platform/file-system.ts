// Operations on files and folders that need another way, or patience, on some system.
import {
  type BigIntStats,
  constants,
  cpSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { resolve } from "node:path";
import { PassThrough, type Readable } from "node:stream";
import { promisify } from "node:util";
import { errorCode } from "../errors.ts";
import { systemPath } from "../file-names.ts";
import { withFile } from "../files.ts";
import { startProgram } from "./processes.ts";
import { IS_MACOS, IS_WINDOWS, library } from "./system.ts";

/** How Windows refuses while another program, such as a virus scanner, has a file open. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const REMOVAL_RETRIES = 3;

/** What is the same for every name of one file. Some file systems number inodes beyond 2^53, and some not at all. */
export function identityOf(path: string, stats: Stats | BigIntStats): string {
  if (!stats.ino) return resolve(path);
  const isRounded = typeof stats.ino === "number" && !Number.isSafeInteger(stats.ino);
  const { dev, ino } = isRounded ? statSync(systemPath(path), { bigint: true }) : stats;
  return `${dev}:${ino}`;
}

/** Windows refuses to make the root of a drive, even with `recursive`. */
export function makeFolders(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(path, { recursive: true });
}

/** Flushes the list of a folder's files. Windows can't open a folder, and needs no such flush. */
export function syncFolder(path: string): void {
  if (!IS_WINDOWS) withFile(path, "r", fsyncSync);
}

/** On Windows it tries again for up to a minute, as long as nothing is at `to`. */
export async function renamePatiently(from: string, to: string): Promise<void> {
  try {
    renameSync(from, to);
  } catch (error) {
    if (!IS_WINDOWS || !IN_USE.includes(errorCode(error)!)) throw error;
    await promisify(library("graceful-fs").rename)(from, to);
  }
}

/** Tells whether the folder is gone. What can't be removed is no reason to fail a job. */
export function removeFolder(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
    return true;
  } catch {
    return false;
  }
}

/** Frees the space of a scratch file early. */
export function removeScratchFile(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // It is gone already, or it is in use and will go with its folder.
  }
}

/**
 * Makes a file or a folder appear at `path` too. Symbolic links need rights that users of Windows lack, but hard links
 * and junctions don't. Where the file system has no links, it copies.
 */
export function linkOrCopy(target: string, path: string): void {
  try {
    if (IS_WINDOWS && statSync(target).isFile()) linkSync(target, path);
    else symlinkSync(target, path, "junction");
  } catch {
    cpSync(target, path, { recursive: true, dereference: true });
  }
}

/** Whether it is a pipe, a socket or a terminal. On Windows, `isFIFO` and `isSocket` are never true. */
export function isStream(stats: Stats): boolean {
  return !stats.isFile() && !stats.isDirectory() && !stats.isBlockDevice();
}

/** Whether a write failed because the other end of the pipe is closed. On Windows that can be "EOF". */
export function isReaderGone(error: unknown): boolean {
  return ["EPIPE", "ECONNRESET", "EOF", "ERR_STREAM_DESTROYED"].includes(errorCode(error)!);
}

/** A child has none of this process's descriptors, so one that the path stands for becomes its stdin. */
function readThroughCat(path: string): Readable {
  const descriptor = /^\/dev\/fd\/(\d+)$/.exec(path)?.[1];
  const cat = startProgram("/bin/cat", descriptor ? [] : [path], {
    stdio: [descriptor ? Number(descriptor) : "ignore", "pipe", "pipe"],
  });
  const content = new PassThrough().on("close", () => cat.kill());
  let complaint = "";
  cat.stdout?.pipe(content, { end: false });
  cat.stderr?.on("data", (text) => (complaint += text));
  cat.on("error", (error) => content.destroy(error));
  cat.on("close", (status) =>
    status === 0 ? content.end() : content.destroy(new Error(complaint.trim() || "cat failed")),
  );
  return content;
}

/**
 * Reads a named pipe without blocking a thread, which could not be interrupted. On macOS the event loop is never told
 * that the last writer has left, so there another process does the reading.
 */
export function readNamedPipe(path: string): Readable {
  if (IS_MACOS) return readThroughCat(path);
  const fd = openSync(systemPath(path), constants.O_RDONLY | constants.O_NONBLOCK);
  return new (library("node:net").Socket)({ fd, writable: false });
}

/** For a stdin that `isStream`. On macOS a pipe has links only if it has a name. */
export function readStdinStream(stats: Stats): Readable {
  return IS_MACOS && stats.isFIFO() && stats.nlink > 0 ? readThroughCat("/dev/fd/0") : process.stdin;
}
