// Keeps the records that match every `--grep`, before any of them is parsed.
import { isUtf8 } from "node:buffer";
import { compileRegex } from "../core/regex.ts";
import { MIB } from "../core/units.ts";
import { cellText, columnTexts } from "../kernels/columns.ts";
import { type Address, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { BATCH_ROWS } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import type { Framed } from "./framing.ts";
import { Needles } from "./needles.ts";
import { DROP, judge, RECORDS, type Rows } from "./rows.ts";
import type { Scanner } from "./scanner.ts";
import type { Grep, ReadSpec } from "./spec.ts";

/** Searching a block takes so little time that the calls around it count, so the blocks are larger than usual. */
export const SEARCHED_BLOCK_BYTES = MIB;

function shortestLiteral({ literals }: Grep): number {
  return literals ? Math.min(...literals.texts.map(({ length }) => length)) : 0;
}

export class GrepSearch {
  /**
   * If records are lines and a match needs some fixed text, this takes the framer's place. It frames only the lines
   * that have that text, and none that begins after `last`. It may pass over lines and frame none.
   */
  readonly frame: ((start: Address, end: Address, atEnd: boolean, last: Address) => Framed) | undefined;
  /** What a framed record must still hold, and then match. */
  readonly #needed: Needles[];
  readonly #regexes: RegExp[];

  constructor({ greps = [], recordDelimiter, recordStart }: ReadSpec, scanner: Scanner) {
    const recordsAreLines = !scanner.frame && !scanner.opener && !recordDelimiter && !recordStart;
    const all = greps
      .toSorted((a, b) => shortestLiteral(b) - shortestLiteral(a))
      .flatMap((grep) => grep.literals ?? []);
    if (recordsAreLines && all.length > 0) {
      const first = all.shift()!;
      this.frame = hitFramer(new Needles({ ...first, texts: first.texts.filter((text) => !/[\r\n]/.test(text)) }));
    }
    this.#needed = all.map((literals) => new Needles(literals));
    this.#regexes = greps
      .filter(({ literals }) => !literals?.areEnough)
      .map(({ regex }) => compileRegex("--grep", regex));
  }

  /** Judges the framed rows that don't match DROP, bad ones too. They lie between `start` and `end`. */
  judgeRows({ count }: Rows, start: Address, end: Address, areAscii: boolean | undefined): void {
    for (const needles of this.#needed) kernel.dropMisses(count, needles.list, needles.count);
    if (this.#regexes.length === 0) return;
    // Strings are made sooner all at once, but that takes valid text, and is wasted on rows that are out already.
    const isAllAtOnce = this.#needed.length === 0 && (areAscii || isUtf8(bytes.subarray(start, end)));
    const texts = isAllAtOnce ? columnTexts(RECORDS, count) : undefined;
    for (let row = 0; row < count; row++) {
      if (bytes[VERDICTS + row] === DROP) continue;
      const text = texts ? texts[row] : cellText(RECORDS, row);
      if (!this.#regexes.every((regex) => regex.test(text))) judge(row, DROP);
    }
  }
}

function hitFramer(needles: Needles): GrepSearch["frame"] {
  let isTuned = false;
  return (start, end, atEnd, last) => {
    if (start === end) return { count: 0, next: start };
    if (!isTuned) needles.tuneTo(start, end);
    isTuned = true;
    const count = kernel.frameHits(start, end, atEnd, Math.min(last, end), BATCH_ROWS, needles.list, needles.count);
    return { count, next: outcome.framedEnd, areAscii: Boolean(outcome.framedAscii) };
  };
}
