import { KIB } from "../../core/units.ts";
import { unnestedName } from "../../formats/array-watch.ts";
import { flattened } from "../../formats/jsonl.ts";
import { isAmongFirst } from "../../input/basis.ts";
import type { RecordReader } from "../../input/reader.ts";
import { kernel } from "../../kernels/kernel.ts";

const ROWS_FOR_FIELD_NAMES = 50;
const MAX_FIELD_NAMES = 200;
/** The records that begin in so many bytes of the first few inputs are the same for any splits. */
const TOP_BYTES = 16 * KIB;

/** Watches for the fields that some record must have, in formats where each record has its own. */
export class FieldWatch {
  readonly met: string[] = [];
  /** While a field is missing: the fields of the task's first records, and of those at the top of the job's input. */
  readonly seen = new Set<string>();
  readonly atTop = new Set<string>();
  #missing: string[];

  constructor(required: string[]) {
    this.#missing = required;
  }

  /** A field is missing in records that name their own, so `atTop` may decide whether that is an error. */
  get areTopsWanted(): boolean {
    return this.#missing.length > 0 && this.seen.size > 0;
  }

  look(reader: RecordReader): void {
    if (this.#missing.length > 0) this.#search(reader);
  }

  #search({ rows, scanner, input, lacks }: RecordReader): void {
    const isMet = (field: string) =>
      scanner.parseWhole ? kernel.hasField(rows.field(field), rows.count) : !lacks.includes(field);
    this.met.push(...this.#missing.filter(isMet));
    this.#missing = this.#missing.filter((field) => !this.met.includes(field));
    if (this.#missing.length === 0 || !scanner.parseWhole) return;
    const sampled = this.seen.size === 0 ? ROWS_FOR_FIELD_NAMES : 0;
    for (let row = 0; row < rows.count; row++) {
      const isAtTop = isAmongFirst(input!) && rows.offsetOf(row) < TOP_BYTES;
      if (!isAtTop && row >= sampled) break;
      if (rows.spec.unnest && rows.elementOf(row) > 0) continue;
      for (const [path] of flattened(scanner.parseWhole(row)).slice(0, MAX_FIELD_NAMES)) {
        const name = (rows.spec.unnest ?? []).reduce(unnestedName, path);
        this.seen.add(name);
        if (isAtTop) this.atTop.add(name);
      }
    }
  }
}
