import { listOf, type Random } from "./random.ts";
import { expectedRows, type Shape } from "./shape.ts";

const WORD_ENDINGS = [",", ".", ",", ";", "!", "?", "'s", "”", "é"];
const CHINESE_MARKS = "，，，、；";
const FIRST_HAN = 0x4e00;
const MEAN_URL_BYTES = 58;

/** Frequent words are short. A tenth of the words have a capital, and some more have punctuation stuck to them. */
export function proseLines(random: Random): () => string {
  const words = listOf(300_000, (rank) => {
    const shortest = String(rank + 1).length + 1;
    return random.word(shortest, shortest + 3);
  });
  const dressedWord = () => {
    const word = random.popular(words);
    const dress = random.fraction();
    if (dress < 0.1) return word[0].toUpperCase() + word.slice(1);
    return dress < 0.22 ? word + random.pick(WORD_ENDINGS) : word;
  };
  return () => listOf(random.between(6, 17), dressedWord).join(" ");
}

export function chineseLines(random: Random): () => string {
  const characters = listOf(3500, () => String.fromCharCode(FIRST_HAN + random.below(20_000)));
  const phrases = listOf(300_000, () => listOf(random.between(2, 8), () => random.popular(characters)).join(""));
  const clause = () => random.popular(phrases) + random.pick(CHINESE_MARKS);
  return () => `${listOf(random.between(2, 8), clause).join("")}${random.popular(phrases)}。`;
}

/** Lines are drawn from a pool 0.8 times their number, which makes about 57% of them distinct at any size. */
export function urlLines(random: Random, shape: Shape): () => string {
  const poolSize = shape.keys ?? Math.ceil(expectedRows(shape, MEAN_URL_BYTES) * 0.8);
  const hosts = listOf(1000, () => `https://${random.word(5, 12)}.example.com/`);
  const pages = listOf(4093, () => random.word(6, 17));
  return () => {
    const member = random.below(poolSize);
    const id = Math.imul(member, 0x9e3779b1);
    // In halves, so that both stay small integers, which V8 prints on its fast path.
    const hexId = (id >>> 16).toString(16) + (id & 0xffff).toString(16).padStart(4, "0");
    return `${hosts[member % hosts.length]}${pages[member % pages.length]}?id=${hexId}`;
  };
}

/** The shape that sort benchmarks use: a random key, the row's number, and filler up to 100 bytes. */
export function recordLines(random: Random): () => string {
  const fillers = listOf(256, () => random.word(77));
  const printable = () => random.between(0x21, 0x7e);
  let row = 0;
  return () =>
    `${String.fromCharCode(...listOf(10, printable))} ${String(row++).padStart(10, "0")} ${random.pick(fillers)}`;
}
