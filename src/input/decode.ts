// Reads an input from the front, as UTF-8, whatever its compression and encoding.
import { closeSync, constants, createReadStream, fstatSync, openSync, type Stats, statSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import { causeOf, InputError, MapfoldError, UsageError } from "../core/errors.ts";
import { statOf, systemPath } from "../core/file-names.ts";
import { readFully } from "../core/files.ts";
import { importPackage } from "../core/import-package.ts";
import { inflatesTooFar, MAX_LAYERS, maxInflatedBytes, tooManyLayers } from "../core/limits.ts";
import { identityOf, isStream, readNamedPipe, readStdinStream } from "../core/platform/file-system.ts";
import { KIB, MIB } from "../core/units.ts";
import { type Chunks, chunksOf, discard, metered, peek } from "./chunks.ts";
import { fingerprintOf, readSamples } from "./fingerprint.ts";
import { type Input, type StoredFile } from "./input.ts";
import { compressionOf, foreignEncodingOf, refusalOf, SIGNATURE_BYTES } from "./signature.ts";

const DECODED_SLICE_BYTES = 32_768;
/** A member up to this size is read in one call, which costs far less than a stream. */
const SMALL_MEMBER_BYTES = 64 * KIB;

export function changedWhileRead({ name }: StoredFile): InputError {
  return new InputError(`${name} was replaced or cut while the job read it\nRun the job again, or on a copy.`);
}

function checkIdentity(input: StoredFile): Stats {
  const stats = statSync(systemPath(input.path), { throwIfNoEntry: false });
  if (!stats || identityOf(input.path, stats) !== input.identity || stats.size < input.bytes)
    throw changedWhileRead(input);
  return stats;
}

/** Opens a regular file, if it still is the one that the job began with. */
export function openUnchanged(input: Input): number {
  const file = input.member?.file ?? input;
  checkIdentity(file);
  return openSync(systemPath(file.path), "r");
}

/** For a file that is read in a moment, the check by `closeUnchanged` is enough. It won't wait if a pipe has the name now. */
export function openUnchecked(input: Input): number {
  const file = input.member?.file ?? input;
  try {
    return openSync(systemPath(file.path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  } catch (error) {
    checkIdentity(file);
    throw error;
  }
}

/** Closes it, and throws if it was replaced or cut meanwhile, even if it has grown again. */
export function closeUnchanged(input: Input, fd: number): void {
  const file = input.member?.file ?? input;
  try {
    const { size, mtimeMs } = checkIdentity(file);
    if (size === file.bytes && mtimeMs === file.modifiedMs) return;
    if (file.fingerprint !== undefined && fingerprintOf(readSamples(fd, file.bytes)) !== file.fingerprint)
      throw changedWhileRead(file);
  } finally {
    closeSync(fd);
  }
}

/** Up to `length` of the stored bytes of a file or a member. */
export function readStored(input: Input, position: number, length: number): Buffer {
  const { member } = input;
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, (member?.keptBytes ?? input.bytes) - position)));
  const fd = openUnchecked(input);
  try {
    if (readFully(fd, bytes, (member?.offset ?? 0) + position) < bytes.length) throw changedWhileRead(input);
  } finally {
    closeUnchanged(input, fd);
  }
  return bytes;
}

function openStream(input: Input): Readable {
  const options = { highWaterMark: MIB };
  if (input.path === "-") {
    // process.stdin reads a file in small pieces, and takes a folder or a disk for empty.
    const stats = fstatSync(0);
    return isStream(stats) ? readStdinStream(stats) : createReadStream("", { ...options, fd: 0, autoClose: false });
  }
  if (input.bytes > 0) {
    const start = input.member?.offset ?? 0;
    const end = start + (input.member?.keptBytes ?? input.bytes) - 1;
    return createReadStream("", { ...options, fd: openUnchanged(input), start, end });
  }
  return statOf(input.path).isFIFO() ? readNamedPipe(input.path) : createReadStream(systemPath(input.path));
}

/** For a deferred member, this throws after the bytes that were kept. */
async function* storedChunks(input: Input, signal: AbortSignal | undefined): Chunks {
  if (input.member && input.bytes <= SMALL_MEMBER_BYTES) return yield readStored(input, 0, input.bytes);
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
  const { default: iconv } = await importPackage("iconv-lite");
  if (!iconv.encodingExists(encoding)) {
    throw new UsageError(`--encoding needs a name such as gbk, windows-1252, shift_jis or utf-16le, not "${encoding}"`);
  }
}

async function* toUtf8(chunks: Chunks, encoding: string, name: string): Chunks {
  const { default: iconv } = await importPackage("iconv-lite");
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

/** Takes off every layer of compression. Returns the first bytes of what is left, and all of it. */
async function unpack(input: Input, stored: Chunks): Promise<[Buffer, Chunks]> {
  let storedBytes = 0;
  let chunks = input.bytes > 0 ? stored : metered(stored, (bytes) => (storedBytes = bytes));
  const bounded = (inflated: Chunks) =>
    metered(inflated, (bytes) => {
      if (bytes > (input.maxInflatedBytes ?? maxInflatedBytes(input.bytes || storedBytes)))
        throw inflatesTooFar(input.name);
    });
  if (input.member?.zip) chunks = bounded((await import("./decompress.ts")).unzip(chunks, input));
  let head: Buffer;
  // No signature holds a line of text, so a slow pipe need not bring more than one.
  [head, chunks] = await peek(chunks, SIGNATURE_BYTES, 0);
  try {
    for (let layers = 0, compression; (compression = compressionOf(head, layers ? "" : input.name)); layers++) {
      if (layers === MAX_LAYERS) throw tooManyLayers(input.name);
      const { decompress } = await import("./decompress.ts");
      [head, chunks] = await peek(bounded(decompress(compression, chunks, input.name)), SIGNATURE_BYTES);
    }
  } catch (error) {
    void discard(chunks);
    throw error;
  }
  return [head, chunks];
}

async function* readThrough(input: Input, stored: Chunks, convert: (head: Buffer, chunks: Chunks) => Chunks): Chunks {
  let unpacked: Chunks | undefined;
  try {
    const [head, chunks] = await unpack(input, stored);
    yield* convert(head, (unpacked = chunks));
  } catch (error) {
    throw error instanceof MapfoldError ? error : new InputError(`can't read ${input.name}: ${causeOf(error)}`);
  } finally {
    if (unpacked) void discard(unpacked);
    void stored.return().catch(() => {});
  }
}

/** The bytes under all compression, whatever they are. */
export function unpackedChunks(input: Input, signal?: AbortSignal, stored = storedChunks(input, signal)): Chunks {
  return readThrough(input, stored, (_, chunks) => chunks);
}

export function decodedChunks(input: Input, signal?: AbortSignal, stored = storedChunks(input, signal)): Chunks {
  if (input.isRaw) return stored;
  return readThrough(input, stored, (head, chunks) => {
    const refusal = refusalOf(head, input.encoding);
    if (refusal) throw new InputError(`${input.name} ${refusal}`);
    const encoding = foreignEncodingOf(head, input.encoding);
    return encoding ? toUtf8(chunks, encoding, input.name) : chunks;
  });
}
