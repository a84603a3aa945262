// Results that are hard to draw, for the tests with and without a browser.
import { cli } from "../helpers.ts";

export const MARKUP = `</text><script>document.title = "ran"</script><img src="a.png"> & '`;

const hour = (number: number) => new Date(Date.UTC(2024, 2, 1, number)).toISOString();
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

export const RECORDS = {
  one: [{ time: hour(0), k: "a", n: 1 }],
  gap: [0, 1, 5, 6].map((number) => ({ time: hour(number), k: "a", n: 7 })),
  markup: [MARKUP, "\x1b[2J\0\uffff\n"].map((k) => ({ time: hour(0), k, n: 1 })),
  long: ["W", "中", "m", "i"].map((letter, index) => ({ time: hour(index), k: letter.repeat(5000), n: -(10 ** 18) })),
  many: times(3000, (index) => ({
    time: hour(index % 50),
    k: `k${Math.floor(index / 50)}`,
    n: Math.floor(index / 50),
  })),
  spike: times(20_000, (index) => ({ time: hour(index), k: "a", n: index === 12_345 ? 900 : 1 })),
};

export function chart(options: string, records: object[]) {
  const input = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const { read, stderr } = cli(`group --format jsonl ${options} --to c.svg`, {}, { input });
  return { svg: read("c.svg"), stderr };
}
