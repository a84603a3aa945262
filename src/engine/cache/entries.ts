// Writes and reads the entries of one job. An entry is a folder:
//
//   piece    a digest of the job's key and of the rest; then a Manifest, as V8 serialises it
//   0        the task's result and the names of its inputs, serialised too
//   1, 2, …  its runs, and then its list of rejects if it has one
//
// Nothing is flushed to disk, since every byte is checked before it is used.
import { chmodSync, constants, linkSync, mkdirSync, mkdtempSync, readFileSync, renameSync, statSync } from "node:fs";
import { utimesSync, writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { onScratch } from "../../core/files.ts";
import { removeFolder, removeScratchFile } from "../../core/platform/file-system.ts";
import { sum } from "../../core/sum.ts";
import { KIB } from "../../core/units.ts";
import { DIGEST_LENGTH } from "../../input/digest.ts";
import { makeOwnedFolder } from "../../output/owned-folder.ts";
import type { MapResult } from "../task/task.ts";
import { type CacheFolder, type Entry, type Label, MANIFEST, PRIVATE_FILE, PRIVATE_FOLDER } from "./cache-folder.ts";
import type { Digests } from "./digests.ts";
import { shortHashOf } from "./job-key.ts";
import type { Piece } from "./piece.ts";

/** A file or a folder takes whole blocks of about this size. */
const DISK_BLOCK_BYTES = 4 * KIB;

export interface Manifest extends Piece {
  /** Of the entry's numbered files. */
  digests: string[];
}

export type Place = Pick<Label, "file" | "head">;

/** No run changes a file once it is written, so a link is as good as a copy. */
async function linkOrCopyFile(from: string, to: string): Promise<void> {
  try {
    linkSync(from, to);
  } catch {
    await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  }
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / DISK_BLOCK_BYTES) * DISK_BLOCK_BYTES;
}

/** `paths` are what `Entries.borrow` has returned. */
export function borrowedResult([path, ...files]: string[]): { result: MapResult; names: string[] } {
  const [result, names]: [MapResult, string[]] = deserialize(onScratch(path, () => readFileSync(path)));
  removeScratchFile(path);
  const runs = result.runs.map((run, index) => ({ ...run, path: files[index] }));
  return { result: { ...result, runs, rejectsPath: files[runs.length] }, names };
}

export class Entries {
  /** The job's entries when the run began. */
  readonly found: Entry[];
  readonly #folder: CacheFolder;
  readonly #digests: Digests;
  readonly #jobHash: string;
  readonly #job: string;
  /** One piece of a file takes the place of any other that starts where it does. */
  readonly #byStart = new Map<string, Entry[]>();
  #drafts: string | undefined;
  #borrowed: string | undefined;
  #pathCount = 0;

  constructor(folder: CacheFolder, digests: Digests, jobHash: string) {
    this.#folder = folder;
    this.#digests = digests;
    this.#jobHash = jobHash;
    this.#job = shortHashOf(digests.of(Buffer.from(jobHash)));
    this.found = folder.entries.filter(({ job }) => job === this.#job);
    for (const entry of this.found) this.#rivalsOf(entry).push(entry);
  }

  #rivalsOf({ file, start }: Label): Entry[] {
    const key = `${file}-${start}`;
    return this.#byStart.get(key) ?? this.#byStart.set(key, []).get(key)!;
  }

  /** One that has been moved to another file since is no rival any more. */
  #removeRivals(label: Label): void {
    for (const rival of this.#rivalsOf(label).splice(0)) if (rival.file === label.file) this.#folder.remove(rival);
  }

  #draftPath(): string {
    return join((this.#drafts ??= makeOwnedFolder(this.#folder.path)), String(this.#pathCount++));
  }

  #checksumOf(content: Buffer): string {
    return this.#digests.of(Buffer.concat([Buffer.from(this.#jobHash), content]));
  }

  #encoded(manifest: Manifest): Buffer {
    const content = serialize(manifest);
    return Buffer.concat([Buffer.from(this.#checksumOf(content)), content]);
  }

  /** An entry that is damaged is removed, and gives nothing. */
  read(entry: Entry): Manifest | undefined {
    try {
      const stored = readFileSync(join(entry.path, MANIFEST));
      const content = stored.subarray(DIGEST_LENGTH);
      if (stored.toString("latin1", 0, DIGEST_LENGTH) === this.#checksumOf(content)) return deserialize(content);
    } catch {
      // Another run has moved or removed it, or was killed while it did.
    }
    return void this.#folder.remove(entry);
  }

  /**
   * Puts the entry's files into a scratch folder, where no other run can take them away, and checks them there.
   * Returns their paths, or nothing if the entry is damaged or gone.
   */
  async borrow(entry: Entry, { digests }: Manifest, scratch: string): Promise<string[] | undefined> {
    const folder = (this.#borrowed ??= onScratch(join(scratch, "cached"), () => mkdtempSync(join(scratch, "cached"))));
    const paths = digests.map(() => join(folder, String(this.#pathCount++)));
    let sound = 0;
    try {
      for (; sound < paths.length; sound++) {
        await linkOrCopyFile(join(entry.path, String(sound)), paths[sound]);
        if ((await this.#digests.ofFile(paths[sound])) !== digests[sound]) break;
      }
    } catch {
      this.#digests.signal.throwIfAborted();
    }
    if (sound < paths.length) {
      paths.forEach(removeScratchFile);
      return void this.#folder.remove(entry);
    }
    return paths;
  }

  /** Trimming takes the entries that were used longest ago. */
  touch({ path }: Entry): void {
    utimesSync(join(path, MANIFEST), new Date(), new Date());
  }

  /** For a piece whose text has turned up in another file, or in one with other times. */
  move(entry: Entry, manifest: Manifest, place: Place): void {
    const draft = this.#draftPath();
    writeFileSync(draft, this.#encoded(manifest), { mode: PRIVATE_FILE });
    renameSync(draft, join(entry.path, MANIFEST));
    if (entry.file === place.file) return;
    const path = this.#folder.pathFor({ ...entry, ...place });
    renameSync(entry.path, path);
    this.#rivalsOf(Object.assign(entry, place, { path })).push(entry);
  }

  /** Returns whether there was room for it. The result's files stay where they are. */
  async write(piece: Piece, result: MapResult, place: Place): Promise<boolean> {
    const paths = [...result.runs.map(({ path }) => path), ...(result.rejectsPath ? [result.rejectsPath] : [])];
    const summary = serialize([{ ...result, basis: undefined }, piece.inputs.map(({ name }) => name)]);
    const digests = [this.#digests.of(summary)];
    for (const path of paths) digests.push(await this.#digests.ofFile(path));
    const manifest = this.#encoded({ ...piece, digests });
    const sizes = [DISK_BLOCK_BYTES, manifest.length, summary.length, ...paths.map((path) => statSync(path).size)];
    const label = { job: this.#job, ...place, start: piece.start, bytes: sum(sizes, onDisk) };
    const entry = { ...label, path: this.#folder.pathFor(label) };
    this.#removeRivals(label);
    if (!this.#folder.admit(entry)) return false;

    const draft = this.#draftPath();
    mkdirSync(draft, PRIVATE_FOLDER);
    writeFileSync(join(draft, MANIFEST), manifest, { mode: PRIVATE_FILE });
    writeFileSync(join(draft, "0"), summary, { mode: PRIVATE_FILE });
    for (const [index, path] of paths.entries()) {
      chmodSync(path, PRIVATE_FILE);
      await linkOrCopyFile(path, join(draft, String(index + 1)));
    }
    renameSync(draft, entry.path);
    this.#rivalsOf(entry).push(entry);
    return true;
  }

  remove(entry: Entry): void {
    this.#folder.remove(entry);
  }

  close(): void {
    if (this.#drafts) removeFolder(this.#drafts);
    this.#folder.trim();
  }
}
