// JSON texts, here called lines: checks each whole one, and stores the values at the wanted paths.
//
// Log lines mostly repeat a few skeletons: the text between their values. The parser learns the skeleton of one line,
// and then the other lines of a stride are compared with it, one fixed piece at a time, so that only their values
// are scanned. That is repeated for the lines that differ, as long as it pays. The rest go through a parser,
// as do all lines for a while once skeletons have proved of little use.
import { maskOfFirst, QUOTE, sameBytes, setSpan, spanAt } from "./bytes";
import { parseListed } from "./json-indexed";
import { isNoting, noteParsed } from "./json-parsed";
import { nextRecordNumber, parseInner, parseText, skipContainer, skipSpaceUpTo } from "./json-parser";
import { clearFields, Path, storeValue } from "./json-paths";
import { containerBytes, FixedPiece, hasDottedKeys, learning, pieceAt, pieceCount } from "./json-skeleton";
import { forgetEscapes, isOpener, OPEN_OBJECT, skipBareValue, skipString } from "./json-tokens";
import { judge, KEEP, RECORDS } from "./rows";

/** Lines are compared with a skeleton this many at a time, so that they stay in the nearest cache. */
const STRIDE: u32 = 128;
/** After this many skeletons that fit hardly any other line, the rest of a stride is left to the parser. */
const FRUITLESS_SKELETONS: u32 = 2;
/** A skeleton is fruitless if it fits fewer than one in this many of the pending lines. */
const FRUITFUL_ONE_IN: u32 = 8;
/** Each time in a row that skeletons leave most of a stride to the parsers, they rest for longer, up to this. */
const MAX_RESTING_STRIDES: u32 = 63;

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
/** The column that is being scanned. */
let lines: usize = 0;

// @inline
function lineEnd(row: u32): usize {
  return spanAt(lines, row).start + spanAt(lines, row).length;
}

function postpone(missedRow: u32): void {
  store<u32>(pendingEnd, missedRow);
  pendingEnd += 4;
}

/** Like `walkPiece`, for a value that may have wanted paths inside it. */
function walkOpenPiece(piece: FixedPiece, fittingEnd: usize): usize {
  let kept = FITTING;
  for (let address = FITTING; address < fittingEnd; address += offsetof<Walker>()) {
    const walker = changetype<Walker>(address);
    const start = walker.at + piece.textLength;
    // Only the parser notices that a dotted key repeats one inside the value.
    const isUnsure = hasDottedKeys && (load<u8>(start) == QUOTE || isOpener(load<u8>(start)));
    const fits = !isUnsure && sameBytes(walker.at, piece.text, piece.textLength);
    nextRecordNumber();
    noteParsed(lines, walker.row);
    walker.at = fits ? parseInner(start, lineEnd(walker.row), walker.row, piece.path) : 0;
    if (walker.at == 0) {
      postpone(walker.row);
      continue;
    }
    store<u64>(kept, load<u64>(address));
    kept += offsetof<Walker>();
  }
  return kept;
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
      else if (isOpener(first)) {
        if (first == OPEN_OBJECT) noteParsed(lines, u32(both >> 32));
        stop = skipContainer(start, lineEnd(u32(both >> 32)));
      } else stop = skipBareValue(start);
    }
    if (stop == 0) {
      postpone(u32(both >> 32));
      continue;
    }
    if (column) {
      const row = u32(both >> 32);
      if (stop <= lineEnd(row)) storeValue(column, row, start, stop);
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
    walker.at = spanAt(lines, walker.row).start;
  }
  pendingEnd = PENDING;
  for (let index: u32 = 0; index < pieceCount - 1 && fittingEnd > FITTING; index++) {
    const piece = pieceAt(index);
    fittingEnd = piece.path.edgeCount ? walkOpenPiece(piece, fittingEnd) : walkPiece(piece, fittingEnd);
  }
  const last = pieceAt(pieceCount - 1);
  for (let address = FITTING; address < fittingEnd; address += offsetof<Walker>()) {
    const walker = changetype<Walker>(address);
    const fits = walker.at + last.textLength == lineEnd(walker.row) && sameBytes(walker.at, last.text, last.textLength);
    if (!fits) postpone(walker.row);
  }
}

/** Returns whether the line is valid. */
function parseLine(row: u32, root: Path, learns: bool): bool {
  noteParsed(lines, row);
  const verdict = parseText(spanAt(lines, row).start, lineEnd(row), row, root, learns);
  if (verdict == KEEP) return true;
  if (lines == RECORDS) judge(row, verdict);
  else {
    clearFields(root, row);
    setSpan(lines, row, 0, 0);
  }
  return false;
}

/** Scans pending lines with skeletons, for as long as that pays. */
function walkSkeletons(root: Path): void {
  for (let fruitless: u32 = 0, hasWalked = false; pendingEnd > PENDING && fruitless < FRUITLESS_SKELETONS;) {
    pendingEnd -= 4;
    const row = load<u32>(pendingEnd);
    if (!parseLine(row, root, true)) continue;
    if (!learning || containerBytes > spanAt(lines, row).length / 2) {
      fruitless++;
      continue;
    }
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

function scanPending(root: Path): void {
  if (root.restingStrides > 0) root.restingStrides--;
  else {
    const all = pendingEnd - PENDING;
    walkSkeletons(root);
    const hasPaid = pendingEnd - PENDING <= all / 2;
    root.restingStrides = hasPaid ? 0 : root.nextRest;
    root.nextRest = hasPaid ? 0 : min(2 * root.nextRest + 1, MAX_RESTING_STRIDES);
    for (let pending = PENDING; pending < pendingEnd; pending += 4) clearFields(root, load<u32>(pending));
  }
  if (isNoting) for (let pending = PENDING; pending < pendingEnd; pending += 4) noteParsed(lines, load<u32>(pending));
  pendingEnd = parseListed(lines, PENDING, pendingEnd, root);
  for (let pending = PENDING; pending < pendingEnd; pending += 4) parseLine(load<u32>(pending), root, false);
}

/** Scans the batch's records, and gives verdicts. The wanted columns must be cleared beforehand. */
export function scanJson(count: u32, root: Path): void {
  lines = RECORDS;
  for (let first: u32 = 0; first < count; first += STRIDE) {
    pendingEnd = PENDING;
    for (let row = first; row < min(count, first + STRIDE); row++) postpone(row);
    scanPending(root);
  }
}

/** Likewise for another column, but without verdicts: each cell that is no JSON object or array is cleared. */
export function scanJsonCells(cells: usize, count: u32, root: Path): void {
  lines = cells;
  for (let first: u32 = 0; first < count; first += STRIDE) {
    pendingEnd = PENDING;
    for (let row = first; row < min(count, first + STRIDE); row++) {
      const opening = skipSpaceUpTo(spanAt(cells, row).start, lineEnd(row));
      if (opening < lineEnd(row) && isOpener(load<u8>(opening))) postpone(row);
      else setSpan(cells, row, 0, 0);
    }
    scanPending(root);
  }
}
