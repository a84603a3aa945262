// A set of the identities of files. One that is a device and an inode takes 16 to 32 bytes, a fraction of what it would
// in a Set. That is all the memory that a file takes while the inputs are listed.

const DEVICE_AND_INODE = /^(-?\d+):(\d{1,20})$/;
/** A slot has the inode's two halves, and then the number of its device, which is 0 in a free slot. */
const SLOT_WORDS = 3;
const [LOW, HIGH, DEVICE] = [0, 1, 2];
const FIRST_SLOTS = 256;
const MOST_FILLED = 0.75;
const GOLDEN_RATIO = 0x9e3779b1;

const inode = new BigUint64Array(1);
const halves = new Uint32Array(inode.buffer);

export class IdentitySet {
  readonly #devices = new Map<string, number>();
  readonly #others = new Set<string>();
  #words = new Uint32Array(FIRST_SLOTS * SLOT_WORDS);
  #count = 0;

  has(identity: string): boolean {
    const key = this.#keyOf(identity);
    return key ? this.#words[this.#slotOf(key) + DEVICE] !== 0 : this.#others.has(identity);
  }

  /** Returns whether it is new. */
  add(identity: string): boolean {
    const key = this.#keyOf(identity);
    if (!key) return this.#others.size < this.#others.add(identity).size;
    const slot = this.#slotOf(key);
    if (this.#words[slot + DEVICE] !== 0) return false;
    this.#words.set(key, slot);
    if (++this.#count * SLOT_WORDS > MOST_FILLED * this.#words.length) this.#grow();
    return true;
  }

  clear(): void {
    this.#others.clear();
    this.#words = new Uint32Array(FIRST_SLOTS * SLOT_WORDS);
    this.#count = 0;
  }

  #keyOf(identity: string): number[] | undefined {
    const [, device, digits] = DEVICE_AND_INODE.exec(identity) ?? [];
    if (!digits) return undefined;
    if (!this.#devices.has(device)) this.#devices.set(device, this.#devices.size + 1);
    inode[0] = BigInt(digits);
    return [halves[LOW], halves[HIGH], this.#devices.get(device)!];
  }

  /** Where the slot begins that has this key, or the free one where it belongs. */
  #slotOf([low, high, device]: number[]): number {
    const words = this.#words;
    const hash = Math.imul(low ^ Math.imul(high + device, GOLDEN_RATIO), GOLDEN_RATIO) >>> 0;
    let slot = Math.floor((hash / 2 ** 32) * (words.length / SLOT_WORDS)) * SLOT_WORDS;
    for (; words[slot + DEVICE] !== 0; slot = (slot + SLOT_WORDS) % words.length)
      if (words[slot + LOW] === low && words[slot + HIGH] === high && words[slot + DEVICE] === device) break;
    return slot;
  }

  #grow(): void {
    const old = this.#words;
    this.#words = new Uint32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += SLOT_WORDS) {
      const key = [old[slot + LOW], old[slot + HIGH], old[slot + DEVICE]];
      if (key[DEVICE] !== 0) this.#words.set(key, this.#slotOf(key));
    }
  }
}
