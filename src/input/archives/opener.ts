// Makes inputs of the members of an archive. A member of a zip or a plain tar is read where it lies.
// A compressed tar has no index, so listing it takes a pass, which keeps some members in scratch. A second pass
// streams the others: the large ones of an archive that is in order, and those that found no room.
import { setImmediate } from "node:timers/promises";
import { LimitError } from "../../core/errors.ts";
import {
  inflatesTooFar,
  LEAST_STREAMED_BYTES,
  MAX_ARCHIVE_ENTRIES,
  MAX_ENTRY_NAME_BYTES,
  MAX_UNSTREAMED_BYTES,
  maxInflatedBytes,
  MEMORY_PER_ENTRY,
} from "../../core/limits.ts";
import { KIB } from "../../core/units.ts";
import type { Chunks } from "../chunks.ts";
import { readStored, unpackedChunks } from "../decode.ts";
import { corrupt } from "../decompress.ts";
import type { Input, Member } from "../input.ts";
import { describeFile } from "../list.ts";
import type { ArchiveKind } from "../signature.ts";
import { Cursor } from "./cursor.ts";
import { DeferredMembers } from "./deferred.ts";
import { type Entry, isRead, MemberChoice, memberName, orderKey } from "./entries.ts";
import { Unpacker, type Unpacking } from "./unpacker.ts";

/** Of a member that finds no room, this much is kept all the same. Its format is told from that. */
const KEPT_TOP_BYTES = 80 * KIB;
const HEADER_READ_BYTES = 16 * KIB;
/** Listing a file waits for nothing, so it pauses after so many entries to let a signal in. */
const ENTRIES_PER_PAUSE = 512;

export interface Found {
  input: Input;
  isCompressed?: boolean;
  /** For a deferred member: opens all its stored bytes. */
  open?: () => Chunks;
}

/** An entry whose first bytes, or all, have been copied to a scratch file. */
type KeptEntry = Entry & { keptAt?: number; keptBytes?: number };

async function* storedFrom(input: Input, position: number): Chunks {
  for (; position < input.bytes; position += HEADER_READ_BYTES) yield readStored(input, position, HEADER_READ_BYTES);
}

function inputOf(archive: Input, entry: Entry, member: Member): Input {
  const { path, identity } = member.file;
  const { bytes, modifiedMs } = entry;
  const name = memberName(archive.name, entry);
  return { name, path, index: 0, bytes, modifiedMs, identity, access: "stream", encoding: archive.encoding, member };
}

export class ArchiveOpener {
  readonly #unpacker: Unpacker;
  readonly #choice = new MemberChoice();
  readonly #maxEntries: number;
  readonly #deferred: DeferredMembers[] = [];
  /** By the outermost archive: how much listing it, and the archives in it, has unpacked. */
  readonly #inflatedBytes = new Map<Input, number>();
  #entries = 0;

  constructor(unpacking: Unpacking) {
    this.#unpacker = new Unpacker(unpacking);
    this.#maxEntries = Math.min(MAX_ARCHIVE_ENTRIES, Math.floor(unpacking.memoryBytes / MEMORY_PER_ENTRY));
    unpacking.signal.addEventListener("abort", () => this.#deferred.forEach((members) => members.close()));
  }

  get notices(): string[] {
    return this.#choice.notices;
  }

  /** In input order. */
  async membersOf(found: Found, kind: ArchiveKind, outermost: Input): Promise<Found[]> {
    const { input, isCompressed, open } = found;
    try {
      if (!isCompressed && !open) return await this.#membersInPlace(input, kind);
      const unpack = () => unpackedChunks(input, this.#unpacker.signal, open?.());
      const chunks = this.#charged(unpack(), outermost);
      if (kind === "tar") return await this.#membersOfStream(input, new Cursor(chunks), unpack);
      // A zip archive is read from its end.
      const copy = describeFile(await this.#unpacker.save(chunks), input.encoding);
      return await this.#membersInPlace({ ...copy, name: input.name, index: 0 }, kind);
    } catch (error) {
      throw corrupt(input.name, kind, error);
    }
  }

  async *#charged(chunks: Chunks, outermost: Input): Chunks {
    for await (const chunk of chunks) {
      const bytes = (this.#inflatedBytes.get(outermost) ?? 0) + chunk.length;
      if (bytes > maxInflatedBytes(outermost.bytes)) throw inflatesTooFar(outermost.name);
      this.#inflatedBytes.set(outermost, bytes);
      yield chunk;
    }
  }

  async #admit({ name }: Input, entry: Entry): Promise<Entry> {
    if (++this.#entries > this.#maxEntries) {
      const advice =
        this.#maxEntries < MAX_ARCHIVE_ENTRIES ? "Raise --memory, or unpack it first." : "Unpack it first.";
      throw new LimitError(`${name} has too many members: a job's archives can have ${this.#maxEntries}\n${advice}`);
    }
    if (Buffer.byteLength(name + entry.name) > MAX_ENTRY_NAME_BYTES)
      throw new LimitError(`${name} has a member whose name is longer than ${MAX_ENTRY_NAME_BYTES} bytes`);
    if (this.#entries % ENTRIES_PER_PAUSE === 0) await setImmediate();
    this.#unpacker.signal.throwIfAborted();
    // The name may be a slice of a far longer header, which it would keep in memory.
    return { ...entry, name: Buffer.from(entry.name).toString() };
  }

  async #membersInPlace(archive: Input, kind: ArchiveKind): Promise<Found[]> {
    const openAt = (position: number) => storedFrom(archive, position);
    const listed =
      kind === "tar"
        ? (await import("./tar.ts")).tarEntries(new Cursor(openAt(0), openAt))
        : (await import("./zip.ts")).zipEntries(archive.name, archive.bytes, readStored.bind(null, archive));
    const entries: Entry[] = [];
    for await (const entry of listed) entries.push(await this.#admit(archive, entry));
    const { file, offset } = archive.member ?? { file: archive, offset: 0 };
    return this.#choice.choose(archive.name, entries).map((entry) => ({
      input: inputOf(archive, entry, { file, offset: offset + entry.offset, zip: entry.zip }),
    }));
  }

  /** Adds each entry to `entries`, and gives the bytes that are kept of it. */
  async *#keptBytes(archive: Input, cursor: Cursor, entries: KeptEntry[]): Chunks {
    const { tarEntries } = await import("./tar.ts");
    let [keptAt, lastKey, isInOrder] = [0, "", true];
    try {
      for await (const listed of tarEntries(cursor)) {
        const entry: KeptEntry = await this.#admit(archive, listed);
        entries.push(entry);
        if (!isRead(entry)) continue;
        entry.keptAt = keptAt;
        isInOrder &&= lastKey <= (lastKey = orderKey(entry));
        // Members that are out of order would have to wait in scratch during a second pass too.
        const mostBytes = isInOrder && entry.bytes >= LEAST_STREAMED_BYTES ? MAX_UNSTREAMED_BYTES : Infinity;
        const isKept = this.#unpacker.reserve(entry.bytes, mostBytes) || entry.bytes <= KEPT_TOP_BYTES;
        if (!isKept) entry.keptBytes = KEPT_TOP_BYTES;
        keptAt += entry.keptBytes ?? entry.bytes;
        yield* cursor.take(entry.keptBytes ?? entry.bytes);
      }
    } finally {
      await cursor.close();
    }
  }

  async #membersOfStream(archive: Input, cursor: Cursor, unpack: () => Chunks): Promise<Found[]> {
    const entries: KeptEntry[] = [];
    const file = describeFile(await this.#unpacker.save(this.#keptBytes(archive, cursor, entries)), undefined);
    const chosen = this.#choice.choose(archive.name, entries);
    const unkept = chosen.filter(({ keptBytes }) => keptBytes);
    const deferred = new DeferredMembers(archive.name, unkept, unpack, this.#unpacker);
    this.#deferred.push(deferred);
    return chosen.map((entry) => ({
      input: inputOf(archive, entry, { file, offset: entry.keptAt!, keptBytes: entry.keptBytes }),
      open: entry.keptBytes ? () => deferred.open(entry) : undefined,
    }));
  }
}
