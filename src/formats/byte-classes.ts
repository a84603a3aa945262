// Classes and ranges of bytes as `assembly/byte-class.ts` takes them.
import { type Address, ByteClass, VECTOR_BYTES } from "../kernels/exports.ts";
import { alignUp, allocateBytes } from "../kernels/memory.ts";
import { allocateStruct } from "../kernels/structs.ts";

export const ASCII_CODES = [...Array(0x80).keys()];

const TABLE_BYTES = 16;
const VECTORS_OF_RANGES = 3;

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
  const blocks = new Uint8Array(VECTORS_OF_RANGES * width);
  for (let place = 0; place < width; place++) {
    const [lowest, highest, fold = 0] = places[place] ?? [0, 0xff];
    const lane = place % VECTOR_BYTES;
    const at = VECTORS_OF_RANGES * (place - lane) + lane;
    [lowest, highest - lowest, fold].forEach((byte, vector) => (blocks[at + vector * VECTOR_BYTES] = byte));
  }
  return allocateBytes(blocks)[0];
}
