// Where finished bytes go: a file, or a stream such as stdout, perhaps compressed on the way.
import { open } from "node:fs/promises";
import type { Writable } from "node:stream";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { causeOf, errorCode, OutputError } from "../core/errors.ts";
import { readScratch } from "../core/files.ts";
import { isReaderGone, removeScratchFile } from "../core/platform/file-system.ts";
import { MIB } from "../core/units.ts";

export interface Sink {
  /** The bytes may be reused once this settles. One call at a time. */
  write(bytes: Uint8Array): Promise<void>;
  /** Passes on the rows that it holds back. */
  flush?(): Promise<void>;
  end(): Promise<void>;
}

/** Passes a scratch file of so many bytes through the buffer, and removes it. */
export async function copyScratch(path: string, bytes: number, sink: Sink, buffer: Buffer): Promise<void> {
  for (let position = 0; position < bytes; position += buffer.length) {
    const piece = buffer.subarray(0, bytes - position);
    readScratch(path, piece, position);
    await sink.write(piece);
  }
  removeScratchFile(path);
}

/** The reader of stdout has gone, which ends a job without being a failure. */
export class ReaderClosed extends Error {}

function cannotWrite(name: string, error: unknown): OutputError {
  const advice = errorCode(error) === "ENOSPC" ? "\nMake room there, or write the result to another disk." : "";
  return new OutputError(`can't write ${name}: ${causeOf(error)}${advice}`, { cause: error });
}

export interface FileSink extends Sink {
  /** Takes back all that was written. */
  clear(): Promise<void>;
  /** Closes the file after a failure. */
  abandon(): Promise<void>;
}

/** With `durable`, `end` flushes to disk. `name` is for messages. */
export async function fileSink(path: string, name: string, durable: boolean): Promise<FileSink> {
  const explain = (error: unknown) => Promise.reject(cannotWrite(name, error));
  const file = await open(path, "a").catch(explain);
  let unsyncedBytes = 0;
  let syncing: Promise<void> | undefined;
  let syncError: unknown;
  return {
    async write(bytes) {
      for (let done = 0; done < bytes.length;) done += (await file.write(bytes, done).catch(explain)).bytesWritten;
      // Flushing while the job goes on leaves little to wait for at the end.
      if (!durable || (unsyncedBytes += bytes.length) < 32 * MIB || syncing) return;
      unsyncedBytes = 0;
      syncing = file.datasync().then(
        () => (syncing = undefined),
        (error) => void (syncError = error),
      );
    },
    async end() {
      await syncing;
      if (syncError) await explain(syncError);
      if (durable) await file.sync().catch(explain);
      await file.close().catch(explain);
    },
    clear: () => file.truncate().catch(explain),
    abandon: () => file.close().catch(() => {}),
  };
}

/** Never ends the stream, which is the caller's. */
export function streamSink(stream: Writable, signal: AbortSignal): Sink {
  // The callback of `write` gets every error too.
  const ignore = () => {};
  const writeCopy = (bytes: Uint8Array) =>
    new Promise<void>((resolve, reject) => {
      signal.throwIfAborted();
      const abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      stream.once("error", ignore).write(bytes, (error) => {
        signal.removeEventListener("abort", abort);
        if (!error) return resolve(void stream.off("error", ignore));
        reject(isReaderGone(error) ? new ReaderClosed() : cannotWrite("the result", error));
      });
    });
  // A stream on a file descriptor is done with the bytes when it calls back. Any other may keep them.
  const keepsBytes = !("fd" in stream);
  return {
    async write(bytes) {
      if (!keepsBytes) return writeCopy(bytes);
      for (let at = 0; at < bytes.length; at += 65_536) await writeCopy(Buffer.from(bytes.subarray(at, at + 65_536)));
    },
    async end() {},
  };
}

const MEMBER_BYTES = MIB;
const PARALLEL_MEMBERS = 4;

/** Compresses members of a fixed size side by side, so the bytes don't depend on how the writes were cut. */
export function gzipSink(sink: Sink): Sink {
  const members: Promise<Buffer>[] = [];
  let member = Buffer.allocUnsafe(MEMBER_BYTES);
  let filled = 0;
  let isFirst = true;
  const endMember = async (mayWait: number) => {
    if (filled > 0 || isFirst)
      members.push(promisify(gzip)(member.subarray(0, filled), { chunkSize: MEMBER_BYTES / 4 }));
    [member, filled, isFirst] = [Buffer.allocUnsafe(MEMBER_BYTES), 0, false];
    while (members.length > mayWait) await sink.write(await members.shift()!);
  };
  return {
    async write(bytes) {
      while (bytes.length > 0) {
        const piece = bytes.subarray(0, MEMBER_BYTES - filled);
        member.set(piece, filled);
        filled += piece.length;
        bytes = bytes.subarray(piece.length);
        if (filled === MEMBER_BYTES) await endMember(PARALLEL_MEMBERS - 1);
      }
    },
    async end() {
      await endMember(0);
      await sink.end();
    },
  };
}
