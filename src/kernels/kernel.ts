// The thread's one instance of the kernels. Its memory has a fixed size, the thread's share of the budget, so the
// cap holds by construction and views never go stale. Pages that are never touched cost nothing.
import { readFileSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { ShortOfRoom } from "../core/limits.ts";
import { builtFile } from "../core/paths.ts";
import { MIB } from "../core/units.ts";
import type { Host, Kernel } from "./exports.ts";

const PAGE_BYTES = 65_536;
const SPACE = 0x20;
const CAPITAL_SIGMA = "Σ";

export const KERNEL_BYTES: number = workerData?.kernelBytes ?? 128 * MIB;
/** The longest record that this worker has room for. */
export const RECORD_ROOM: number = workerData?.recordBytes ?? 8 * MIB;
/** No division of the cap would give it more room. */
export const IS_ROOMIEST: boolean = workerData?.isRoomiest ?? true;
/** A table that finds repeats may grow to this. */
export const MAX_TABLE_BYTES: number = Math.min(workerData?.tableBytes ?? Infinity, 256 * MIB);
/** A cache with four bytes for each code point, of which a text touches a few pages. It comes on top of the share. */
const FOLDINGS_BYTES = 0x110000 * 4;
export const FOLDINGS = Math.ceil(KERNEL_BYTES / PAGE_BYTES) * PAGE_BYTES;

const host = {
  scratchIsFull(): never {
    throw new ShortOfRoom("a record");
  },
  /** Sigma's lower case depends on its place in the word, so it is left for the caller. */
  foldCodePoint(codePoint: number): number {
    const character = String.fromCodePoint(codePoint);
    if (!/[\p{L}\p{M}\p{N}]/u.test(character)) return SPACE;
    const folded = Buffer.from(character === CAPITAL_SIGMA ? character : character.toLowerCase());
    return folded.readUIntLE(0, folded.length);
  },
} satisfies Host;

const pages = (FOLDINGS + FOLDINGS_BYTES) / PAGE_BYTES;
const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
const module = new WebAssembly.Module(
  readFileSync(builtFile(process.arch === "arm64" ? "kernels-arm64.wasm" : "kernels.wasm")),
);

export const kernel = new WebAssembly.Instance(module, { env: { memory }, host }).exports as unknown as Kernel;

// Views of all of kernel memory. It is under 2 GiB, so every address is a positive 32-bit integer.
// An address becomes an index as `words[address >> 2]` and `doubles[address >> 3]`.
export const bytes = Buffer.from(memory.buffer);
export const words = new Int32Array(memory.buffer);
export const doubles = new Float64Array(memory.buffer);
export const view = new DataView(memory.buffer);
