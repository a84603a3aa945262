import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, explained, OutputError } from "./errors.ts";
import { systemPath } from "./file-names.ts";

export function withFile<T>(path: string, flags: string | number, use: (fd: number) => T): T {
  const fd = openSync(systemPath(path), flags);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Fills `into` unless the file ends first, and returns how many bytes that was. */
export function readFully(fd: number, into: Uint8Array, position: number): number {
  let done = 0;
  for (let got = -1; got !== 0 && done < into.length; done += got) {
    got = readSync(fd, into, done, into.length - done, position + done);
  }
  return done;
}

const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Waits for the reader of a full pipe, even if the descriptor is set not to block. */
export function writeFully(fd: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(sleeper, 0, 0, 1);
    }
  }
}

/** Runs an operation on a scratch file, with errors that name the way out. */
export function onScratch<T>(path: string, action: () => T): T {
  const advice = "\nMake room there, or name another folder with --tmp-dir.";
  return explained(OutputError, `can't use the scratch folder ${dirname(path)}`, action, advice);
}

/** Holds no file open between calls, so a task needs only a few descriptors however many files it writes. */
export function appendToScratch(path: string, bytes: Uint8Array): void {
  onScratch(path, () => withFile(path, "a", (fd) => writeFully(fd, bytes)));
}

/** Fills `into` from a scratch file. */
export function readScratch(path: string, into: Uint8Array, position: number): void {
  if (onScratch(path, () => withFile(path, "r", (fd) => readFully(fd, into, position))) < into.length) {
    throw damagedScratch(path);
  }
}

export function damagedScratch(path: string): OutputError {
  return new OutputError(
    `the scratch file ${path} is damaged\nRun the job again. If this repeats, check that disk or name another with --tmp-dir.`,
  );
}
