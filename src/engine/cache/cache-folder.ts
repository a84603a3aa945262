// The folder of a cache: its secret, the list of its entries, and its size.
//
//   DIR/.mapfold-cache-USER/         open to its user alone; the dot keeps it out of any job's input
//     secret                         the key of all digests
//     JOB-FILE-HEAD-START-BYTES-TAG/ an entry; see `entries.ts`
//     .mapfold-…/                    the entries that one run is still writing
//
// Runs share it without locks. An entry appears by a rename, and whoever uses one first takes links to its files.
import { createHash, randomBytes } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { OutputError } from "../../core/errors.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import { totalBytes } from "../../core/sum.ts";
import { SECRET_BYTES } from "../../input/digest.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
const OPEN_TO_OTHERS = 0o077;
/** Every run lists them all. */
const MAX_ENTRIES = 32_768;
const ENTRY_NAME = /^([\da-f]{16})-([\da-f]{16})-([\da-f]{16})-(\d+)-(\d+)-[\da-f]{8}$/;
/** The file that describes an entry. Its time says when the entry was last used. */
export const MANIFEST = "piece";
const ENTRY_FILE_NAME = new RegExp(`^(${MANIFEST}|\\d+)$`);

/** What an entry is found by. All of it is only a hint, since the piece says what it holds for. */
export interface Label {
  /** Short hashes of the job, and of the identity and the first bytes of the piece's first input. */
  job: string;
  file: string;
  head: string;
  /** Where the piece starts in that input. */
  start: number;
  /** On disk. */
  bytes: number;
}

export interface Entry extends Label {
  path: string;
}

function makePrivateFolder(parent: string): string {
  const user = process.getuid?.();
  const path = join(resolve(parent), `.mapfold-cache-${user ?? "user"}`);
  if (!statSync(parent, { throwIfNoEntry: false })) mkdirSync(parent, { recursive: true, mode: PRIVATE_FOLDER });
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  const stats = lstatSync(path);
  if (!stats.isDirectory() || stats.uid !== (user ?? stats.uid))
    throw new OutputError(`${path} is not a folder of your own\nName another folder with --cache.`);
  if (user !== undefined && stats.mode & OPEN_TO_OTHERS) chmodSync(path, PRIVATE_FOLDER);
  return path;
}

/** Any content will do. If it changes, no entry that was written before is found again. */
function readSecret(path: string): Buffer {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < SECRET_BYTES)
    writeFileSync(path, randomBytes(SECRET_BYTES), { flag: "a", mode: PRIVATE_FILE });
  // Two runs that find none both append one, and the first holds.
  return createHash("sha256").update(readFileSync(path).subarray(0, SECRET_BYTES)).digest().subarray(0, SECRET_BYTES);
}

export class CacheFolder {
  readonly path: string;
  readonly secret: Buffer;
  readonly #mostBytes: number;
  /** As far as this run knows. */
  #entries: Set<Entry>;
  #bytes: number;
  readonly #startedMs: number;
  /** Those that no run has used or written since this job began. They are listed once room is short. */
  #idle: Entry[] | undefined;

  constructor(parent: string, mostBytes: number, startedMs: number) {
    this.path = makePrivateFolder(parent);
    this.secret = readSecret(join(this.path, "secret"));
    this.#mostBytes = mostBytes;
    this.#startedMs = startedMs;
    this.#entries = this.#list();
    this.#bytes = totalBytes([...this.#entries]);
  }

  get entries(): Entry[] {
    return [...this.#entries];
  }

  #list(): Set<Entry> {
    const entries = new Set<Entry>();
    for (const found of readdirSync(this.path, { withFileTypes: true })) {
      const [name, job, file, head, start, bytes] = ENTRY_NAME.exec(found.name) ?? [];
      if (name && found.isDirectory())
        entries.add({ job, file, head, start: Number(start), bytes: Number(bytes), path: join(this.path, name) });
    }
    return entries;
  }

  /** No other entry has this path. */
  pathFor({ job, file, head, start, bytes }: Label): string {
    return join(this.path, [job, file, head, start, bytes, randomBytes(4).toString("hex")].join("-"));
  }

  #hasRoom(bytes: number, count: number): boolean {
    return this.#bytes + bytes <= this.#mostBytes && this.#entries.size + count <= MAX_ENTRIES;
  }

  /**
   * Counts a new entry in, if removing idle ones can make room for it. A job that is larger than the cache thus keeps
   * its first pieces, where making room at any cost would leave its next run none in time.
   */
  admit(entry: Entry): boolean {
    if (entry.bytes > this.#mostBytes) return false;
    while (!this.#hasRoom(entry.bytes, 1)) {
      const oldest = (this.#idle ??= newestFirst(this.#entries, this.#startedMs)).pop();
      if (!oldest) return false;
      this.remove(oldest);
    }
    this.#entries.add(entry);
    this.#bytes += entry.bytes;
    return true;
  }

  /** Removes only what mapfold has written there. */
  remove(entry: Entry): void {
    if (this.#entries.delete(entry)) this.#bytes -= entry.bytes;
    try {
      for (const name of readdirSync(entry.path))
        if (ENTRY_FILE_NAME.test(name)) removeScratchFile(join(entry.path, name));
      rmdirSync(entry.path);
    } catch {
      // Another run has removed it, or it holds something else.
    }
  }

  /** For the end of a run, since others may have added entries meanwhile, and the limit may have been lowered. */
  trim(): void {
    this.#entries = this.#list();
    this.#bytes = totalBytes([...this.#entries]);
    const byAge = this.#hasRoom(0, 0) ? [] : newestFirst(this.#entries);
    while (!this.#hasRoom(0, 0)) this.remove(byAge.pop()!);
  }
}

/** By when they were last used, leaving out those that were used from `beforeMs` on. The remains of one come last. */
function newestFirst(entries: Set<Entry>, beforeMs = Infinity): Entry[] {
  const usedMs = (entry: Entry) => statSync(join(entry.path, MANIFEST), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return [...entries]
    .map((entry) => ({ entry, usedMs: usedMs(entry) }))
    .filter((each) => each.usedMs < beforeMs)
    .sort((a, b) => b.usedMs - a.usedMs)
    .map(({ entry }) => entry);
}
