// Writes columns as tab-separated rows.
import { BACKSLASH, lesser, LF, SPACE, spanAt, TAB, VECTOR_BYTES } from "./bytes";
import { copyEscaped } from "./escapes";
import { outcome } from "./outcome";

const ADDRESS_BYTES: u32 = 4;

/** Returns the row's end, or 0 if that might not lie before `limit`. */
function packEscapedRow(to: usize, limit: usize, columns: usize, columnsEnd: usize, row: u32): usize {
  for (let column = columns; column < columnsEnd; column += ADDRESS_BYTES) {
    const cell = spanAt(load<usize>(column), row);
    if (to + 2 * cell.length >= limit) return 0;
    to = copyEscaped(to, cell.start, cell.length);
    store<u8>(to++, TAB);
  }
  return to;
}

/**
 * `columns` lists the address of each column. From `row` on, this writes rows that end before `limit`. Unless it
 * `escapes`, it stops at one with a backslash or a control character. Returns the first row that is left.
 */
export function packCells(
  to: usize,
  limit: usize,
  columns: usize,
  columnCount: u32,
  escapes: bool,
  row: u32,
  count: u32,
): u32 {
  const places = v128(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const columnsEnd = columns + ADDRESS_BYTES * columnCount;
  for (; row < count; row++) {
    let at = to;
    let special = i8x16.splat(0);
    for (let column = columns; column < columnsEnd; column += ADDRESS_BYTES) {
      const cell = spanAt(load<usize>(column), row);
      const start = cell.start;
      const length = cell.length;
      if (at + length >= limit) {
        special = i8x16.splat(1);
        break;
      }
      if (length == 0) {
        store<u8>(at++, TAB);
        continue;
      }
      let done: u32 = 0;
      do {
        const bytes = v128.load(start + done);
        v128.store(at + done, bytes);
        const isSpecial = v128.or(i8x16.lt_u(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
        const isWithin = i8x16.lt_u(places, i8x16.splat(i8(lesser(length - done, VECTOR_BYTES))));
        special = v128.or(special, v128.and(isSpecial, isWithin));
        done += VECTOR_BYTES;
      } while (done < length);
      store<u8>(at + length, TAB);
      at += length + 1;
    }
    if (v128.any_true(special)) {
      at = escapes ? packEscapedRow(to, limit, columns, columnsEnd, row) : 0;
      if (at == 0) break;
    }
    store<u8>(at - 1, LF);
    to = at;
  }
  outcome.packedEnd = to;
  return row;
}
