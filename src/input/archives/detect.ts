// Tells an archive from other inputs, under any compression. Every compressed input is asked, so it must cost little.
import { constants, gunzipSync, inflateRawSync } from "node:zlib";
import { type Chunks, peek } from "../chunks.ts";
import type { Input } from "../input.ts";
import { type ArchiveKind, archiveKindOf, compressionOf, SIGNATURE_BYTES } from "../signature.ts";

/** A look inside these starts a process, so their names are believed. */
const COMPRESSED_TEXT_NAME = /(?<!\.(tar|zip))\.(zst|xz|bz2)$/i;

/** As much of the content as a sample of the stored bytes gives. Nothing if it is damaged. */
function inflatedStart({ member }: Input, sample: Buffer): Buffer | undefined {
  const options = { finishFlush: constants.Z_SYNC_FLUSH };
  try {
    const head = member?.zip?.isDeflated ? inflateRawSync(sample, options) : sample;
    return compressionOf(head) === "gzip" ? gunzipSync(head.subarray(0, sample.length), options) : head;
  } catch {
    return undefined;
  }
}

/** `sample` is the start of the stored bytes. Where that does not settle it, `unpack` is called for the content. */
export async function detectArchive(
  input: Input,
  sample: Buffer,
  unpack: () => Chunks,
): Promise<ArchiveKind | undefined> {
  const head = inflatedStart(input, sample);
  if (head && !compressionOf(head)) {
    if (head.length >= SIGNATURE_BYTES || sample.length === input.bytes) return archiveKindOf(head);
  } else if (head && COMPRESSED_TEXT_NAME.test(input.name)) return undefined;
  const chunks = unpack();
  try {
    return archiveKindOf((await peek(chunks, SIGNATURE_BYTES))[0]);
  } catch {
    // The task that reads the input reports what is wrong with it.
    return undefined;
  } finally {
    await chunks.return();
  }
}
