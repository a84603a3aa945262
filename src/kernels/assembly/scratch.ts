// Room for bytes that live as long as one batch: unescaped cells, built keys, folded text.
import { scratchIsFull } from "./host";

let top: usize = 0;
let limit: usize = 0;

export function resetScratch(start: usize, end: usize): void {
  top = start;
  limit = end;
}

/** Where up to `most` bytes may be written. They are overwritten by the next user unless `keepScratch` follows. */
export function borrowScratch(most: u32): usize {
  if (most > limit - top) scratchIsFull();
  return top;
}

export function keepScratch(end: usize): void {
  top = end;
}
