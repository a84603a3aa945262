import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { createGunzip, type Gunzip } from "node:zlib";
import { errorCode, InputError, MapfoldError } from "../core/errors.ts";
import { KIB } from "../core/units.ts";
import { type Chunks, chunksOf, prepended } from "./chunks.ts";
import type { Compression } from "./signature.ts";

const INFLATED_CHUNK_BYTES = 2048 * KIB;

/** Settles when the stream has used the chunk, or has ended without it. */
function written(stream: Writable, chunk: Buffer): Promise<void> {
  return new Promise((resolve) => {
    const done = () => resolve(void stream.off("close", done));
    stream.on("close", done).write(chunk, done);
  });
}

/** Feeds zlib until the chunks end, or until it stops at a zero after a member. Returns the bytes it left. */
async function feed(inflater: Gunzip, chunks: Chunks): Promise<Buffer | undefined> {
  let fed = 0;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    fed += next.value.length;
    await written(inflater, next.value);
    if (inflater.bytesWritten < fed) return next.value.subarray(inflater.bytesWritten - fed);
  }
  inflater.end();
  return undefined;
}

/** zlib reads member after member, but takes padding for the end and drops what follows. This goes on past it. */
async function* gunzip(source: Chunks): Chunks {
  for (let chunks = source; ;) {
    const inflater = createGunzip({ chunkSize: INFLATED_CHUNK_BYTES });
    const feeding = feed(inflater, chunks).catch((error) => void inflater.destroy(error));
    yield* chunksOf(inflater);
    let rest = await feeding;
    while (rest?.every((byte) => byte === 0)) rest = (await source.next()).value ?? undefined;
    if (!rest) return;
    chunks = prepended(rest.subarray(rest.findIndex((byte) => byte !== 0)), source);
  }
}

async function* throughTool(tool: string, chunks: Chunks, name: string): Chunks {
  // In a session of its own it outlives a hang-up, as the job may. It ends by itself when its pipes close.
  const child = spawn(tool, ["-dc"], { detached: process.platform !== "win32" });
  await once(child, "spawn").catch((error) => {
    if (errorCode(error) !== "ENOENT") throw error;
    throw new InputError(
      `${name} is compressed with ${tool}, which is not installed\nInstall ${tool}, or unpack the file first.`,
    );
  });
  let complaint = "";
  child.stderr.on("data", (text) => (complaint = (complaint + text).slice(-500)));
  // A tool that stops reading says why by its exit status.
  child.stdin.on("error", () => {});
  const closed = new Promise((resolve) => child.on("close", resolve));
  const feeding = async () => {
    for await (const chunk of chunks) if (child.stdin.writable) await written(child.stdin, chunk);
    child.stdin.end();
  };
  feeding().catch((error) => child.stdout.destroy(error));
  try {
    yield* chunksOf(child.stdout);
    if ((await closed) !== 0) throw new Error(complaint.trim().split("\n")[0] || `${tool} failed`);
    // bzip2 exits with 0 after it has passed over a damaged later stream.
    if (complaint.includes("trailing garbage")) throw new Error("trailing garbage");
  } finally {
    child.kill();
  }
}

export async function* decompress(compression: Compression, chunks: Chunks, name: string): Chunks {
  try {
    yield* compression === "gzip" ? gunzip(chunks) : throughTool(compression, chunks, name);
  } catch (error) {
    if (error instanceof MapfoldError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new InputError(`${name} is cut off or corrupt (${compression}: ${(error as Error).message})`);
  }
}
