// Literals as the search kernels take them.
import type { Literals } from "../core/regex/plan.ts";
import { KIB } from "../core/units.ts";
import { type Address, Needle, type Pointer } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocateBytes } from "../kernels/memory.ts";
import { allocateStructs, writeField } from "../kernels/structs.ts";

const LOWER_CASE_BIT = 0x20;
const [LOWER_A, LOWER_Z] = Buffer.from("az");
const SAMPLE_BYTES = 4 * KIB;

export class Needles {
  readonly list: Pointer<"Needle">;
  readonly count: number;
  readonly #needles: { content: Buffer; masks: Uint8Array }[];
  #isTuned = false;

  constructor({ texts, ignoresCase }: Literals) {
    const maskOf = (byte: number) => (ignoresCase && byte >= LOWER_A && byte <= LOWER_Z ? LOWER_CASE_BIT : 0);
    this.#needles = texts.map((text) => Buffer.from(text)).map((content) => ({ content, masks: content.map(maskOf) }));
    this.count = texts.length;
    this.list = allocateStructs(
      Needle,
      this.#needles.map(({ content, masks }) => ({
        start: allocateBytes(content)[0],
        masks: allocateBytes(masks)[0],
        length: content.length,
        firstProbe: 0,
        secondProbe: content.length - 1,
        passed: 0,
      })),
    );
  }

  /** Makes the two bytes of each needle that are rarest in this text its probes. That changes only the speed. */
  tuneOnce(start: Address, end: Address): void {
    if (this.#isTuned) return;
    this.#isTuned = true;
    const counts = new Uint16Array(256);
    for (let at = start; at < Math.min(end, start + SAMPLE_BYTES); at++) counts[bytes[at]]++;
    this.#needles.forEach(({ content, masks }, index) => {
      const countAt = (offset: number) => counts[content[offset]] + counts[content[offset] ^ masks[offset]];
      const [first, second = first] = [...content.keys()].sort((a, b) => countAt(a) - countAt(b));
      writeField(Needle, this.list + index * Needle.size, "firstProbe", first);
      writeField(Needle, this.list + index * Needle.size, "secondProbe", second);
    });
  }
}
