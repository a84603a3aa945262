// The first text of an input, for those who detect its format. A hole of NULs above it does not count, however long.
import { KIB } from "../core/units.ts";
import { type Chunks, peek, prepended } from "./chunks.ts";

const NULS = Buffer.alloc(64 * KIB);

export function leadingNuls(bytes: Buffer): number {
  let count = 0;
  while (bytes[count] === 0 && bytes.subarray(count, count + NULS.length).equals(NULS)) count += NULS.length;
  while (bytes[count] === 0) count++;
  return count;
}

async function* afterNuls(count: number, rest: Chunks): Chunks {
  try {
    for (; count > 0; count -= NULS.length) yield NULS.subarray(0, count);
    yield* rest;
  } finally {
    await rest.return();
  }
}

/** As `peek`, but from the end of the hole. The chunks that it returns still have the hole. */
export async function peekPastHole(...[chunks, ...limits]: Parameters<typeof peek>): Promise<[Buffer, Chunks]> {
  let holeBytes = 0;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    const nuls = leadingNuls(next.value);
    holeBytes += nuls;
    if (nuls === next.value.length) continue;
    const [head, rest] = await peek(prepended(next.value.subarray(nuls), chunks), ...limits);
    return [head, holeBytes > 0 ? afterNuls(holeBytes, rest) : rest];
  }
  return [Buffer.alloc(0), afterNuls(holeBytes, chunks)];
}
