// Properties run a fixed number of seeded cases. With FUZZ_SECONDS, each runs that long from a new seed.
import fc from "fast-check";
import { expect, test } from "vitest";

// No way of setting a variable in a script of package.json works in every system's shell.
const DEFAULT_SECONDS = process.env.npm_lifecycle_event === "fuzz" ? 60 : 0;
const FUZZ_MS = 1000 * Number(process.env.FUZZ_SECONDS ?? DEFAULT_SECONDS);
const SEED = Number(process.env.FUZZ_SEED ?? (FUZZ_MS ? Date.now() % 2 ** 31 : 1));

/** The property fails if `holds` throws or returns false. */
export function property<T>(name: string, cases: number, input: fc.Arbitrary<T>, holds: (input: T) => unknown): void {
  test(name, { timeout: FUZZ_MS + 600_000 }, async () => {
    const limits = FUZZ_MS
      ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ_MS }
      : { numRuns: cases };
    const claim = fc.asyncProperty(input, async (value) => (await holds(value)) !== false);
    const details = await fc.check(claim, { seed: SEED, ...limits });
    if (details.failed) throw new Error(await fc.asyncDefaultReportMessage(details), { cause: details.errorInstance });
    if (FUZZ_MS) console.log(`${name}: ${details.numRuns} cases from seed ${SEED}`);
    expect(details.numRuns).toBeGreaterThan(0);
  });
}

/** Text made of these pieces, some of them repeated so that it crosses the edges of vectors. */
export function textOf(pieces: readonly string[], maxLength = 12): fc.Arbitrary<string> {
  const times = fc.oneof({ weight: 12, arbitrary: fc.constant(1) }, fc.integer({ min: 2, max: 70 }));
  const run = fc.tuple(fc.constantFrom(...pieces), times).map(([piece, count]) => piece.repeat(count));
  return fc.array(run, { maxLength, size: "max" }).map((runs) => runs.join(""));
}

/** Mostly as it is; otherwise with a few characters cut out, or one of `strays` put in their place. */
export function damaged(text: fc.Arbitrary<string>, strays: readonly string[]): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 1, 2, 999), fc.constantFrom("", "", ...strays));
  return fc.tuple(text, fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, edit)).map(([whole, change]) => {
    if (!change) return whole;
    const characters = [...whole];
    characters.splice(change[0] % (characters.length + 1), change[1], change[2]);
    return characters.join("");
  });
}

/** The same numbers in [0, bound) for the same seed, for inputs too large to draw from arbitraries. */
export function seededRandom(seed: number): (bound: number) => number {
  return (bound) => Math.floor(((seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * bound);
}
