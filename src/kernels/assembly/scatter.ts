// Deals a join's entries out to partitions by the hash of their keys. Each partition fills a list of chunks, so it is
// written and read back in order, which is several times quicker than a sort. A `Chunk` is followed by its entries,
// whose layout is in `join.ts`.
import { spanAt } from "./bytes";
import { hashKey, usualReach } from "./hash";
import { LONG_LENGTH_BYTES } from "./lengths";
import { writeCell } from "./lookup";

/** A long entry gets a longer chunk. */
const CHUNK_BYTES: u32 = 4096;
/** How far `copy` may write past its end. */
const OVERRUN_BYTES: u32 = 32;
/** A hash table's index goes by the top bits of the hash, so the partition goes by these low ones. */
const PARTITION_BITS: u32 = 16;

@unmanaged
export class Chunk {
  next: usize;
  /** The end of its entries, and of the room for them. */
  top: usize;
  end: usize;
}

@unmanaged
export class ChunkList {
  first: usize;
  last: usize;
}

@unmanaged
export class Scatter {
  /** The memory that is left for chunks. */
  top: usize;
  end: usize;
  /** A `ChunkList` for each partition, all zeros at first. */
  lists: usize;
  partitions: u32;
}

/** Returns false if memory is used up. */
function addChunk(scatter: Scatter, list: ChunkList, entryBytes: u32): bool {
  const start = scatter.top;
  const end = start + ((offsetof<Chunk>() + entryBytes + CHUNK_BYTES - 1) & -CHUNK_BYTES);
  if (end > scatter.end) return false;
  const chunk = changetype<Chunk>(start);
  chunk.next = 0;
  chunk.top = start + offsetof<Chunk>();
  chunk.end = scatter.top = end;
  if (list.last == 0) list.first = start;
  else changetype<Chunk>(list.last).next = start;
  list.last = start;
  return true;
}

/** Adds an entry for each row from `row` on, but for keys over `mostKeyBytes`. Returns the first that has no room. */
export function scatterEntries(
  scatter: Scatter,
  keys: usize,
  values: usize,
  row: u32,
  count: u32,
  mostKeyBytes: u32,
): u32 {
  const usual = usualReach(keys, count);
  for (; row < count; row++) {
    const key = spanAt(keys, row);
    if (key.length > mostKeyBytes) continue;
    const value = spanAt(values, row);
    const partition = (u32(u16(hashKey(key.start, key.length, usual))) * scatter.partitions) >> PARTITION_BITS;
    const list = changetype<ChunkList>(scatter.lists + partition * offsetof<ChunkList>());
    const most = 2 * LONG_LENGTH_BYTES + key.length + value.length + OVERRUN_BYTES;
    let chunk = changetype<Chunk>(list.last);
    if (list.last == 0 || chunk.top + most > chunk.end) {
      if (!addChunk(scatter, list, most)) break;
      chunk = changetype<Chunk>(list.last);
    }
    chunk.top = writeCell(writeCell(chunk.top, key.start, key.length), value.start, value.length);
  }
  return row;
}
