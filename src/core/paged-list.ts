// A list of plain data that may be longer than memory allows. Its first pages stay in memory, and the rest go to a
// scratch file as JSON.
import { appendToScratch, readScratch } from "./files.ts";
import { dropGarbage } from "./garbage.ts";

const PAGE_ITEMS = 512;
const KEPT_PAGES = 16;
const READS_PER_COLLECTION = 16;

/** What can be asked of a list without holding all of it. An array is one too. */
export interface Sequence<T> extends Iterable<T> {
  readonly length: number;
  at(index: number): T | undefined;
  find(test: (item: T) => unknown): T | undefined;
  some(test: (item: T) => unknown): boolean;
}

/** The items from `start` up to `end`. */
export function stretchOf<T>(items: Sequence<T>, start: number, end: number): Sequence<T> {
  const stretch: Sequence<T> = {
    length: end - start,
    at: (index) => (start + index < end ? items.at(start + index) : undefined),
    find: (test) => firstOf(stretch, 1, test)[0],
    some: (test) => stretch.find(test) !== undefined,
    *[Symbol.iterator]() {
      for (let index = start; index < end; index++) yield items.at(index)!;
    },
  };
  return stretch;
}

/** The first `count` items that pass the test. */
export function firstOf<T>(items: Iterable<T>, count: number, test: (item: T) => unknown = () => true): T[] {
  const found: T[] = [];
  for (const item of items) if (test(item) && found.push(item) === count) break;
  return found;
}

type Page<T> = T[] | { position: number; bytes: number };

/** An item that is read may be a copy, so changing it changes nothing in the list. */
export class PagedList<T> implements Sequence<T> {
  length = 0;
  readonly #newPath: (() => string) | undefined;
  readonly #keptPages: number;
  readonly #pages: Page<T>[] = [];
  #path: string | undefined;
  #fileBytes = 0;
  #readCount = 0;
  #lastRead: { page: Page<T>; items: T[] } | undefined;

  /** `newPath` names a new scratch file. Without it, all stays in memory. */
  constructor(newPath?: () => string, keptPages = KEPT_PAGES) {
    this.#newPath = newPath;
    this.#keptPages = keptPages;
  }

  push(item: T): void {
    const number = Math.floor(this.length++ / PAGE_ITEMS);
    const items = (this.#pages[number] ??= []) as T[];
    if (items.push(item) === PAGE_ITEMS) this.#store(number, items);
  }

  #store(number: number, items: T[]): void {
    this.#pages[number] = items;
    if (!this.#newPath || number < this.#keptPages || items.length < PAGE_ITEMS) return;
    const content = Buffer.from(JSON.stringify(items));
    appendToScratch((this.#path ??= this.#newPath()), content);
    this.#pages[number] = { position: this.#fileBytes, bytes: content.length };
    this.#fileBytes += content.length;
  }

  #itemsOf(page: Page<T>): T[] {
    if (Array.isArray(page)) return page;
    if (this.#lastRead?.page !== page) {
      if (++this.#readCount % READS_PER_COLLECTION === 0) dropGarbage();
      const content = Buffer.allocUnsafe(page.bytes);
      readScratch(this.#path!, content, page.position);
      this.#lastRead = { page, items: JSON.parse(String(content)) };
    }
    return this.#lastRead.items;
  }

  at(index: number): T | undefined {
    const page = this.#pages[Math.floor(index / PAGE_ITEMS)];
    return page && this.#itemsOf(page)[index % PAGE_ITEMS];
  }

  [Symbol.iterator](): Iterator<T> {
    return this.#path ? this.#pageByPage() : ([] as T[]).concat(...(this.#pages as T[][])).values();
  }

  *#pageByPage(): Generator<T, void> {
    for (const page of this.#pages) yield* this.#itemsOf(page);
  }

  find(test: (item: T) => unknown): T | undefined {
    return firstOf(this, 1, test)[0];
  }

  some(test: (item: T) => unknown): boolean {
    return this.find(test) !== undefined;
  }

  /** Replaces each item, in order. */
  async update(change: (item: T) => Promise<T>): Promise<void> {
    for (const [number, page] of this.#pages.entries()) {
      const items: T[] = [];
      for (const item of this.#itemsOf(page)) items.push(await change(item));
      this.#store(number, items);
    }
  }
}
