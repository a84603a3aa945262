// JSON lines: checks each whole line, and stores the values at the wanted paths.
//
// Log lines mostly repeat a few skeletons: the text between their values. The parser learns the skeleton of one line,
// and then the other lines of a stride are compared with it, one fixed piece at a time, so that only their values
// are scanned. That is repeated for the lines that differ, as long as it pays. The rest go through the parser.
import { LOWER_CASE_BIT, maskOfFirst, QUOTE, sameBytes, spanAt } from "./bytes";
import { OPEN_OBJECT, parseLine, skipContainer } from "./json-parser";
import { clearFields, Path, storeValue } from "./json-paths";
import { FixedPiece, pieceAt, pieceCount } from "./json-skeleton";
import { forgetEscapes, skipBareValue, skipString } from "./json-tokens";
import { recordEnd, RECORDS } from "./rows";

/** Lines are compared with a skeleton this many at a time, so that they stay in the nearest cache. */
const STRIDE: u32 = 128;
/** After this many skeletons that fit hardly any other line, the rest of a stride is left to the parser. */
const FRUITLESS_SKELETONS: u32 = 2;
/** A skeleton is fruitless if it fits fewer than one in this many of the pending lines. */
const FRUITFUL_ONE_IN: u32 = 8;

/** A line that is being compared with the skeleton, and how far it has matched. */
@unmanaged
class Walker {
  at: usize;
  row: u32;
}

/** The lines that have fitted the skeleton so far, and those that are still to be scanned. */
const FITTING: usize = memory.data(STRIDE * 8, 16);
const PENDING: usize = memory.data(STRIDE * 4, 16);
let pendingEnd: usize = 0;

function postpone(missedRow: u32): void {
  store<u32>(pendingEnd, missedRow);
  pendingEnd += 4;
}

/** Skips an array or object. One with wanted keys in it fails, which leaves its line to the parser. */
function scanContainer(at: usize, path: Path, row: u32): usize {
  return load<u8>(at) == OPEN_OBJECT && path.edgeCount != 0 ? 0 : skipContainer(at, row);
}

/** Takes the fitting lines past a piece's text and the value after it. Returns the new end of their list. */
function walkPiece(piece: FixedPiece, fittingEnd: usize): usize {
  const length = piece.textLength;
  const mask = v128.load(maskOfFirst(min<u32>(length, 16)));
  const text = v128.load(piece.text);
  const column = piece.path.column;
  let kept = FITTING;
  for (let walker = FITTING; walker < fittingEnd; walker += offsetof<Walker>()) {
    // One load fetches both fields: `at` in the low half, and `row` in the high one.
    const both = load<u64>(walker);
    const at = usize(both);
    const start = at + length;
    let stop: usize = 0;
    let fits = !v128.any_true(v128.and(v128.xor(v128.load(at), text), mask));
    if (length > 16) fits = fits && sameBytes(at + 16, piece.text + 16, length - 16);
    if (fits) {
      const first = load<u8>(start);
      if (column) forgetEscapes();
      if (first == QUOTE) stop = skipString(start + 1);
      // `[` and `{` differ only in this bit.
      else if ((first | LOWER_CASE_BIT) == OPEN_OBJECT) stop = scanContainer(start, piece.path, u32(both >> 32));
      else stop = skipBareValue(start);
    }
    if (stop == 0) {
      postpone(u32(both >> 32));
      continue;
    }
    if (column) {
      const row = u32(both >> 32);
      if (stop <= recordEnd(row)) storeValue(column, row, start, stop);
    }
    store<u64>(kept, both + (stop - at));
    kept += offsetof<Walker>();
  }
  return kept;
}

/** Scans the pending lines that fit the skeleton, and leaves the others pending. */
function walkSkeleton(): void {
  let fittingEnd = FITTING;
  for (let pending = PENDING; pending < pendingEnd; pending += 4, fittingEnd += offsetof<Walker>()) {
    const walker = changetype<Walker>(fittingEnd);
    walker.row = load<u32>(pending);
    walker.at = spanAt(RECORDS, walker.row).start;
  }
  pendingEnd = PENDING;
  for (let index: u32 = 0; index < pieceCount - 1 && fittingEnd > FITTING; index++)
    fittingEnd = walkPiece(pieceAt(index), fittingEnd);
  const last = pieceAt(pieceCount - 1);
  for (let address = FITTING; address < fittingEnd; address += offsetof<Walker>()) {
    const walker = changetype<Walker>(address);
    const fits =
      walker.at + last.textLength == recordEnd(walker.row) && sameBytes(walker.at, last.text, last.textLength);
    if (!fits) postpone(walker.row);
  }
}

/** The wanted columns must be cleared beforehand. */
export function scanJson(count: u32, root: Path): void {
  for (let first: u32 = 0; first < count; first += STRIDE) {
    pendingEnd = PENDING;
    for (let index = first; index < min(count, first + STRIDE); index++) postpone(index);
    for (let fruitless: u32 = 0, hasWalked = false; pendingEnd > PENDING;) {
      pendingEnd -= 4;
      if (!parseLine(load<u32>(pendingEnd), root, fruitless < FRUITLESS_SKELETONS)) continue;
      // A skeleton that did not fit may have left values in the columns, which the next need not all replace.
      if (hasWalked) {
        for (let pending = PENDING; pending < pendingEnd; pending += 4) clearFields(root, load<u32>(pending));
      }
      const before = pendingEnd;
      walkSkeleton();
      hasWalked = true;
      if ((before - pendingEnd) * FRUITFUL_ONE_IN < before - PENDING) fruitless++;
    }
  }
}
