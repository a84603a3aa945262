// The first bytes of an input's text. They lead to its pieces once that text is in another file.
import { constants, gunzipSync } from "node:zlib";
import { KIB } from "../../core/units.ts";
import { peek } from "../../input/chunks.ts";
import { decodedChunks, readStored } from "../../input/decode.ts";
import type { Input } from "../../input/input.ts";
import { compressionOf, isPlainText } from "../../input/signature.ts";

const HEAD_BYTES = 4 * KIB;

/** Plain gzip is by far the most common, and its sample inflates in a hundredth of the time that a stream takes to start. */
function quickHeadOf(input: Input, sample: Buffer): Buffer | undefined {
  if (input.access === "file") return sample;
  if (input.member?.zip || compressionOf(sample) !== "gzip") return undefined;
  const text = gunzipSync(sample, { finishFlush: constants.Z_SYNC_FLUSH });
  const isEnough = text.length >= HEAD_BYTES || sample.length === input.bytes;
  return isEnough && isPlainText(text, "", input.encoding) ? text : undefined;
}

export async function headOf(input: Input, signal: AbortSignal): Promise<Buffer> {
  const quick = quickHeadOf(input, readStored(input, 0, HEAD_BYTES));
  if (quick) return quick.subarray(0, HEAD_BYTES);
  const chunks = decodedChunks(input, signal);
  try {
    return Buffer.from((await peek(chunks, HEAD_BYTES))[0].subarray(0, HEAD_BYTES));
  } finally {
    await chunks.return();
  }
}
