// The format json: the elements of an array, or documents one after another, with line breaks anywhere.
import { InputError } from "../core/errors.ts";
import { type Address, AFTER_ARRAY, CUT_OFF, NO_COMMA, NO_VALUE, OPEN_STRING } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { BATCH_ROWS } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import type { Framer } from "./framing.ts";
import { jsonScanner } from "./jsonl.ts";
import { acceptsCell, type Rows } from "./rows.ts";
import type { Head, Header, Scanner, Wanted } from "./scanner.ts";

const [OPEN_ARRAY, CLOSE_OBJECT, COMMA] = Buffer.from("[},");
const SPACES = new Set(Buffer.from(" \t\r\n"));

/** A guess may read all that is in view, and a wrong start costs no more than a task that is done again. */
const MAX_GUESSES = 2000;

const FAULTS: Record<number, string> = {
  [CUT_OFF]: "it is cut off, or a bracket is not closed",
  [OPEN_STRING]: "a string is not closed on its line",
  [NO_VALUE]: "a value is missing, as after a last comma",
  [NO_COMMA]: "a comma or the array's end is missing",
  [AFTER_ARRAY]: "the array is followed by something that is no array",
};

function faultReason(): string {
  return (
    `not valid JSON: ${FAULTS[outcome.jsonFault]}\n` +
    "There is no telling where the next record begins, so nothing can be left out. " +
    "If each line is a record, use --format jsonl."
  );
}

function afterSpace(at: Address, end: Address): Address {
  while (at < end && SPACES.has(bytes[at])) at++;
  return at;
}

export function jsonDocumentScanner(rows: Rows, wanted: Wanted): Scanner {
  const scanner = jsonScanner(rows, wanted);
  let inArray = false;

  const open = ({ file, start, end, atEnd }: Head): Header | undefined => {
    const first = afterSpace(start, end);
    if (first === end && !atEnd) return undefined;
    inArray = first < end && bytes[first] === OPEN_ARRAY;
    if (!inArray) return { dataStart: first };
    rows.top.explain("each element of the array is a record");
    const dataStart = kernel.firstJsonElement(first, end, atEnd);
    if (dataStart > 0) return { dataStart };
    if (!atEnd && !outcome.jsonFault) return undefined;
    throw new InputError(`${file}: not valid JSON: ${FAULTS[outcome.jsonFault || CUT_OFF]}`);
  };

  const frame: Framer = (start, end, atEnd, most) => {
    const count = kernel.frameJson(start, end, atEnd, inArray, most);
    const fault = outcome.jsonFault ? { at: outcome.jsonFaultAt, reason: faultReason() } : undefined;
    return { count, next: outcome.framedEnd, fault };
  };

  /** Where the records from `start` on meet a fault, or 0. Values inside a record soon do, at their closing bracket. */
  const faultFrom = (start: Address, end: Address, atEnd: boolean): Address => {
    while (kernel.frameJson(start, end, atEnd, inArray, BATCH_ROWS) === BATCH_ROWS) start = outcome.framedEnd;
    return outcome.jsonFault ? outcome.framedEnd : 0;
  };

  /** From inside a string, the brackets may happen to balance, but what they enclose is no JSON. */
  const isInvalid = (start: Address, end: Address, atEnd: boolean) =>
    kernel.frameJson(start, end, atEnd, inArray, 1) === 1 && !acceptsCell(() => scanner.scan(1));

  const findStart = (start: Address, end: Address, atEnd: boolean): Address => {
    const block = bytes.subarray(0, end);
    const scratch = kernel.borrowScratch(0);
    const separator = inArray ? COMMA : CLOSE_OBJECT;
    // If the split begins in a space, the separator may lie before it.
    let before = SPACES.has(bytes[start]) ? start : block.indexOf(separator, start);
    for (let tries = 0; before >= 0 && tries < MAX_GUESSES; tries++) {
      const guess = afterSpace(before + 1, end);
      kernel.keepScratch(scratch);
      const faulty = isInvalid(guess, end, atEnd) ? guess : faultFrom(guess, end, atEnd);
      if (!faulty) return guess;
      before = block.indexOf(separator, faulty);
    }
    return end;
  };

  return { ...scanner, open, frame, findStart, putOnOneLine: kernel.compactJson };
}
