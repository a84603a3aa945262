import { createHash } from "node:crypto";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MIB } from "../core/units.ts";

/** The differences that a comparison of outputs lets pass. With none of these set, it lets none pass. */
export interface Leeway {
  /** Rewrites a block of whole lines. It gets one character per byte (Latin-1), so any bytes survive. */
  respell?: (lines: string) => string;
  /** The lines may come in any order. They are then all held in memory. */
  anyOrder?: boolean;
}

/** The SHA-256 of a file, or of a folder's part files end to end, so that a folder and stdout can be compared. */
export async function digestOutput(path: string, { respell, anyOrder }: Leeway = {}): Promise<string> {
  const hash = createHash("sha256");
  if (!respell && !anyOrder) {
    for await (const block of outputBlocks(path)) hash.update(block);
    return hash.digest("hex");
  }
  const held: string[] = [];
  for await (const lines of wholeLines(outputBlocks(path))) {
    const text = respell ? respell(lines) : lines;
    if (anyOrder) held.push(text);
    else hash.update(text, "latin1");
  }
  for (const line of held.flatMap((text) => text.split(/(?<=\n)/)).sort()) hash.update(line, "latin1");
  return hash.digest("hex");
}

async function* outputBlocks(path: string): AsyncGenerator<Buffer> {
  const files = statSync(path).isDirectory()
    ? readdirSync(path)
        .filter((name) => !/^[._]/.test(name))
        .sort()
        .map((name) => join(path, name))
    : [path];
  for (const file of files) yield* createReadStream(file, { highWaterMark: MIB });
}

async function* wholeLines(blocks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let unfinished = "";
  for await (const block of blocks) {
    const text = unfinished + block.toString("latin1");
    const end = text.lastIndexOf("\n") + 1;
    unfinished = text.slice(end);
    yield text.slice(0, end);
  }
  yield unfinished;
}
