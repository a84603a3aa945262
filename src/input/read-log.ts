// Notes all that a map task learns of its inputs. The same task on any inputs that agree with these notes would take
// the same course, so the cache may use its result for them.
import { MIB } from "../core/units.ts";
import { kernel } from "../kernels/kernel.ts";
import type { Basis, Stretch, TextRead, Trait } from "./basis.ts";
import { Digester } from "./digest.ts";
import type { Input } from "./input.ts";
import type { Source } from "./source.ts";
import { isLineEnd } from "./window.ts";

/** What has been read of one input's text. */
class TextLog {
  hasLines = true;
  /** Without one, no stretches are noted. */
  readonly #secret: Uint8Array | undefined;
  readonly #stretches: Stretch[] = [];
  #open: { start: number; end: number; digester: Digester } | undefined;
  /** The furthest byte that was read. */
  #last = { end: 0, isLineEnd: true };
  #textBytes: number | undefined;

  constructor(secret: Uint8Array | undefined) {
    this.#secret = secret;
  }

  add(bytes: Uint8Array, position: number): void {
    const end = position + bytes.length;
    if (end > this.#last.end) this.#last = { end, isLineEnd: isLineEnd(bytes.at(-1)!) };
    if (!this.#secret) return;
    if (!this.#open || position < this.#open.start || position > this.#open.end) {
      this.#endStretch();
      this.#open = { start: position, end: position, digester: new Digester(this.#secret) };
    }
    const open = this.#open;
    if (end <= open.end) return;
    open.digester.add(bytes.subarray(open.end - position));
    open.end = end;
  }

  endAt(textBytes: number): void {
    this.#textBytes ??= textBytes;
  }

  #endStretch(): void {
    if (!this.#open) return;
    const { start, end, digester } = this.#open;
    this.#stretches.push({ start, end, digest: digester.finish() });
  }

  finish(): TextRead {
    this.#endStretch();
    const lacksLineEnd = this.hasLines && this.#last.end === this.#textBytes && !this.#last.isLineEnd;
    return { stretches: this.#secret && this.#stretches, textBytes: this.#textBytes, lacksLineEnd };
  }
}

export class ReadLog {
  /** Whoever lets one of these into the result adds it here. */
  readonly traits = new Set<Trait>();
  readonly #secret: Uint8Array;
  readonly #isLight: boolean;
  readonly #texts: TextLog[] = [];
  #times: Basis["times"];
  #hasReadAppended = false;

  /** `isLight` is as in a step. */
  constructor(secret: Uint8Array, isLight: boolean) {
    this.#secret = secret;
    this.#isLight = isLight;
    kernel.forgetYearlessAges();
  }

  /** Returns a source that notes what is read from this one. It is called once for each input, in order. */
  follow(source: Source, { access, member }: Input): Source {
    // A compressed file is known by its stored bytes. Were those to change, checking its text would save a light step
    // little, and the digests would slow every first run.
    const isSealed = this.#isLight && access === "stream" && !member;
    const text = new TextLog(isSealed ? undefined : this.#secret);
    this.#texts.push(text);
    return {
      ...source,
      read(into, position) {
        const note = (length: number) => {
          if (length > 0) text.add(into.subarray(0, length), position);
          if (length === 0 || position + length === source.size) text.endAt(source.size ?? position);
          return length;
        };
        const length = source.read(into, position);
        return typeof length === "number" ? note(length) : length.then(note);
      },
      readAppended: async (into, position) => {
        const length = (await source.readAppended?.(into, position)) ?? 0;
        this.#hasReadAppended ||= length > 0;
        return length;
      },
      assumeNuls(start, end) {
        const nuls = Buffer.alloc(MIB);
        for (; start < end; start += nuls.length) text.add(nuls.subarray(0, end - start), start);
      },
    };
  }

  /** The same for a file that is one record, with its name. Its size alone may decide that nothing is read. */
  followWhole(source: Source, input: Input): Source {
    const followed = this.follow(source, input);
    const text = this.#texts.at(-1)!;
    text.hasLines = false;
    if (source.size !== undefined) text.endAt(source.size);
    this.traits.add("name");
    return followed;
  }

  /** Takes the times that `--since` and `--until` have judged. A missing one is NaN. */
  noteTimes(times: Float64Array): void {
    let { earliestMs = Infinity, latestMs = -Infinity } = this.#times ?? {};
    for (const time of times) {
      if (time < earliestMs) earliestMs = time;
      if (time > latestMs) latestMs = time;
    }
    this.#times = { earliestMs, latestMs };
  }

  /** Nothing if the task has read bytes that came after the job began, which no later run could check. */
  finish(): Basis | undefined {
    if (this.#hasReadAppended) return undefined;
    return {
      texts: this.#texts.map((text) => text.finish()),
      traits: [...this.traits],
      yearlessAges: { leastMs: kernel.leastYearlessAge(), greatestMs: kernel.greatestYearlessAge() },
      times: this.#times,
    };
  }
}
