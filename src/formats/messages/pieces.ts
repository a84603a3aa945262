// Frames the records of a container's log, in which a long line is several pieces. `assembly/pieces.ts` shows them.
//
// Pieces of stdout and stderr can interleave. A group is the lines from one place where neither stream is inside a
// line to the next, and it is never parted between batches or splits. If it has several records, its lines are put in
// another order where they lie, so that each record is one stretch of bytes like any other.
import { cellEnd, cellStart, copyColumn, setCell } from "../../kernels/columns.ts";
import { type Address, GOES_ON } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import { type Framed, frameLines, type Framer } from "../framing.ts";
import { RECORDS, type Rows } from "../rows.ts";
import type { ReadSpec } from "../spec.ts";
import type { Cutter } from "./scanner.ts";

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

  constructor(wrapper: number) {
    this.#wrapper = wrapper;
  }

  frame(start: Address, end: Address, atEnd: boolean, most: number): Framed {
    this.groups = [];
    let lines = frameAtLineFeeds(start, end, atEnd, most);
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
      lines = frameAtLineFeeds(lines.next, end, atEnd, most);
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

/** Lets a cutter of single lines see the pieces of a long line as one. `wrapper` is the kernel's name for the format. */
export function withJoinedPieces(wrapper: number, cutter: Cutter, rows: Rows, spec: ReadSpec): Cutter {
  if (spec.recordStart || spec.recordDelimiter) return cutter;
  const framer = new PieceFramer(wrapper);
  const asRead = allocateColumn();
  return {
    ...cutter,
    frame: (start, end, atEnd, most) => framer.frame(start, end, atEnd, most),
    sift(count) {
      for (const { row, records, unfinished } of framer.groups) {
        if (row >= count) break;
        if (records.length > 1) untangle(records, row);
        rows.tally("read {line} without a last piece", unfinished.size);
      }
    },
    scan(count) {
      if (framer.groups.length === 0) return cutter.scan(count);
      copyColumn(asRead, RECORDS, count);
      kernel.joinPieces(wrapper, RECORDS, count);
      cutter.scan(count);
      copyColumn(RECORDS, asRead, count);
    },
  };
}
