// The state that keeps one text of a group: its first, last, least or greatest. Most such texts are short, and need
// nothing else. Of a longer one, the state has enough to tell that it wins, and the text itself comes by a side key.
//
//   state   the text's first bytes, filled up with zeros; then a byte for its length, or KEPT_BYTES if it is long
import { compareBytes, maskOfFirst, spanAt, VECTOR_BYTES } from "./bytes";
import { KEEP_FIRST, KEEP_LAST, KEEP_LEAST } from "./table-put";

/** No more than `maskOfFirst` covers. */
export const KEPT_BYTES: u32 = 48;
const ROOM: u32 = KEPT_BYTES - 1;

/** 0 if the group has no text yet. */
// @inline
export function keptLength(state: usize): u32 {
  return load<u8>(state, ROOM);
}

/** `keep` is as for `putPairs`, and `length` is at most KEPT_BYTES. */
// @inline
export function keepText(keep: u32, state: usize, text: usize, length: u32): void {
  if (length == 0) return;
  const held = keptLength(state);
  if (keep != KEEP_LAST && held != 0) {
    if (keep == KEEP_FIRST) return;
    const order = compareBytes(text, min(length, ROOM), state, min(held, ROOM)) || i32(length - held);
    if (keep == KEEP_LEAST ? order >= 0 : order <= 0) return;
  }
  for (let done: u32 = 0; done < KEPT_BYTES; done += VECTOR_BYTES)
    v128.store(state + done, v128.and(v128.load(text + done), v128.load(maskOfFirst(length) + done)));
  store<u8>(state, length, ROOM);
}

export function keepTexts(states: usize, count: u32, offset: u32, cells: usize, keep: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(cells, row);
    keepText(keep, load<usize>(states + (row << 2)) + offset, cell.start, min(cell.length, KEPT_BYTES));
  }
}

/** Writes 1 to `picked` for each text that is too long for a state, and returns whether there is any. */
export function pickLongTexts(cells: usize, count: u32, picked: usize): bool {
  let any: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const isLong = u32(spanAt(cells, row).length > ROOM);
    store<u8>(picked + row, isLong);
    any |= isLong;
  }
  return any != 0;
}
