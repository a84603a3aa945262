import { createWriteStream, openSync, rmSync } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { causeOf, errorCode, OutputError, UsageError } from "../core/errors.ts";

/** A reader that stops early, as `head` does, is no failure. */
export async function writeToStream(blocks: Iterable<Buffer>, stream: Writable): Promise<void> {
  try {
    await pipeline(blocks, stream);
  } catch (error) {
    if (errorCode(error) !== "EPIPE") throw new OutputError(`can't write the data: ${causeOf(error)}`);
  }
}

/** Refuses a path that exists, and deletes the file again if it can't be finished. */
export async function writeToNewFile(blocks: Iterable<Buffer>, path: string, signal?: AbortSignal): Promise<void> {
  let fd: number | undefined;
  try {
    fd = openSync(path, "wx");
    await pipeline(blocks, createWriteStream(path, { fd }), { signal });
  } catch (error) {
    if (fd !== undefined) rmSync(path, { force: true });
    if (errorCode(error) === "EEXIST") throw new UsageError(`${path} exists already: delete it or choose another name`);
    throw new OutputError(`can't write ${path}: ${causeOf(error)}`);
  }
}
