// The skeleton of one JSON line: the text between its values, which the parser notes as it goes.
import { copy } from "./bytes";
import { Path } from "./json-paths";
import { isOpener } from "./json-tokens";

/** Fixed text, then a value. The last piece has text only. */
@unmanaged
export class FixedPiece {
  text: usize;
  textLength: u32;
  path: Path;
}

/** No skeleton is learned deeper than this, and its values count their depth from here. */
export const SKELETON_DEPTH: u32 = 64;
const MAX_PIECES: u32 = 512;
const MAX_TEXT_BYTES: u32 = 16384;
const PIECES: usize = memory.data(MAX_PIECES * offsetof<FixedPiece>(), 8);
const TEXTS: usize = memory.data(MAX_TEXT_BYTES + 64, 16);

export let pieceCount: u32 = 0;
/** If this still holds after a line's last piece, the skeleton is whole. */
export let learning = false;
/** A wanted key of the line has a dot, so what lies in one of its values may be a repeated key. */
export let hasDottedKeys = false;
/** The length of the values that are arrays or objects, which the skeleton does not help with. */
export let containerBytes: u32 = 0;
let learnedTo: usize = 0;
let textsEnd: usize = 0;

// @inline
export function pieceAt(index: u32): FixedPiece {
  return changetype<FixedPiece>(PIECES + index * offsetof<FixedPiece>());
}

export function startLearning(line: usize): void {
  learning = true;
  hasDottedKeys = false;
  containerBytes = 0;
  pieceCount = 0;
  learnedTo = line;
  textsEnd = TEXTS;
}

// @inline
export function stopLearning(): void {
  learning = false;
}

export function noteDottedKey(): void {
  if (learning) hasDottedKeys = true;
}

export function learnPiece(valueStart: usize, valueEnd: usize, path: Path): void {
  const length = u32(valueStart - learnedTo);
  learning = pieceCount < MAX_PIECES && textsEnd + length <= TEXTS + MAX_TEXT_BYTES;
  if (!learning) return;
  if (isOpener(load<u8>(valueStart))) containerBytes += u32(valueEnd - valueStart);
  const piece = pieceAt(pieceCount++);
  piece.text = textsEnd;
  piece.textLength = length;
  piece.path = path;
  textsEnd = copy(textsEnd, learnedTo, length);
  learnedTo = valueEnd;
}
