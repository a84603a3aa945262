// Gathers what the map tasks have to say about the inputs: their headers, remarks and tallies.
import { InputError } from "../../core/errors.ts";
import { counted, tallied } from "../../core/wording.ts";
import type { MapResult } from "../task/task.ts";

const MAX_REMARKS = 10;

export class Remarks {
  /** The first input's header, if the step keeps it. */
  header: { file: string; signature: string; latin1: string } | undefined;
  /** The first few remarks on inputs, and how many there are. */
  readonly #first: string[] = [];
  #count = 0;
  /** Several tasks may make the same remark on an input, so those on the latest are remembered. */
  readonly #latest = new Set<string>();
  readonly #tallies = new Map<string, number>();

  /** Results must come in input order. */
  add({ headers, tallies }: MapResult, beginsInput: boolean): void {
    if (beginsInput) this.#latest.clear();
    for (const header of headers) this.#addHeader(header);
    for (const [sentence, count] of tallies) this.#tallies.set(sentence, (this.#tallies.get(sentence) ?? 0) + count);
  }

  #addHeader({ file, row, notice }: MapResult["headers"][number]): void {
    if (notice && !this.#latest.has(notice) && !this.#first.includes(notice)) {
      this.#latest.add(notice);
      if (++this.#count <= MAX_REMARKS) this.#first.push(notice);
    }
    if (!row) return;
    this.header ??= { file, ...row };
    if (row.signature !== this.header.signature)
      throw new InputError(
        `the headers of ${this.header.file} and ${file} differ, so their rows can't go in one table`,
      );
  }

  get notices(): string[] {
    const more = this.#count - MAX_REMARKS;
    return [
      ...this.#first,
      ...(more > 0 ? [`and ${counted(more, "more remark")} on the inputs`] : []),
      ...[...this.#tallies].sort().map(([sentence, count]) => tallied(sentence, count)),
    ];
  }
}
