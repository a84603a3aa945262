// Finding where records end, for every format that is not framed by its own scanner.
import type { RegexPlan } from "../core/regex/plan.ts";
import { cellEnd, setCell } from "../kernels/columns.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import { Matcher } from "./matcher.ts";
import type { Pattern } from "./pattern.ts";
import { regexPlanOf } from "./regex-plans.ts";
import { RECORDS } from "./rows.ts";
import type { Scanner } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";
import { compilePattern } from "./template.ts";

export interface Framed {
  count: number;
  /** Where the first record that was not delivered begins. */
  next: Address;
  /** What stopped it, if that leaves no telling where any later record begins. It fails the job. */
  fault?: { at: Address; reason: string };
  /** What framing has found out on the way, which spares the reader a pass over the bytes for each. */
  areLines?: boolean;
  areAscii?: boolean;
  areUncoloured?: boolean;
  /** The lines between the records that were passed over, since --regex can't match them. */
  unmatched?: number;
}

/** Writes up to `most` whole records to RECORDS. `atEnd` says that no bytes follow `end`. */
export type Framer = (start: Address, end: Address, atEnd: boolean, most: number) => Framed;

export const frameLines: Framer = (start, end, atEnd, most) => ({
  count: kernel.frameLines(start, end, atEnd, RECORDS, most),
  next: outcome.framedEnd,
  areLines: true,
  areAscii: Boolean(outcome.framedAscii),
  areUncoloured: !outcome.framedEscape,
});

function delimitedFramer(delimiter: Buffer): Framer {
  return (start, end, atEnd, most) => {
    const block = bytes.subarray(0, end);
    let count = 0;
    while (count < most && start < end) {
      const found = block.indexOf(delimiter, start);
      if (found < 0 && !atEnd) break;
      setCell(RECORDS, count++, start, (found < 0 ? end : found) - start);
      start = found < 0 ? end : found + delimiter.length;
    }
    return { count, next: start };
  };
}

/** So much of a line decides whether it opens a record. The record before can thus end while a long line goes on. */
const OPENER_BYTES = 32_768;

/** Writes 1 to `opens` for each line that opens a record, and 0 for the others. */
type OpenerTest = (lines: Column, count: number, opens: Address, areAscii: boolean) => void;

/** A record is a line, and all that follow it up to the next one that opens a record. */
function multilineFramer(markOpeners: OpenerTest, { keepsBytes }: ReadSpec): Framer {
  const [lines, heads, opens] = [allocateColumn(), allocateColumn(), allocate(BATCH_ROWS)];
  return (start, end, atEnd, most) => {
    let [areAscii, areUncoloured] = [true, true];
    let recordEnd = start;
    for (let at = start; at < end;) {
      let lineCount = kernel.frameLines(at, end, atEnd, lines, BATCH_ROWS);
      areAscii &&= Boolean(outcome.framedAscii);
      areUncoloured &&= !outcome.framedEscape;
      if (lineCount > 0) at = outcome.framedEnd;
      else if (end - at <= OPENER_BYTES) break;
      else {
        setCell(lines, lineCount++, at, end - at);
        at = end;
      }
      const scratch = kernel.borrowScratch(0);
      kernel.shortenCells(heads, lines, lineCount, OPENER_BYTES);
      if (!areUncoloured) kernel.dropCodes(heads, 0, lineCount);
      markOpeners(heads, lineCount, opens, areAscii);
      kernel.keepScratch(scratch);
      const count = kernel.joinLines(lines, lineCount, opens, start, recordEnd, most, !keepsBytes);
      if (count > 0) return { count, next: outcome.framedEnd, areAscii, areUncoloured };
      recordEnd = cellEnd(lines, lineCount - 1);
    }
    if (!atEnd || start === end) return { count: 0, next: start };
    setCell(RECORDS, 0, start, recordEnd - start);
    return { count: 1, next: end, areAscii, areUncoloured };
  };
}

function regexTest(opener: RegexPlan): OpenerTest {
  const matcher = new Matcher(opener);
  return (lines, count, opens, areAscii) => matcher.match(lines, count, opens, { areAscii, areValid: () => false });
}

function patternTest(opener: Pattern): OpenerTest {
  const node = compilePattern(opener);
  return (lines, count, opens, areAscii) => {
    if (!areAscii) kernel.plainHeads(lines, count);
    kernel.markFitting(node, lines, count, opens);
  };
}

/** The user's options come before the scanner's own opener. */
export function createFramer(spec: ReadSpec, { opener }: Pick<Scanner, "opener">): Framer {
  const { recordDelimiter, recordStart } = spec;
  if (recordDelimiter) return delimitedFramer(Buffer.from(recordDelimiter));
  if (recordStart) return multilineFramer(regexTest(regexPlanOf(spec, recordStart)), spec);
  return opener ? multilineFramer(patternTest(opener), spec) : frameLines;
}
