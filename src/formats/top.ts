// Where things are decided about an input. Every task that opens it sees the same top, so a decision that rests on
// the top alone can't depend on splits, workers, the sizes of reads, or whether the input is a file or a pipe.
import { KIB } from "../core/units.ts";
import type { Column } from "../kernels/exports.ts";

/** The top is the whole records in this many bytes, from the end of the header on. */
export const TOP_BYTES = 64 * KIB;

/** Drops the rows of a batch of the top whose texts are not needed. Returns true if no further batch is. */
export type Sieve = (cells: Column, count: number) => boolean;

/** What the reader knows of the input that it opens. */
export interface TopOfInput {
  file: string;
  modifiedMs: number;
  textsOf(field: string, sieve?: Sieve): string[];
  isComplete(): boolean;
}

export class Top {
  /** If the input is a table: what parts its cells. */
  separator: string | undefined;
  /** The fields that `textsOf` may be asked for, and which of their texts make someone ask. */
  readonly expected: { field: string; isInDoubt(text: string): boolean }[] = [];
  readonly #notices: string[];
  readonly #decided = new Map<string, unknown>();
  readonly #explanations = new Set<string>();
  #input: TopOfInput = { file: "", modifiedMs: 0, textsOf: () => [], isComplete: () => true };

  constructor(notices: string[]) {
    this.#notices = notices;
  }

  /** Forgets all that was decided about the input before. */
  open(input: TopOfInput): void {
    this.#input = input;
    this.separator = undefined;
    this.#decided.clear();
    this.#explanations.clear();
  }

  /** When the input last changed, as of the job's start. For a pipe, the job's start. */
  get modifiedMs(): number {
    return this.#input.modifiedMs;
  }

  /** False while the top of a slow pipe is still coming. */
  get isComplete(): boolean {
    return this.#input.isComplete();
  }

  /**
   * Says, before any input is open, that `textsOf(field)` will be called once a text turns up that is in doubt.
   * The records of a slow pipe then flow until there is such a text, and only from there on wait for the whole top.
   */
  expect(field: string, isInDoubt: (text: string) => boolean): void {
    this.expected.push({ field, isInDoubt });
  }

  /**
   * The field's texts in the top's good records, with "" where one lacks it. There are none for a field that the
   * format does not cut itself. It may be called in the middle of a batch, which stays as it is. Each call reads
   * the top anew, so it belongs inside `decide`.
   */
  textsOf(field: string, sieve?: Sieve): string[] {
    return this.#input.textsOf(field, sieve);
  }

  /** Runs `decision` the first time that the open input needs it, and remembers the result under `question`. */
  decide<T>(question: string, decision: () => T): T {
    if (!this.#decided.has(question)) this.#decided.set(question, decision());
    return this.#decided.get(question) as T;
  }

  /** Records a decision in a plain sentence, for `peek`. */
  explain(sentence: string): void {
    this.#explanations.add(sentence);
  }

  /** Like `explain`, and any job says it on stderr too, after the input's name. */
  announce(sentence: string): void {
    if (!this.#explanations.has(sentence)) this.#notices.push(`${this.#input.file}: ${sentence}`);
    this.explain(sentence);
  }

  get explanations(): string[] {
    return [...this.#explanations];
  }
}
