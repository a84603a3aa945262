// Keys made of several fields, such that comparing their bytes compares field by field.
//
// A text field ends with a 0. Within it 0 becomes 1 1, and 1 becomes 1 2. A descending field is inverted.
import { copy, findByte, findEither, LANES, setSpan, spanAt, TAB, totalLength } from "./bytes";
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

/** Joins rows from `row` on, for as long as `writeShortText` takes all their cells. Returns the first other. */
function joinShortTexts(to: usize, pieces: usize, piecesEnd: usize, row: u32, count: u32, joined: usize): u32 {
  const places = v128.load(LANES);
  const firstColumn = changetype<KeyPiece>(pieces).column;
  for (; row < count; row++) {
    let end = writeShortText(to, load<u64>(firstColumn + (row << 3)), places);
    if (end == 0) return row;
    for (let address = pieces + offsetof<KeyPiece>(); address < piecesEnd; address += offsetof<KeyPiece>()) {
      end = writeShortText(end, load<u64>(changetype<KeyPiece>(address).column + (row << 3)), places);
      if (end == 0) return row;
    }
    setSpan(joined, row, to, end);
    to = end;
  }
  return row;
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
  for (let row: u32 = 0; row < count; row++) {
    if (areTexts) {
      const first = row;
      row = joinShortTexts(to, pieces, piecesEnd, row, count, joined);
      if (row > first) to = spanAt(joined, row - 1).start + spanAt(joined, row - 1).length;
      if (row == count) break;
    }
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
