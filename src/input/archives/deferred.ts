// Reads the members of a compressed tar archive that found no room in scratch when it was listed.
// They are wanted in the order of their names, and lie in any order. So on its way to one member, a pass saves those
// that are wanted soon after. An archive that is sorted by name takes one pass, and saves nothing.
import { createReadStream } from "node:fs";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import { totalBytes } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import { type Chunks, chunksOf } from "../chunks.ts";
import { corrupt } from "../decompress.ts";
import { Cursor } from "./cursor.ts";
import type { Entry } from "./entries.ts";
import type { Unpacker } from "./unpacker.ts";

/** The room for saved members grows with a huge archive, so that no order takes more passes than about this. */
const MAX_PASSES = 8;

export class DeferredMembers {
  readonly #name: string;
  readonly #entries: Entry[];
  readonly #unpack: () => Chunks;
  readonly #unpacker: Unpacker;
  readonly #saved = new Map<Entry, string>();
  /** Where the member before each lies in the archive, or -1. */
  readonly #offsetsBefore: Map<Entry, number>;
  /** Where the last reader left off. */
  #idle: Cursor | undefined;

  /** `entries` are in input order. `unpack` starts a pass through the archive. */
  constructor(name: string, entries: Entry[], unpack: () => Chunks, unpacker: Unpacker) {
    this.#name = name;
    this.#entries = entries;
    const asStored = entries.toSorted((a, b) => a.offset - b.offset);
    this.#offsetsBefore = new Map(asStored.map((entry, index) => [entry, asStored[index - 1]?.offset ?? -1]));
    this.#unpack = unpack;
    this.#unpacker = unpacker;
  }

  /** The members after this one that fit in the room together. */
  #wantedAfter(entry: Entry): Entry[] {
    let room = Math.max(this.#unpacker.roomBytes, totalBytes(this.#entries) / MAX_PASSES);
    return this.#entries.slice(this.#entries.indexOf(entry) + 1).filter(({ bytes }) => (room -= bytes) >= 0);
  }

  async #goTo(entry: Entry, cursor: Cursor): Promise<void> {
    if (this.#offsetsBefore.get(entry)! < cursor.position) return cursor.skipTo(entry.offset);
    for (const passed of this.#wantedAfter(entry).sort((a, b) => a.offset - b.offset)) {
      if (passed.offset < cursor.position || passed.offset > entry.offset || this.#saved.has(passed)) continue;
      await cursor.skipTo(passed.offset);
      this.#saved.set(passed, await this.#unpacker.save(cursor.take(passed.bytes)));
    }
    await cursor.skipTo(entry.offset);
  }

  async *#fromArchive(entry: Entry): Chunks {
    if (this.#idle && this.#idle.position > entry.offset) this.close();
    const cursor = this.#idle ?? new Cursor(this.#unpack());
    this.#idle = undefined;
    try {
      await this.#goTo(entry, cursor);
      yield* cursor.take(entry.bytes);
      this.close();
      if (!this.#unpacker.signal.aborted) this.#idle = cursor;
    } catch (error) {
      throw corrupt(this.#name, "tar", error);
    } finally {
      if (this.#idle !== cursor) await cursor.close();
    }
  }

  /** The stored bytes of one of the entries. */
  async *open(entry: Entry): Chunks {
    const path = this.#saved.get(entry);
    this.#saved.delete(entry);
    yield* path ? chunksOf(createReadStream(path, { highWaterMark: MIB })) : this.#fromArchive(entry);
    if (path) removeScratchFile(path);
    if (entry === this.#entries.at(-1)) this.close();
  }

  /** Ends the pass that is under way, which may hold a process. */
  close(): void {
    this.#idle?.close().catch(() => {});
    this.#idle = undefined;
  }
}
