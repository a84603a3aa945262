/** Letters about as often as English has them. */
const LETTERS = "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz";

export const MAX_SEED = 2 ** 32 - 1;

/** A seeded source of choices (the Mulberry32 generator). The same seed gives the same sequence everywhere. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    const state = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  /** Close to a normal distribution, with mean 0 and deviation 1. It needs no logarithm, which engines round differently. */
  bell(): number {
    return (this.fraction() + this.fraction() + this.fraction() - 1.5) * 2;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)];
  }

  /** Zipf's law, as words and URLs follow it: the nth item comes about 1/n as often as the first. */
  popular<T>(items: readonly T[]): T {
    return items[Math.floor((items.length + 1) ** this.fraction()) - 1];
  }

  word(shortest: number, longest = shortest): string {
    const codes: number[] = [];
    for (let left = this.between(shortest, longest); left > 0; left--) {
      codes.push(LETTERS.charCodeAt(this.below(LETTERS.length)));
    }
    return String.fromCharCode(...codes);
  }

  /** `digits` is a multiple of 2. */
  hex(digits: number): string {
    let text = "";
    while (text.length < digits) text += this.pick(HEX_PAIRS);
    return text;
  }

  /** In place. */
  shuffle<T>(items: T[]): T[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}

export function listOf<T>(length: number, make: (index: number) => T): T[] {
  const items: T[] = [];
  for (let index = 0; index < length; index++) items.push(make(index));
  return items;
}

const HEX_PAIRS = listOf(256, (byte) => byte.toString(16).padStart(2, "0"));
