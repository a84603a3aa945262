import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { crc32, createGunzip, createInflate, createInflateRaw, type Gunzip, inflateRawSync } from "node:zlib";
import { InputError, MapfoldError } from "../core/errors.ts";
import { findOnPath, startProgram } from "../core/platform/processes.ts";
import { KIB } from "../core/units.ts";
import { type Chunks, chunksOf, peek, prepended } from "./chunks.ts";
import type { Input } from "./input.ts";
import type { Compression } from "./signature.ts";

const INFLATED_CHUNK_BYTES = 2048 * KIB;
/** A zip member up to this size is inflated in one call, which costs far less than a stream. */
const SMALL_MEMBER_BYTES = 256 * KIB;
/** Without this, zstd refuses the large windows of files that were made with --long. */
const TOOL_OPTIONS: Partial<Record<Compression, string[]>> = { zstd: ["--long=31"] };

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
async function* inflate(source: Chunks, createInflater: typeof createGunzip): Chunks {
  for (let chunks = source; ;) {
    const inflater = createInflater({ chunkSize: INFLATED_CHUNK_BYTES });
    const feeding = feed(inflater, chunks).catch((error) => void inflater.destroy(error));
    yield* chunksOf(inflater);
    let rest = await feeding;
    while (rest?.every((byte) => byte === 0)) rest = (await source.next()).value ?? undefined;
    if (!rest) return;
    chunks = prepended(rest.subarray(rest.findIndex((byte) => byte !== 0)), source);
  }
}

async function* throughTool(tool: Compression, chunks: Chunks, name: string): Chunks {
  const found = findOnPath(tool);
  if (!found) {
    throw new InputError(
      `${name} is compressed with ${tool}, which is not installed\nInstall ${tool}, or unpack the file first.`,
    );
  }
  // In a session of its own it outlives a hang-up, as the job may. It ends by itself when its pipes close.
  const child = startProgram(found.program, [
    ...found.args,
    "-dc",
    ...(TOOL_OPTIONS[tool] ?? []),
  ]) as ChildProcessWithoutNullStreams;
  await once(child, "spawn");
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

/** Blames the archive for an error, unless that has another known cause. */
export function corrupt(name: string, kind: string, error: unknown): unknown {
  if (error instanceof MapfoldError || (error as NodeJS.ErrnoException).syscall) return error;
  return new InputError(`${name} is cut off or corrupt (${kind}: ${(error as Error).message})`);
}

export async function* decompress(compression: Compression, chunks: Chunks, name: string): Chunks {
  try {
    if (compression === "gzip") yield* inflate(chunks, createGunzip);
    else if (compression === "deflate") yield* inflate(chunks, createInflate);
    else yield* throughTool(compression, chunks, name);
  } catch (error) {
    throw corrupt(name, compression, error);
  } finally {
    // Its feeder may be waiting for a slow pipe, so this is not awaited.
    void chunks.return().catch(() => {});
  }
}

async function* inflateMember(chunks: Chunks, storedBytes: number, bytes: number): Chunks {
  if (Math.max(storedBytes, bytes) > SMALL_MEMBER_BYTES) return yield* inflate(chunks, createInflateRaw);
  const [stored] = await peek(chunks, Infinity);
  yield inflateRawSync(stored, { maxOutputLength: bytes });
}

/** The content of a zip archive's member, which must have the size and the checksum that the archive states. */
export async function* unzip(stored: Chunks, input: Input): Chunks {
  const stated = input.member!.zip!;
  let [bytes, checksum] = [0, 0];
  try {
    for await (const chunk of stated.isDeflated ? inflateMember(stored, input.bytes, stated.bytes) : stored) {
      if ((bytes += chunk.length) > stated.bytes) throw new Error("longer than its stated size");
      if (chunk.length > 0) checksum = crc32(chunk, checksum);
      if (bytes === stated.bytes && checksum !== stated.checksum) throw new Error("wrong checksum");
      yield chunk;
    }
    if (bytes < stated.bytes) throw new Error("shorter than its stated size");
  } catch (error) {
    throw corrupt(input.name, "zip", error);
  }
}
