import { createHash } from "node:crypto";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { MIB } from "../core/units.ts";

const LF = 0x0a;
/** Odd numbers with about half their bits set. */
const [LOW_FACTOR, HIGH_FACTOR] = [0x9e3779b1, 0x85ebca6b];

/** The differences that a comparison of outputs lets pass. With none of these set, it lets none pass. */
export interface Leeway {
  /** Rewrites a block of whole lines. It gets one character per byte (Latin-1), so any bytes survive. */
  respell?: (lines: string) => string;
  /** The lines may come in any order. */
  anyOrder?: boolean;
}

/** Of a file, or of a folder's part files end to end, so that a folder and stdout can be compared. */
export function digestOutput(path: string, { respell, anyOrder }: Leeway = {}, signal?: AbortSignal): Promise<string> {
  const blocks = respell ? respelled(outputBlocks(path, signal), respell) : outputBlocks(path, signal);
  return anyOrder ? sumOfLineHashes(blocks) : sha256(blocks);
}

async function sha256(blocks: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash("sha256");
  for await (const block of blocks) hash.update(block);
  return hash.digest("hex");
}

/** Each line has a hash in two halves of 32 bits. Their sums depend on no order, and take no memory. */
async function sumOfLineHashes(blocks: AsyncIterable<Buffer>): Promise<string> {
  const state = Int32Array.of(1, 1, 0, 0);
  for await (const block of blocks) addLineHashes(block, state);
  return state.join();
}

/** `state` has the two halves for the line so far, and then their sums over the lines before it. */
function addLineHashes(block: Buffer, state: Int32Array): void {
  let low = state[0];
  let high = state[1];
  for (let at = 0; at < block.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ block[at], LOW_FACTOR);
    high = Math.imul((high ^ (high >>> 13)) + low, HIGH_FACTOR);
    if (block[at] !== LF) continue;
    state[2] += low;
    state[3] += high;
    low = high = 1;
  }
  state.set([low, high]);
}

export async function* outputBlocks(path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const files = statSync(path).isDirectory()
    ? readdirSync(path, { withFileTypes: true })
        .flatMap((entry) => (/^[._]/.test(entry.name) || entry.isDirectory() ? [] : join(path, entry.name)))
        .sort()
    : [path];
  for (const file of files) {
    const stored = createReadStream(file, { highWaterMark: MIB, signal });
    // The compressed bytes depend on where a sort was cut into parts. An error of either stream ends the iteration.
    yield* file.endsWith(".gz") ? pipeline(stored, createGunzip({ chunkSize: MIB }), () => {}) : stored;
  }
}

async function* respelled(blocks: AsyncIterable<Buffer>, respell: (lines: string) => string): AsyncGenerator<Buffer> {
  let unfinished = "";
  for await (const block of blocks) {
    const text = unfinished + block.toString("latin1");
    const end = text.lastIndexOf("\n") + 1;
    unfinished = text.slice(end);
    yield Buffer.from(respell(text.slice(0, end)), "latin1");
  }
  yield Buffer.from(respell(unfinished), "latin1");
}
