// Frames the records of a container's log, in which a long line is several pieces. `assembly/pieces.ts` shows them.
//
// Pieces of stdout and stderr can interleave. A group is the lines from one place where neither stream is inside a
// line to the next, and it is never parted between batches or splits. If it has several records, its lines are put in
// another order where they lie, so that each record is one stretch of bytes like any other.
import type { RegexPlan } from "../../core/regex/plan.ts";
import { cellEnd, cellStart, cellText, copyColumn, setCell } from "../../kernels/columns.ts";
import { type Address, type Column, CRI_WRAPPER, GOES_ON } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import { type Framed, frameLines, type Framer } from "../framing.ts";
import { clearVerdicts, RECORDS, type Rows } from "../rows.ts";
import type { Head } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { TOP_BYTES } from "../top.ts";
import type { Cutter } from "./scanner.ts";
import { CRI_LINE } from "./typical-lines.ts";

const [LF, CR] = [0x0a, 0x0d];
/** A group ends with this many records, so that a piece whose rest never comes does not hold up the other stream. */
export const MAX_GROUP_RECORDS = BATCH_ROWS / 2;

interface Line {
  start: Address;
  end: Address;
}

/** A lone CR is part of what the container wrote, as in a progress bar, and ends no line. */
const frameAtLineFeeds: Framer = (start, end, atEnd, most) => {
  const framed = frameLines(start, end, atEnd, most);
  if (!kernel.hasLoneReturn(RECORDS, framed.count)) return framed;
  const block = bytes.subarray(0, end);
  let count = 0;
  while (count < most && start < end) {
    const found = block.indexOf(LF, start);
    if (found < 0 && !atEnd) break;
    const stop = found < 0 ? end : found;
    setCell(RECORDS, count++, start, stop - start - Number(stop > start && bytes[stop - 1] === CR));
    start = Math.min(stop + 1, end);
  }
  return { count, next: start };
};

/** Moves the lines of each record together, and writes the records from `row` on. The line ends keep their order. */
function untangle(records: Line[][], row: number): void {
  const places = records.flat().sort((a, b) => a.start - b.start);
  const origin = places[0].start;
  const asRead = Buffer.from(bytes.subarray(origin, places.at(-1)!.end));
  let [to, place] = [origin, 0];
  const append = (start: Address, end: Address) => (to += asRead.copy(bytes, to, start - origin, end - origin));
  for (const record of records) {
    let recordStart = 0;
    for (const { start, end } of record) {
      if (place++ > 0) append(places[place - 2].end, places[place - 1].start);
      recordStart ||= to;
      append(start, end);
    }
    setCell(RECORDS, row++, recordStart, to - recordStart);
  }
}

interface Group {
  /** Its first row in the batch. */
  row: number;
  records: Line[][];
  /** The records that still lack their last piece, by their stream's bit. */
  unfinished: Map<number, Line[]>;
}

class PieceFramer {
  /** The batch's groups that have pieces. */
  groups: Group[] = [];
  readonly #wrapper: number;
  readonly #marks = allocate(BATCH_ROWS);
  /** What ends the open input's lines. */
  lineEnd = LF;

  constructor(wrapper: number) {
    this.#wrapper = wrapper;
  }

  /** Lines end at CR if the first does, and another of the wrapper's follows. False if it must see more. */
  open({ start, end, atEnd }: Head): boolean {
    const { count } = frameLines(start, Math.min(end, start + TOP_BYTES), atEnd && end - start < TOP_BYTES, 2);
    const isLone = count > 0 && Boolean(kernel.hasLoneReturn(RECORDS, 1));
    if (count < 1 + Number(isLone) && !atEnd && end - start < TOP_BYTES) return false;
    const typical = this.#wrapper === CRI_WRAPPER ? CRI_LINE : /^\{"log":"/;
    this.lineEnd = isLone && count === 2 && typical.test(cellText(RECORDS, 1)) ? CR : LF;
    return true;
  }

  frame(start: Address, end: Address, atEnd: boolean, most: number): Framed {
    this.groups = [];
    const frame = this.lineEnd === CR ? frameLines : frameAtLineFeeds;
    let lines = frame(start, end, atEnd, most);
    if (!kernel.markPieces(this.#wrapper, RECORDS, lines.count, this.#marks)) return lines;
    let [count, next] = [0, start];
    let group: Group | undefined;
    while (lines.count > 0) {
      // Records are written over the lines that have been passed.
      for (let line = 0; line < lines.count; line++) {
        const [mark, lineStart, lineEnd] = [
          bytes[this.#marks + line],
          cellStart(RECORDS, line),
          cellEnd(RECORDS, line),
        ];
        const after = line + 1 < lines.count ? cellStart(RECORDS, line + 1) : lines.next;
        if (!group && !(mark & GOES_ON)) setCell(RECORDS, count++, lineStart, lineEnd - lineStart);
        else {
          group ??= { row: count, records: [], unfinished: new Map() };
          if (!addLine(group, mark, { start: lineStart, end: lineEnd }) && !(atEnd && after === end)) continue;
          count = this.#deliver(group, lineEnd);
          // A group from earlier lines may have more records than there are passed lines to write over.
          if (count > line + 1) return { count, next: after };
          group = undefined;
        }
        next = after;
      }
      if (count > 0) break;
      lines = frame(lines.next, end, atEnd, most);
      kernel.markPieces(this.#wrapper, RECORDS, lines.count, this.#marks);
    }
    return { count, next };
  }

  /** Until they are untangled, several records are empty rows at the group's start, so a split takes all or none. */
  #deliver(group: Group, end: Address): number {
    const { row, records } = group;
    const { start } = records[0][0];
    records.forEach((_, index) => setCell(RECORDS, row + index, start, records.length === 1 ? end - start : 0));
    this.groups.push(group);
    return row + records.length;
  }
}

/** Returns whether the group is complete. */
function addLine({ records, unfinished }: Group, mark: number, line: Line): boolean {
  const stream = mark & ~GOES_ON;
  const record = unfinished.get(stream) ?? records[records.push([]) - 1];
  record.push(line);
  if (mark & GOES_ON) unfinished.set(stream, record);
  else unfinished.delete(stream);
  return unfinished.size === 0 || records.length === MAX_GROUP_RECORDS;
}

/** JSON, as Docker writes it, has none of these escaped. */
const NEVER_ESCAPED = /^(?:(?!["&<>\\])[ -~])*$/;

function isBlindToEscapes({ literals }: RegexPlan): boolean {
  return literals?.areEnough === true && literals.texts.every((text) => NEVER_ESCAPED.test(text));
}

/**
 * Lets a cutter of single lines see the pieces of a long line as one. `wrapper` is the kernel's name for the format,
 * and the cutter fills `messages`.
 */
export function withJoinedPieces(
  wrapper: number,
  cutter: Cutter,
  messages: Column,
  rows: Rows,
  spec: ReadSpec,
): Cutter {
  if (spec.recordStart || spec.recordDelimiter) return cutter;
  const framer = new PieceFramer(wrapper);
  const asRead = allocateColumn();
  const scan = (count: number) => {
    if (framer.groups.length === 0) return cutter.scan(count);
    copyColumn(asRead, RECORDS, count);
    kernel.joinPieces(wrapper, RECORDS, count, framer.lineEnd);
    cutter.scan(count);
    copyColumn(RECORDS, asRead, count);
  };
  return {
    ...cutter,
    scan,
    open: (head) => (framer.open(head) ? { dataStart: head.start } : undefined),
    frame: (start, end, atEnd, most) => framer.frame(start, end, atEnd, most),
    sift(count) {
      for (const { row, records, unfinished } of framer.groups) {
        if (row >= count) break;
        if (records.length > 1) untangle(records, row);
        rows.tally("read {line} without a last piece", unfinished.size);
      }
    },
    decodedTexts(count, plans) {
      if (framer.groups.length === 0 && plans.every(isBlindToEscapes)) return undefined;
      scan(count);
      clearVerdicts(count);
      return messages;
    },
  };
}
