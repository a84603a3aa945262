// Reads an input from the front, as UTF-8, whatever its compression and encoding.
import { closeSync, constants, createReadStream, fstatSync, openSync, type Stats, statSync } from "node:fs";
import { Socket } from "node:net";
import { addAbortSignal, type Readable } from "node:stream";
import { causeOf, InputError, MapfoldError, UsageError } from "../core/errors.ts";
import { MIB } from "../core/units.ts";
import { type Chunks, chunksOf, peek } from "./chunks.ts";
import { fingerprintOf, readSamples } from "./fingerprint.ts";
import { identityOf, type Input } from "./input.ts";
import { compressionOf, foreignEncodingOf, refusalOf, SIGNATURE_BYTES } from "./signature.ts";

const DECODED_SLICE_BYTES = 32_768;

export function changedWhileRead({ name }: Input): InputError {
  return new InputError(`${name} was replaced or cut while the job read it\nRun the job again, or on a copy.`);
}

function checkIdentity(input: Input): Stats {
  const stats = statSync(input.path, { throwIfNoEntry: false });
  if (!stats || identityOf(stats) !== input.identity || stats.size < input.bytes) throw changedWhileRead(input);
  return stats;
}

/** Opens a regular file, if it still is the one that the job began with. */
export function openUnchanged(input: Input): number {
  checkIdentity(input);
  return openSync(input.path, "r");
}

/** Closes it, and throws if it was replaced or cut meanwhile, even if it has grown again. */
export function closeUnchanged(input: Input, fd: number): void {
  try {
    const { size, mtimeMs } = checkIdentity(input);
    if (size === input.bytes && mtimeMs === input.modifiedMs) return;
    if (input.fingerprint !== undefined && fingerprintOf(readSamples(fd, input.bytes)) !== input.fingerprint)
      throw changedWhileRead(input);
  } finally {
    closeSync(fd);
  }
}

function openStream(input: Input): Readable {
  const options = { highWaterMark: MIB };
  if (input.path === "-") {
    // process.stdin reads a file in small pieces, and takes a folder or a disk for empty.
    const stats = fstatSync(0);
    const isStream = stats.isFIFO() || stats.isSocket() || stats.isCharacterDevice();
    return isStream ? process.stdin : createReadStream("", { ...options, fd: 0, autoClose: false });
  }
  if (input.bytes > 0) return createReadStream("", { ...options, fd: openUnchanged(input), end: input.bytes - 1 });
  if (!statSync(input.path).isFIFO()) return createReadStream(input.path);
  // A blocking read of a named pipe could not be interrupted.
  return new Socket({ fd: openSync(input.path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

async function* storedChunks(input: Input, signal: AbortSignal | undefined): Chunks {
  const stream = openStream(input);
  let bytes = 0;
  for await (const chunk of chunksOf(signal ? addAbortSignal(signal, stream) : stream)) {
    bytes += chunk.length;
    yield chunk;
  }
  if (bytes < input.bytes) throw changedWhileRead(input);
  if (input.bytes > 0) closeUnchanged(input, openUnchanged(input));
}

export async function checkEncoding(encoding: string): Promise<void> {
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding)) {
    throw new UsageError(`--encoding needs a name such as gbk, windows-1252, shift_jis or utf-16le, not "${encoding}"`);
  }
}

async function* toUtf8(chunks: Chunks, encoding: string, name: string): Chunks {
  const { default: iconv } = await import("iconv-lite");
  const decoder = iconv.getDecoder(encoding as Parameters<typeof iconv.getDecoder>[0]);
  let held = "";
  const encoded = (text: string, isLast: boolean) => {
    if (text.includes("\ufffd") && !/^(utf|ucs)/i.test(encoding)) {
      throw new InputError(`${name} has bytes that are not ${encoding}\nName its true encoding with --encoding.`);
    }
    // Half a surrogate pair waits for its other half.
    const all = held + text;
    held = !isLast && /[\ud800-\udbff]/.test(all.slice(-1)) ? all.slice(-1) : "";
    return Buffer.from(held ? all.slice(0, -1) : all);
  };
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += DECODED_SLICE_BYTES) {
      // The decoder may keep the end of a slice, so it gets a copy.
      yield encoded(decoder.write(Buffer.from(chunk.subarray(at, at + DECODED_SLICE_BYTES))), false);
    }
  }
  yield encoded(decoder.end() ?? "", true);
}

export async function* decodedChunks(input: Input, signal?: AbortSignal, stored = storedChunks(input, signal)): Chunks {
  try {
    // No signature holds a line of text, so a slow pipe need not bring more than one.
    let [head, chunks] = await peek(stored, SIGNATURE_BYTES, 0);
    for (let compression; (compression = compressionOf(head));) {
      const { decompress } = await import("./decompress.ts");
      [head, chunks] = await peek(decompress(compression, chunks, input.name), SIGNATURE_BYTES);
    }
    const refusal = refusalOf(head, input.encoding);
    if (refusal) throw new InputError(`${input.name} ${refusal}`);
    const encoding = foreignEncodingOf(head, input.encoding);
    yield* encoding ? toUtf8(chunks, encoding, input.name) : chunks;
  } catch (error) {
    throw error instanceof MapfoldError ? error : new InputError(`can't read ${input.name}: ${causeOf(error)}`);
  } finally {
    void stored.return().catch(() => {});
  }
}
