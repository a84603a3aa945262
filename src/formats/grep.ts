// Keeps the records that match every `--grep`, or may match `--regex`, before any of them is parsed.
import { isUtf8 } from "node:buffer";
import type { Literals, RegexPlan } from "../core/regex/plan.ts";
import { MIB } from "../core/units.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import type { Framed } from "./framing.ts";
import { type CellText, Matcher } from "./matcher.ts";
import { Needles } from "./needles.ts";
import { regexPlanOf } from "./regex-plans.ts";
import { DROP, judge, RECORDS, type Rows } from "./rows.ts";
import type { Scanner } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

/** Searching a block takes so little time that the calls around it count, so the blocks are larger than usual. */
export const SEARCHED_BLOCK_BYTES = MIB;

function shortestLiteral({ literals }: RegexPlan): number {
  return literals ? Math.min(...literals.texts.map(({ length }) => length)) : 0;
}

type HitFramer<Result = Framed> = (start: Address, end: Address, atEnd: boolean, last: Address) => Result;

function recordsAreLines({ recordDelimiter, recordStart }: ReadSpec, scanner: Scanner): boolean {
  return !scanner.frame && !scanner.opener && !recordDelimiter && !recordStart;
}

export class GrepSearch {
  /**
   * If records are lines and a match needs some fixed text, this takes the framer's place. It frames only the lines
   * that have that text, and none that begins after `last`. It may pass over lines and frame none.
   */
  readonly frame: HitFramer | undefined;
  /** What a framed record must still match. */
  readonly #matchers: Matcher[];
  readonly #answers = allocate(BATCH_ROWS);
  readonly #decode: (count: number) => Column | undefined;

  constructor(spec: ReadSpec, scanner: Scanner) {
    const plans = spec.greps!.map((written) => regexPlanOf(spec, written));
    const [{ literals }] = plans.sort((a, b) => shortestLiteral(b) - shortestLiteral(a));
    if (recordsAreLines(spec, scanner) && literals) {
      this.frame = hitFramer(literals);
      if (literals.areEnough) plans.shift();
      else plans[0] = { ...plans[0], literals: undefined };
    }
    this.#matchers = plans.map((plan) => new Matcher(plan));
    this.#decode = (count) => scanner.decodedTexts?.(count, plans);
  }

  /** Judges the framed rows that don't match DROP, bad ones too. They lie between `start` and `end`. */
  judgeRows({ count }: Rows, start: Address, end: Address, areAscii: boolean | undefined): void {
    if (this.#matchers.length === 0) return;
    const answers = this.#answers;
    const text = { areAscii, areValid: () => isUtf8(bytes.subarray(start, end)) };
    if (this.#judgeWithDecoded(count, text)) return;
    kernel.fillBytes(answers, 1, count);
    for (const matcher of this.#matchers) matcher.narrow(RECORDS, count, answers, text);
    for (let row = 0; row < count; row++) if (bytes[answers + row] === 0) judge(row, DROP);
  }

  /** Each expression must match a record as it is stored, or its decoded text. False if there is no such text. */
  #judgeWithDecoded(count: number, stored: CellText): boolean {
    const [answers, scratch] = [this.#answers, kernel.borrowScratch(0)];
    const decoded = this.#decode(count);
    if (decoded === undefined) return false;
    for (const matcher of this.#matchers) {
      matcher.match(RECORDS, count, answers, stored);
      for (let row = 0; row < count; row++) bytes[answers + row] ^= 1;
      const missed = Buffer.from(bytes.subarray(answers, answers + count));
      matcher.narrow(decoded, count, answers, { areValid: () => false });
      for (let row = 0; row < count; row++) if (missed[row] && bytes[answers + row] === 0) judge(row, DROP);
    }
    kernel.keepScratch(scratch);
    return true;
  }
}

function hitFramer(literals: Literals): HitFramer {
  const needles = new Needles({ ...literals, texts: literals.texts.filter((text) => !/[\r\n]/.test(text)) });
  return (start, end, atEnd, last) => {
    if (start === end) return { count: 0, next: start };
    needles.tuneOnce(start, end);
    const count = kernel.frameHits(start, end, atEnd, Math.min(last, end), BATCH_ROWS, needles.list, needles.count);
    return { count, next: outcome.framedEnd, areAscii: Boolean(outcome.framedAscii) };
  };
}

/** Framing every line is quicker if more than this share of them has a hit. */
const RARE_SHARE = 1 / 8;
const RESTING_BATCHES = 256;

export type RareFramer = HitFramer<Framed | undefined>;

/**
 * Frames only the lines that have the fixed text of `--regex`, and counts the others. It gives nothing where hits are
 * common, or where a line that it would pass over may be a bad record or need mending. The usual framer then takes over.
 */
export function rareMatchFramer(spec: ReadSpec, scanner: Scanner, maxRecordBytes: number): RareFramer | undefined {
  const literals = spec.regex !== undefined && !spec.greps && regexPlanOf(spec, spec.regex).literals;
  if (!literals || !recordsAreLines(spec, scanner)) return undefined;
  const frameHits = hitFramer(literals);
  let resting = 0;
  return (start, end, atEnd, last) => {
    if (atEnd || end - start > maxRecordBytes || resting-- > 0) return undefined;
    const { count, next, areAscii } = frameHits(start, end, atEnd, last);
    const lines = kernel.countPlainLines(start, next);
    if (count <= lines * RARE_SHARE && isUtf8(bytes.subarray(start, next)))
      return { count, next, areAscii, areUncoloured: true, unmatched: lines - count };
    resting = RESTING_BATCHES;
    return undefined;
  };
}
