// Classes and ranges of bytes as `assembly/byte-class.ts` takes them.
import { type Address, ByteClass, VECTOR_BYTES } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { alignUp, allocate, allocateBytes } from "../kernels/memory.ts";
import { allocateStruct } from "../kernels/structs.ts";

export const ASCII_CODES = [...Array(0x80).keys()];

const TABLE_BYTES = 16;
const VECTORS_OF_RANGES = 3;
const ANY_BYTE = [0, 0xff, 0];

/** `members` are ASCII codes. The bytes beyond ASCII are all members too, or none is. */
export function allocateClass(members: readonly number[], hasAllOthers: boolean): Address {
  const listed = hasAllOthers ? ASCII_CODES.filter((code) => !members.includes(code)) : members;
  const table = new Uint8Array(TABLE_BYTES);
  for (const code of listed) table[code % TABLE_BYTES] |= 1 << Math.floor(code / TABLE_BYTES);
  return allocateStruct(ByteClass, {
    table: allocateBytes(table)[0],
    isInverted: hasAllOthers,
    hasTwoStops: hasAllOthers && (listed.length === 1 || listed.length === 2),
    firstStop: listed[0] ?? 0,
    secondStop: listed.at(-1) ?? 0,
  });
}

/** For `areInRanges`. Past the last place, any byte is in range. */
export function allocateRanges(
  places: readonly (readonly [lowest: number, highest: number, fold?: number])[],
): Address {
  const width = alignUp(places.length + 1, VECTOR_BYTES);
  const start = allocate(VECTORS_OF_RANGES * width);
  // A format has hundreds of these, and each task lays them out before V8 has optimised this.
  for (let place = 0; place < width; place++) {
    const range = places[place] ?? ANY_BYTE;
    const at = start + VECTORS_OF_RANGES * place - (VECTORS_OF_RANGES - 1) * (place % VECTOR_BYTES);
    bytes[at] = range[0];
    bytes[at + VECTOR_BYTES] = range[1] - range[0];
    bytes[at + 2 * VECTOR_BYTES] = range[2] ?? 0;
  }
  return start;
}
