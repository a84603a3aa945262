// Puts names in byte order, however many there are. Batches are sorted in memory, and merged from scratch files.
import { bytesOfName, nameFromBytes } from "../core/file-names.ts";
import { PagedList } from "../core/paged-list.ts";

/** A batch holds so many characters, counting each name's place on the heap. */
const BATCH_LENGTH = 4_000_000;
const NAME_OVERHEAD = 32;
const NOT_ASCII = /[^\0-\x7f]/;

/** One character is one byte, so that strings compare in byte order. */
function keyOf(name: string): string {
  return NOT_ASCII.test(name) ? bytesOfName(name).toString("latin1") : name;
}

function nameOf(key: string): string {
  return NOT_ASCII.test(key) ? nameFromBytes(Buffer.from(key, "latin1")) : key;
}

export function inByteOrder(names: string[]): string[] {
  return names.map(keyOf).sort().map(nameOf);
}

export class SortedNames implements Iterable<string> {
  count = 0;
  readonly #newPath: (() => string) | undefined;
  readonly #batchLength: number;
  readonly #batches: PagedList<string>[] = [];
  #keys: string[] = [];
  #length = 0;

  /** `newPath` is as for a `PagedList`. */
  constructor(newPath?: () => string, batchLength = BATCH_LENGTH) {
    this.#newPath = newPath;
    this.#batchLength = batchLength;
  }

  add(name: string): void {
    this.count++;
    this.#keys.push(keyOf(name));
    if ((this.#length += name.length + NAME_OVERHEAD) < this.#batchLength) return;
    const batch = new PagedList<string>(this.#newPath, 0);
    for (const key of this.#keys.sort()) batch.push(key);
    this.#batches.push(batch);
    this.#keys = [];
    this.#length = 0;
  }

  [Symbol.iterator](): Iterator<string> {
    return this.#batches.length > 0 ? this.#merged() : this.#keys.sort().map(nameOf).values();
  }

  *#merged(): Generator<string, void> {
    // They are kept in falling order of their next keys.
    const waiting: { key: string; rest: Iterator<string> }[] = [];
    const advance = (rest: Iterator<string>) => {
      const { done, value: key } = rest.next();
      if (!done) waiting.splice(waiting.findLastIndex((other) => other.key > key) + 1, 0, { key, rest });
    };
    for (const batch of [...this.#batches, this.#keys.sort()]) advance(batch[Symbol.iterator]());
    for (let least; (least = waiting.pop()); advance(least.rest)) yield nameOf(least.key);
  }
}
