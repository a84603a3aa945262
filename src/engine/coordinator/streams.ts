import { explained, InputError } from "../../core/errors.ts";
import { readFully, withFile } from "../../core/files.ts";
import { KIB } from "../../core/units.ts";
import type { Chunks } from "../../input/chunks.ts";
import { type Input, type Inputs, isDeferred, type Listing } from "../../input/input.ts";

export const HEAD_BYTES = 64 * KIB;
/** How long a streamed step waits for the rest of the head, once a pipe has brought a line. */
const PATIENCE_MS = 200;

interface Head {
  name: string;
  text: string;
}

/** The top of the first input that has any text. */
export async function firstText(inputs: Inputs, headOf: (input: Input) => Promise<Buffer>): Promise<Head> {
  for (const input of inputs) {
    const text = new TextDecoder().decode(await headOf(input)).replaceAll(/^\0+/gm, "");
    if (text.trim()) return { name: input.name, text };
  }
  return { name: inputs.at(0)?.name ?? "", text: "" };
}

/** The inputs that the coordinator reads itself. A pipe that was peeked into is kept, since it can't be read again. */
export class Streams {
  readonly #signal: AbortSignal;
  readonly #peeked = new Map<string, Chunks>();
  readonly #deferred: Listing["deferred"];

  constructor(signal: AbortSignal, deferred: Listing["deferred"]) {
    this.#deferred = deferred;
    this.#signal = signal;
  }

  async open(input: Input): Promise<Chunks> {
    const { decodedChunks } = await import("../../input/decode.ts");
    return this.#peeked.get(input.path) ?? decodedChunks(input, this.#signal, this.#deferred?.get(input.index)?.());
  }

  async #headOf(input: Input, isStreamed: boolean): Promise<Buffer> {
    if (input.access === "file") {
      const head = Buffer.alloc(Math.min(HEAD_BYTES, input.bytes));
      explained(InputError, `can't read ${input.name}`, () =>
        withFile(input.path, "r", (fd) => readFully(fd, head, input.member?.offset ?? 0)),
      );
      if (head[0] !== 0) return head;
    }
    const { peekPastHole } = await import("../../input/head.ts");
    if (isDeferred(input)) {
      // The bytes that were kept nearly always hold the head, which saves a pass through the archive.
      const kept = (await import("../../input/decode.ts")).decodedChunks(input, this.#signal);
      const peeked = await peekPastHole(kept, HEAD_BYTES).catch(() => undefined);
      await kept.return();
      if (peeked) return peeked[0].subarray(0, HEAD_BYTES);
    }
    const opened = await this.open(input);
    const [head, chunks] = await peekPastHole(
      opened,
      HEAD_BYTES,
      isStreamed && input.access === "pipe" ? PATIENCE_MS : undefined,
    );
    if (input.access === "pipe") this.#peeked.set(input.path, chunks);
    else await opened.return();
    return head.subarray(0, HEAD_BYTES);
  }

  head(inputs: Inputs, isStreamed = false): Promise<Head> {
    return firstText(inputs, (input) => this.#headOf(input, isStreamed));
  }
}
