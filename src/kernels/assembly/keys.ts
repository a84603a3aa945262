// Keys made of several fields, such that comparing their bytes compares field by field.
//
// A text field ends with a 0. Within it 0 becomes 1 1, and 1 becomes 1 2. A descending field is inverted.
import { copy, findByte, findEither, setSpan, TAB, totalLength } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";

const ESCAPE: u8 = 1;

/** Escaped and ended as above. Without this flag the bytes are taken as they are. */
export const DELIMITED: u32 = 1;
export const DESCENDING: u32 = 2;

@unmanaged
export class KeyPiece {
  column: usize;
  flags: u32;
}

function writeEscaped(to: usize, from: usize, end: usize): usize {
  while (from < end) {
    const plain = u32(findEither(from, end, 0, ESCAPE) - from);
    to = copy(to, from, plain);
    if ((from += plain) == end) break;
    store<u8>(to, ESCAPE);
    store<u8>(to, load<u8>(from++) + 1, 1);
    to += 2;
  }
  return to;
}

/** Most cells are short and need no escapes, which shows without a loop. */
// @inline
function writeText(to: usize, from: usize, length: u32): usize {
  const front = v128.load(from);
  const back = v128.load(from, 16);
  v128.store(to, front);
  v128.store(to, back, 16);
  const isPlain = length <= 32 && !v128.any_true(i8x16.le_u(i8x16.min_u(front, back), i8x16.splat(ESCAPE)));
  to = isPlain ? to + length : writeEscaped(to, from, from + length);
  store<u8>(to, 0);
  return to + 1;
}

/** Joins each row's cells from the columns that `pieces` lists. */
export function joinColumns(pieces: usize, pieceCount: u32, count: u32, joined: usize): void {
  const piecesEnd = pieces + pieceCount * offsetof<KeyPiece>();
  let most = count * pieceCount;
  for (let address = pieces; address < piecesEnd; address += offsetof<KeyPiece>()) {
    const piece = changetype<KeyPiece>(address);
    most += totalLength(piece.column, count) << (piece.flags & DELIMITED);
  }
  let to = borrowScratch(most);
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const start = to;
    for (let address = pieces; address < piecesEnd; address += offsetof<KeyPiece>()) {
      // One load fetches both fields of the piece, and another both halves of its cell.
      const piece = load<u64>(address);
      const flags = u32(piece >> 32);
      const cell = load<u64>(usize(piece) + offset);
      let from = to;
      to = flags & DELIMITED ? writeText(to, usize(cell), u32(cell >> 32)) : copy(to, usize(cell), u32(cell >> 32));
      if (flags & DESCENDING) for (; from < to; from += 16) v128.store(from, v128.not(v128.load(from)));
    }
    setSpan(joined + offset, 0, start, to);
  }
  keepScratch(to);
}

/** Lists the first `fieldCount` text fields of a key, and returns where they end. */
export function splitKey(at: usize, end: usize, fieldCount: u32, fields: usize): usize {
  for (let index: u32 = 0; index < fieldCount; index++) {
    let stop = findEither(at, end, 0, ESCAPE);
    setSpan(fields, index, at, stop);
    if (load<u8>(stop) == ESCAPE) {
      stop = findByte(stop, end, 0);
      const text = borrowScratch(u32(stop - at));
      let to = text;
      for (; at < stop; at++) store<u8>(to++, load<u8>(at) == ESCAPE ? load<u8>(++at) - 1 : load<u8>(at));
      keepScratch(to);
      setSpan(fields, index, text, to);
    }
    at = stop + 1;
  }
  return at;
}

/** Hadoop's hash of a Text: from 1, times 31 plus each byte, taken as signed. */
export function hadoopHash(at: usize, length: u32): i32 {
  let hash = 1;
  for (const end = at + length; at < end; at++) hash = 31 * hash + load<i8>(at);
  return hash;
}

/** The same for the first `fieldCount` text fields of a key, as if they were joined by tabs. */
export function hadoopHashOfFields(at: usize, fieldCount: u32): i32 {
  let hash = 1;
  for (; fieldCount > 0; at++) {
    const byte = load<i8>(at);
    if (byte != 0) hash = 31 * hash + (byte == i8(ESCAPE) ? load<i8>(++at) - 1 : byte);
    else if (--fieldCount > 0) hash = 31 * hash + TAB;
  }
  return hash;
}
