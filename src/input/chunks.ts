// Inputs that are read from front to back come as chunks. A chunk is valid until the next one is asked for.
import { on } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

export type Chunks = AsyncGenerator<Buffer, void>;

/** Smaller buffers may be slices of Node's shared pool. */
const OWN_BUFFER_BYTES = 32_768;
let nowhere: MessagePort | undefined;

/** Left to the garbage collector, used chunks pile up beyond the memory cap. Sent to a closed port, they go at once. */
function release(buffer: ArrayBufferLike): void {
  if (buffer.byteLength < OWN_BUFFER_BYTES) return;
  if (!nowhere) (nowhere = new MessageChannel().port1).close();
  nowhere.postMessage(null, [buffer as ArrayBuffer]);
}

/** Lets the stream run a little ahead of its reader, and destroys it at the end. */
export async function* chunksOf(stream: Readable): Chunks {
  let last: ArrayBufferLike | undefined;
  try {
    const events = on(stream, "data", { close: ["end", "close"], highWaterMark: 2, lowWaterMark: 2 });
    for await (const [chunk] of events as AsyncIterable<[Buffer]>) {
      // zlib fills one buffer with several chunks.
      if (last && last !== chunk.buffer) release(last);
      last = chunk.buffer;
      yield chunk;
    }
    // A stream that was cut short may still be writing into that buffer.
    if (last && stream.readableEnded) release(last);
  } finally {
    stream.on("error", () => {}).destroy();
  }
}

export async function* prepended(first: Buffer, rest: Chunks): Chunks {
  try {
    if (first.length > 0) yield first;
    yield* rest;
  } finally {
    await rest.return();
  }
}

/** Tells `onTotal` how many bytes have come, before it passes each chunk on. */
export async function* metered(chunks: Chunks, onTotal: (bytes: number) => void): Chunks {
  let bytes = 0;
  for await (const chunk of chunks) {
    onTotal((bytes += chunk.length));
    yield chunk;
  }
}

/** Closes what `peek` returned. A generator that has not been started would skip its clean-up. */
export async function discard(chunks: Chunks): Promise<void> {
  try {
    await chunks.next();
    await chunks.return();
  } catch {
    // Nobody is left to read them, so their faults don't matter.
  }
}

async function* resumed(pending: Promise<IteratorResult<Buffer, void>>, rest: Chunks): Chunks {
  const { done, value } = await pending;
  if (!done) yield* prepended(value, rest);
}

/**
 * Returns at least the first `bytes`, if there are so many, and the chunks as if none had been read. Given
 * `patienceMs`, it returns less if whole lines of text have come, and the rest does not follow within that time.
 */
export async function peek(chunks: Chunks, bytes: number, patienceMs?: number): Promise<[Buffer, Chunks]> {
  let head = Buffer.alloc(0);
  let timeUp: Promise<undefined> | undefined;
  while (head.length < bytes) {
    const pending = chunks.next();
    if (patienceMs !== undefined && head.includes("\n") && !head.includes(0))
      timeUp ??= sleep(patienceMs, undefined, { ref: false });
    const next = await (timeUp ? Promise.race([pending, timeUp]) : pending);
    if (!next) return [head, prepended(head, resumed(pending, chunks))];
    if (next.done) break;
    if (head.length === 0 && next.value.length >= bytes) return [next.value, prepended(next.value, chunks)];
    head = Buffer.concat([head, next.value]);
  }
  return [head, prepended(head, chunks)];
}
