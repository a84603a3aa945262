// Keys made of several fields, such that comparing their bytes compares field by field.
//
// A text field ends with a 0. Within it 0 becomes 1 1, and 1 becomes 1 2. A descending field is inverted.
import {
  copy,
  findByte,
  findEither,
  LANES,
  setSpan,
  spanAt,
  sumOfLanes,
  TAB,
  totalLength,
  VECTOR_BYTES,
  WINDOW_BYTES,
} from "./bytes";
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

const SHORT_BYTES: u32 = 32;

/** Writes a text field that is short and needs no escapes. Returns its end, or 0 for any other. */
// @inline
function writeShortText(to: usize, cell: u64, places: v128): usize {
  const length = u32(cell >> 32);
  if (length > SHORT_BYTES) return 0;
  const front = v128.load(usize(cell));
  const back = v128.load(usize(cell), 16);
  // The bytes past its end become all ones.
  const lengths = i8x16.splat(i8(length));
  const backPlaces = v128.or(places, i8x16.splat(16));
  const least = i8x16.min_u(
    v128.or(front, i8x16.ge_u(places, lengths)),
    v128.or(back, i8x16.ge_u(backPlaces, lengths)),
  );
  if (v128.any_true(i8x16.le_u(least, i8x16.splat(ESCAPE)))) return 0;
  v128.store(to, front);
  v128.store(to, back, 16);
  store<u8>(to + length, 0);
  return to + length + 1;
}

// @inline
function joinRow(to: usize, pieces: usize, piecesEnd: usize, row: u32): usize {
  for (let address = pieces; address < piecesEnd; address += offsetof<KeyPiece>()) {
    const piece = changetype<KeyPiece>(address);
    const cell = spanAt(piece.column, row);
    let from = to;
    if (!(piece.flags & DELIMITED)) to = copy(to, cell.start, cell.length);
    else if (!(to = writeShortText(to, load<u64>(changetype<usize>(cell)), v128.load(LANES)))) {
      to = writeEscaped(from, cell.start, cell.start + cell.length);
      store<u8>(to++, 0);
    }
    if (piece.flags & DESCENDING) for (; from < to; from += 16) v128.store(from, v128.not(v128.load(from)));
  }
  return to;
}

// @inline
function writeText(to: usize, cell: u64): usize {
  to = copy(to, usize(cell), u32(cell >> 32));
  store<u8>(to, 0);
  return to + 1;
}

/** Joins text fields without looking for bytes that need an escape. Returns the end. */
function joinPlainTexts(to: usize, pieces: usize, piecesEnd: usize, count: u32, joined: usize): usize {
  const firstColumn = changetype<KeyPiece>(pieces).column;
  const last = piecesEnd - offsetof<KeyPiece>();
  const lastColumn = last > pieces ? changetype<KeyPiece>(last).column : 0;
  for (let at: u32 = 0; at < count << 3; at += 8) {
    const start = to;
    to = writeText(to, load<u64>(firstColumn + at));
    for (let address = pieces + offsetof<KeyPiece>(); address < last; address += offsetof<KeyPiece>())
      to = writeText(to, load<u64>(changetype<KeyPiece>(address).column + at));
    if (lastColumn) to = writeText(to, load<u64>(lastColumn + at));
    setSpan(joined + at, 0, start, to);
  }
  return to;
}

/** How many bytes are 0 or ESCAPE. It overwrites WINDOW_BYTES past the end. */
function countEscaped(at: usize, end: usize): u32 {
  for (let past: u32 = 0; past < WINDOW_BYTES; past += VECTOR_BYTES) v128.store(end + past, i8x16.splat(-1));
  const plain = i8x16.splat(ESCAPE + 1);
  let count: u32 = 0;
  while (at < end) {
    // Each lane counts to 255 at most.
    const stop = min(end, at + 63 * WINDOW_BYTES);
    let lanes = i8x16.splat(0);
    for (; at < stop; at += WINDOW_BYTES) {
      const front = i8x16.add(i8x16.lt_u(v128.load(at), plain), i8x16.lt_u(v128.load(at, 16), plain));
      const back = i8x16.add(i8x16.lt_u(v128.load(at, 32), plain), i8x16.lt_u(v128.load(at, 48), plain));
      lanes = i8x16.sub(lanes, i8x16.add(front, back));
    }
    count += sumOfLanes(lanes);
  }
  return count;
}

/** Joins each row's cells from the columns that `pieces` lists. */
export function joinColumns(pieces: usize, pieceCount: u32, count: u32, joined: usize): void {
  const piecesEnd = pieces + pieceCount * offsetof<KeyPiece>();
  let most = count * pieceCount;
  let areTexts = pieceCount > 0;
  for (let address = pieces; address < piecesEnd; address += offsetof<KeyPiece>()) {
    const piece = changetype<KeyPiece>(address);
    most += totalLength(piece.column, count) << (piece.flags & DELIMITED);
    if (piece.flags != DELIMITED) areTexts = false;
  }
  let to = borrowScratch(most);
  if (areTexts) {
    // Text seldom needs an escape. None did if the only such bytes are the zeros that end the fields.
    const end = joinPlainTexts(to, pieces, piecesEnd, count, joined);
    if (countEscaped(to, end) == count * pieceCount) return keepScratch(end);
  }
  for (let row: u32 = 0; row < count; row++) {
    const start = to;
    to = joinRow(to, pieces, piecesEnd, row);
    setSpan(joined, row, start, to);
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

/** Undoes `joinColumns` for delimited cells. `columns` lists the address of each column, and `fields` is room for a row. */
export function splitColumns(joined: usize, count: u32, columns: usize, columnCount: u32, fields: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(joined, row).start;
    splitKey(start, start + spanAt(joined, row).length, columnCount, fields);
    for (let index: u32 = 0; index < columnCount; index++)
      store<u64>(load<usize>(columns + (index << 2)) + (row << 3), load<u64>(fields + (index << 3)));
  }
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
