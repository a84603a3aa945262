import type { Address } from "./exports.ts";
import { kernel } from "./kernel.ts";
import { allocate, RECORD_ROOM } from "./memory.ts";

/** A copy of some bytes that outlives their batch. It lies in kernel memory, so that it counts against the cap. */
export class HeldBytes {
  start: Address = 0;
  length = 0;
  #capacity = 0;

  hold(start: Address, length: number): void {
    if (length > this.#capacity)
      this.start = allocate((this.#capacity = Math.max(length, Math.min(2 * length, RECORD_ROOM))));
    if ((this.length = length) > 0) kernel.copyBytes(this.start, start, length);
  }

  /** Negative, zero or positive, as they sort before these bytes, with them, or after. */
  compareTo(start: Address, length: number): number {
    return kernel.compare(this.start, this.length, start, length);
  }
}
