// Finds out whether an input still has the text that was mapped, by the cheapest means that is sure:
// its size, times and inode; else its compressed bytes; else the text itself.
import { statOf } from "../../core/file-names.ts";
import { identityOf } from "../../core/platform/file-system.ts";
import type { TextRead } from "../../input/basis.ts";
import { type Input, isDeferred, type StoredFile } from "../../input/input.ts";
import { type Digests, nameOfRange, type Range, type StreamDigests } from "./digests.ts";
import { headOf } from "./head.ts";
import type { Seals } from "./piece.ts";

/** A file's clock moves in ticks. Most are shorter than the first of these; one that shows whole seconds may be FAT's. */
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2100;
const SECOND_MS = 1000;

function stampOf({ identity, bytes, modifiedMs, changedMs }: Omit<StoredFile, "name" | "path">): string {
  return [identity, bytes, modifiedMs, changedMs].join();
}

/** The file's stamp as it is now, and not as the job found it. */
export function currentStamp(path: string): string {
  const stats = statOf(path);
  const { size: bytes, mtimeMs: modifiedMs, ctimeMs: changedMs } = stats;
  return stampOf({ identity: identityOf(path, stats), bytes, modifiedMs, changedMs });
}

/** Whether any change after `nowMs` must show in the file's times. One within the tick of the last would not. */
function isSettled({ modifiedMs, changedMs = NaN }: Pick<StoredFile, "modifiedMs" | "changedMs">, nowMs: number) {
  const isPast = (timeMs: number) =>
    Math.abs(nowMs - timeMs) > (timeMs % SECOND_MS === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
  return isPast(changedMs) && isPast(modifiedMs);
}

/** The file that the user named, which for a member is its archive. */
function originOf(input: Input): { file: StoredFile; place: number | undefined } {
  return input.archive ?? { file: input, place: undefined };
}

/** The same for an input in every run, whatever its name and content. */
export function identityOfInput(input: Input): string {
  const { file, place } = originOf(input);
  return [file.identity, place].join();
}

export class Examiner {
  readonly #digests: Digests;
  readonly #jobStartMs: number;
  /** No task has read anything before this. */
  readonly #mapStartMs = Date.now();
  /** The members of an archive, and the pieces of a file, come one after another. */
  #lastStored: { file: string; digest: Promise<string | undefined> } | undefined;

  constructor(digests: Digests, jobStartMs: number) {
    this.#jobStartMs = jobStartMs;
    this.#digests = digests;
  }

  /** An input that can't be read matches nothing. The task that maps it says what is wrong. */
  async #orNothing<T>(action: () => Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch {
      this.#digests.signal.throwIfAborted();
      return undefined;
    }
  }

  /** A digest of the text's first bytes, by which its pieces are found once it is in another file. */
  headOf(input: Input): Promise<string | undefined> {
    return this.#orNothing(async () => this.#digests.of(await headOf(input, this.#digests.signal)));
  }

  /** A member may have been read as early as the listing, and any other input only once the map phase had begun. */
  #isSettled(input: Input): boolean {
    return isSettled(originOf(input).file, input.archive ? this.#jobStartMs : this.#mapStartMs);
  }

  #stampOf(input: Input): string | undefined {
    const { file, place } = originOf(input);
    return this.#isSettled(input) ? [stampOf(file), place].join() : undefined;
  }

  /** The bytes are read apart from any task, so they count only if the file has not changed since the job began. */
  async #storedOf(input: Input): Promise<string | undefined> {
    const { file, place } = originOf(input);
    if (input.access === "file" || !this.#isSettled(input)) return undefined;
    if (this.#lastStored?.file !== file.path) {
      const digest = this.#orNothing(async () => {
        const whole = await this.#digests.ofFile(file.path);
        return currentStamp(file.path) === stampOf(file) ? whole : undefined;
      });
      this.#lastStored = { file: file.path, digest };
    }
    const digest = await this.#lastStored.digest;
    return digest && [digest, place].join();
  }

  async sealsOf(input: Input): Promise<Seals> {
    return { stamp: this.#stampOf(input), stored: await this.#storedOf(input) };
  }

  hasStamp(input: Input, { stamp }: Seals): boolean {
    return stamp !== undefined && stamp === this.#stampOf(input);
  }

  async hasSeal(input: Input, seals: Seals): Promise<boolean> {
    return (
      this.hasStamp(input, seals) || (seals.stored !== undefined && seals.stored === (await this.#storedOf(input)))
    );
  }

  /** Returns a test of whether the input has the text of one of these. It reads no range twice, and decodes once. */
  textTest(input: Input, reads: TextRead[]): (read: TextRead) => Promise<boolean> {
    if (input.access === "file") return this.#plainTextTest(input);
    let found: Promise<StreamDigests | undefined> | undefined;
    return async ({ stretches, textBytes }) => {
      // Only a further pass through its archive could get at such a member.
      if (!stretches || isDeferred(input)) return false;
      const digests = await (found ??= this.#orNothing(() => this.#digestStream(input, reads)));
      if (!digests || (textBytes !== undefined && textBytes !== digests.textBytes)) return false;
      return stretches.every((stretch) => digests.byRange.get(nameOfRange(stretch)) === stretch.digest);
    };
  }

  #digestStream(input: Input, reads: TextRead[]): Promise<StreamDigests> {
    const all = reads.flatMap(({ stretches = [] }) => stretches);
    const ranges = [...new Map(all.map((range) => [nameOfRange(range), range])).values()];
    const until = Math.max(...ranges.map(({ end }) => end), ...reads.map(({ textBytes = 0 }) => textBytes));
    return this.#digests.ofStream(input, ranges, until);
  }

  #plainTextTest({ path, bytes, member }: Input): (read: TextRead) => Promise<boolean> {
    const offset = member?.offset ?? 0;
    const known = new Map<string, string | undefined>();
    const digestOf = async (range: Range) => {
      const name = nameOfRange(range);
      const stored = { start: offset + range.start, end: offset + range.end };
      if (!known.has(name)) known.set(name, await this.#orNothing(() => this.#digests.ofFile(path, stored)));
      return known.get(name);
    };
    return async ({ stretches, textBytes = bytes }) => {
      if (!stretches || textBytes !== bytes || stretches.some(({ end }) => end > bytes)) return false;
      for (const stretch of stretches) if ((await digestOf(stretch)) !== stretch.digest) return false;
      return true;
    };
  }
}
