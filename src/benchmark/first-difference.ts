// Finds the first line in which two outputs differ, with little memory however long they or their lines are.
import { outputBlocks } from "./digest.ts";

const LF = 0x0a;
/** So much of a line is shown on either side of its first differing byte. */
const SHOWN_BYTES = 100;

export interface Difference {
  /** Counts from 1. */
  line: number;
  /** That line in each output, with its line end. It is empty if the output ends before. */
  texts: [string, string];
}

class OutputCursor {
  readonly #blocks: AsyncGenerator<Buffer>;
  /** What has been read, and not yet passed. */
  ahead: Buffer = Buffer.alloc(0);

  constructor(path: string, signal: AbortSignal | undefined) {
    this.#blocks = outputBlocks(path, signal);
  }

  /** Reads on until so many bytes are ahead, or the output ends. */
  async fill(bytes: number): Promise<void> {
    for (let next; this.ahead.length < bytes && !(next = await this.#blocks.next()).done;)
      this.ahead = Buffer.concat([this.ahead, next.value]);
  }

  async close(): Promise<void> {
    await this.#blocks.return(undefined);
  }
}

function sharedLength(a: Buffer, b: Buffer): number {
  const most = Math.min(a.length, b.length);
  return a.compare(b, 0, most, 0, most) === 0 ? most : a.findIndex((byte, at) => byte !== b[at]);
}

function shownLine(before: Buffer, rest: Buffer): string {
  const end = rest.indexOf(LF) + 1 || rest.length;
  const shown = Buffer.concat([before.subarray(-SHOWN_BYTES), rest.subarray(0, Math.min(end, SHOWN_BYTES))]);
  return `${before.length > SHOWN_BYTES ? "…" : ""}${shown}${end > SHOWN_BYTES ? "…" : ""}`;
}

/** For two outputs that are known to differ. */
export async function firstDifference(paths: [string, string], signal?: AbortSignal): Promise<Difference> {
  const [a, b] = paths.map((path) => new OutputCursor(path, signal));
  let line = 1;
  /** The last bytes that both have of the current line. */
  let before: Buffer = Buffer.alloc(0);
  try {
    for (;;) {
      for (const cursor of [a, b]) await cursor.fill(SHOWN_BYTES + 1);
      const same = a.ahead.subarray(0, sharedLength(a.ahead, b.ahead));
      if (same.length === 0) return { line, texts: [shownLine(before, a.ahead), shownLine(before, b.ahead)] };
      for (let at = same.indexOf(LF); at >= 0; at = same.indexOf(LF, at + 1)) line++;
      const passed = Buffer.concat([before, same]);
      before = passed.subarray(passed.lastIndexOf(LF) + 1).subarray(-SHOWN_BYTES - 1);
      for (const cursor of [a, b]) cursor.ahead = cursor.ahead.subarray(same.length);
    }
  } finally {
    for (const cursor of [a, b]) await cursor.close();
  }
}
