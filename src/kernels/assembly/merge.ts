// Merges sorted runs with a tree of losers. Equal keys come out in the order of their runs.
//
// A node holds a code that places a key against the key that beat it (offset-value coding). Keys are seen as words
// of four bytes. From the top, a code has: how early the first differing word is (19 bits), that word (32), how many
// of its bytes exist (3), and the run (10). A smaller code is a smaller key, and an equal key has only its run.
// Keys are read again only when two codes tie, and then only from that word on, so shared prefixes cost nothing.
import { commonPrefix, lesser, setSpan } from "./bytes";
import { outcome } from "./outcome";
import { LONG_HEADER, LONG_HEADER_BYTES, SAME_KEY, SHORT_HEADER_BYTES } from "./run";

const RUN_BITS: u64 = 10;
const RUN_MASK: u64 = (1 << RUN_BITS) - 1;
const WORD_SHIFT: u64 = RUN_BITS + 35;
/** Keys that share more words than this tie, and are compared in full. */
const LAST_WORD: u32 = (1 << 19) - 3;
const EXHAUSTED: u64 = ~RUN_MASK;

/** The most runs that can be merged at once. */
export const MAX_FAN_IN: u32 = 1 << u32(RUN_BITS);
export const NO_RUN = -1;

@unmanaged
class Cursor {
  key: usize;
  keyLength: u32;
  /** The end of the current pair, and of its block. */
  next: usize;
  end: usize;
}

const CURSORS: usize = memory.data(MAX_FAN_IN * offsetof<Cursor>(), 16);
/** Node 0 is the winner. Run r plays first at node (r + runCount) / 2. */
const TREE: usize = memory.data(MAX_FAN_IN * 8, 16);

let runCount: u32 = 0;
/** The run whose block the last `mergePairs` used up. */
let runToFeed = NO_RUN;

// @inline
function cursorOf(code: u64): Cursor {
  return changetype<Cursor>(CURSORS + usize(code & RUN_MASK) * offsetof<Cursor>());
}

/** The code, without a run, of a key that first differs from a smaller one at byte `shared`. */
// @inline
function codeAt(cursor: Cursor, shared: u32): u64 {
  const word = min(shared >> 2, LAST_WORD);
  const present = lesser(cursor.keyLength - 4 * word, 4);
  const bytes = u64(bswap<u32>(load<u32>(cursor.key + 4 * word))) & (u64(-1) << (32 - 8 * present));
  return (u64(LAST_WORD + 1 - word) << WORD_SHIFT) | (((bytes << 3) | present) << RUN_BITS);
}

// @inline
function sharedBytes(code: u64): u32 {
  return 4 * (LAST_WORD + 1 - u32(code >> WORD_SHIFT));
}

/** Moves a run to its next pair, and returns its code against the pair before, or against nothing. */
// @inline
function advance(run: u64, isFirst: bool): u64 {
  const cursor = cursorOf(run);
  const at = cursor.next;
  if (at == cursor.end) return EXHAUSTED | run;
  const header = load<u32>(at);
  let key = at + SHORT_HEADER_BYTES;
  let keyLength = header & 0xff;
  let valueLength = (header >> 8) & 0xff;
  let shared = (header >> 16) & 0xff;
  if (keyLength == LONG_HEADER) {
    key = at + LONG_HEADER_BYTES;
    keyLength = load<u32>(at, 1);
    valueLength = load<u32>(at, 5);
    shared = load<u32>(at, 9);
  }
  cursor.key = key;
  cursor.keyLength = keyLength;
  cursor.next = key + keyLength + valueLength;
  if (isFirst) return codeAt(cursor, 0) | run;
  return shared == keyLength ? run : codeAt(cursor, shared) | run;
}

/** Two codes differ in their runs only. Stores the loser's new code in `node`, and returns the winner's. */
// @inline
function breakTie(node: usize, earlier: u64, later: u64): u64 {
  const a = cursorOf(earlier);
  const b = cursorOf(later);
  const shorter = lesser(a.keyLength, b.keyLength);
  const known = sharedBytes(earlier);
  const same = known + commonPrefix(a.key + known, b.key + known, shorter - known);
  const laterWins = same == shorter ? b.keyLength < a.keyLength : load<u8>(b.key + same) < load<u8>(a.key + same);
  const loser = laterWins ? earlier : later;
  const equal = same == cursorOf(loser).keyLength;
  store<u64>(node, (equal ? 0 : codeAt(cursorOf(loser), same)) | (loser & RUN_MASK));
  return laterWins ? later : earlier;
}

/** Leaves the loser in `node`, and returns the winner. */
// @inline
function play(node: usize, a: u64, b: u64): u64 {
  const smaller = b ^ ((a ^ b) & -u64(a < b));
  const larger = a ^ b ^ smaller;
  if ((a ^ b) <= RUN_MASK && smaller > RUN_MASK && smaller < EXHAUSTED) return breakTie(node, smaller, larger);
  store<u64>(node, larger);
  return smaller;
}

// @inline
function replay(run: u64, leaves: u32): u64 {
  let winner = advance(run, false);
  for (let node = (u32(run) + leaves) >> 1; node > 0; node >>= 1) {
    winner = play(TREE + (node << 3), winner, load<u64>(TREE + (node << 3)));
  }
  return winner;
}

function build(node: u32): u64 {
  if (node >= runCount) return advance(node - runCount, true);
  const left = build(2 * node);
  return play(TREE + (node << 3), left, build(2 * node + 1));
}

/** Gives a run its first or next block. An empty one ends the run. */
export function feedRun(run: u32, start: usize, end: usize): void {
  cursorOf(run).next = start;
  cursorOf(run).end = end;
}

export function startMerge(runs: u32): void {
  runCount = runs;
  runToFeed = NO_RUN;
  store<u64>(TREE, build(1));
}

/**
 * Lists up to `most` pairs. None means that all runs have ended. If `outcome` names a run, that must be fed before the
 * next call, but not while these pairs are in use: they lie in its old block.
 */
export function mergePairs(keys: usize, values: usize, shared: usize, most: u32): u32 {
  const leaves = runCount;
  let winner = runToFeed == NO_RUN ? load<u64>(TREE) : replay(runToFeed, leaves);
  let count: u32 = 0;
  runToFeed = NO_RUN;
  while (count < most && winner < EXHAUSTED) {
    const cursor = cursorOf(winner);
    const value = cursor.key + cursor.keyLength;
    setSpan(keys, count, cursor.key, value);
    setSpan(values, count, value, cursor.next);
    store<u32>(shared + (count++ << 2), winner <= RUN_MASK ? SAME_KEY : sharedBytes(winner));
    if (cursor.next == cursor.end) {
      runToFeed = i32(winner & RUN_MASK);
      break;
    }
    winner = replay(winner & RUN_MASK, leaves);
  }
  store<u64>(TREE, winner);
  outcome.runToFeed = runToFeed;
  return count;
}
