// Matches a user's regular expression against a column, with V8's results, by the cheapest means that settles each cell:
// a search for the text that it needs, then the kernel, then V8.
import { ShortOfRoom, tooMuchBacktracking } from "../core/limits.ts";
import { compileRegex } from "../core/regex.ts";
import type { RegexPlan } from "../core/regex/plan.ts";
import { MIB } from "../core/units.ts";
import { cellEnd, cellStart, cellText, columnTexts, setCellText } from "../kernels/columns.ts";
import { type Address, type Column, UNDECIDED } from "../kernels/exports.ts";
import { bytes, IS_ROOMIEST, kernel, words } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, RECORD_ROOM, WORD_BYTES } from "../kernels/memory.ts";
import { Needles } from "./needles.ts";
import { allocateProgram } from "./regex-layout.ts";

/** If a larger share of a batch has the literals, the search for them rests for so many batches. */
const MOSTLY_HITS = 0.75;
const RESTING_BATCHES = 64;
/**
 * V8's stack for backtracking takes as much memory as the strings of a record so many times as long as the text.
 * It has a greatest size, which a worker for records of FULL_STACK_ROOM can spare.
 */
const STACK_COPIES = 4;
const FULL_STACK_ROOM = 16 * MIB;

/** What is known of the cells. Without `areValid`, they are UTF-8. It is asked only if V8 is needed. */
export interface CellText {
  areAscii?: boolean;
  areValid?: () => boolean;
}

export class Matcher {
  readonly #regex: RegExp;
  readonly #groups: [name: string, column: Column][];
  readonly #needles: Needles | undefined;
  readonly #areLiteralsEnough: boolean;
  readonly #program: Address | undefined;
  readonly #leftRows = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #leftCells = allocateColumn();
  #restingBatches = 0;

  /** `groups` has a column for each named group that is wanted. Its cells mean nothing in rows that don't match. */
  constructor({ written, literals, program }: RegexPlan, groups: ReadonlyMap<string, Column> = new Map()) {
    this.#regex = compileRegex("", written);
    this.#groups = [...groups];
    this.#needles = literals && new Needles(literals);
    this.#areLiteralsEnough = literals?.areEnough === true && groups.size === 0;
    this.#program = program && allocateProgram(program, groups);
  }

  /** Writes 1 to `answers` for each cell that matches, and 0 for the others. */
  match(cells: Column, count: number, answers: Address, text?: CellText): void {
    kernel.fillBytes(answers, 1, count);
    this.narrow(cells, count, answers, text);
  }

  /** Like `match`, but the cells whose answer is 0 already are not tried. */
  narrow(cells: Column, count: number, answers: Address, { areAscii = false, areValid }: CellText = {}): void {
    if (count === 0 || !this.#searchLiterals(cells, count, answers)) return;
    if (this.#program && !kernel.matchCells(this.#program, cells, count, answers, areAscii)) return;
    const leftCount = kernel.listRows(answers, count, this.#program ? UNDECIDED : 1, this.#leftRows);
    kernel.gatherCells(this.#leftCells, cells, this.#leftRows, leftCount);
    this.#askV8(leftCount, answers, areAscii || (areValid?.() ?? true));
  }

  /** Returns whether anything is left to match. */
  #searchLiterals(cells: Column, count: number, answers: Address): boolean {
    const needles = this.#needles;
    if (!needles || this.#restingBatches-- > 0) return true;
    needles.tuneOnce(cellStart(cells, 0), cellEnd(cells, count - 1));
    const hits = kernel.keepHits(cells, count, answers, needles.list, needles.count);
    this.#restingBatches = !this.#areLiteralsEnough && hits > MOSTLY_HITS * count ? RESTING_BATCHES : 0;
    return hits > 0 && !this.#areLiteralsEnough;
  }

  #askV8(count: number, answers: Address, areValid: boolean): void {
    // Strings are made sooner all at once, but that takes valid text.
    const texts = areValid ? columnTexts(this.#leftCells, count) : undefined;
    for (let index = 0; index < count; index++) {
      const text = texts ? texts[index] : cellText(this.#leftCells, index);
      const row = words[(this.#leftRows >> 2) + index];
      bytes[answers + row] = Number(this.#test(text, row));
    }
  }

  #test(text: string, row: number): boolean {
    const room = Math.min(STACK_COPIES * text.length, FULL_STACK_ROOM);
    if (room > RECORD_ROOM && !IS_ROOMIEST) throw new ShortOfRoom("a regular expression", room);
    try {
      return this.#groups.length === 0 ? this.#regex.test(text) : this.#capture(text, row);
    } catch (error) {
      throw error instanceof RangeError ? tooMuchBacktracking(this.#regex.source, text.length) : error;
    }
  }

  #capture(text: string, row: number): boolean {
    const found = this.#regex.exec(text)?.groups;
    if (found) for (const [name, column] of this.#groups) setCellText(column, row, found[name] ?? "");
    return found !== undefined;
  }
}
