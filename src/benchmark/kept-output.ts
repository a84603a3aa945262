// A job's first output stays on disk, so that later ones can be compared with it line by line.
import { renameSync } from "node:fs";
import { digestOutput } from "./digest.ts";
import { type Difference, firstDifference } from "./first-difference.ts";

/** From the best to the worst. */
const LIKENESSES = ["equal", "same lines in another order", "different"] as const;

export interface Comparison {
  likeness: (typeof LIKENESSES)[number];
  /** Its first text is that of the kept output. */
  difference?: Difference;
}

export interface Output {
  path: string;
  digest: string;
}

export const EQUAL: Comparison = { likeness: "equal" };

/** Of two that are as bad, the first. */
export function worseOf<C extends Comparison>(a: C, b: C): C {
  return LIKENESSES.indexOf(b.likeness) > LIKENESSES.indexOf(a.likeness) ? b : a;
}

export class KeptOutput implements Output {
  readonly path: string;
  readonly digest: string;
  readonly #signal: AbortSignal | undefined;
  /** By the other output's digest, since a command mostly gives the same in each run. */
  readonly #comparisons = new Map<string, Comparison>();
  #unorderedDigest: string | undefined;

  /** Moves the output to `path`. */
  constructor(output: Output, path: string, signal: AbortSignal | undefined) {
    renameSync(output.path, path);
    this.path = path;
    this.digest = output.digest;
    this.#signal = signal;
    this.#comparisons.set(output.digest, EQUAL);
  }

  async compare({ path, digest }: Output): Promise<Comparison> {
    if (!this.#comparisons.has(digest)) {
      const unordered = (own: string) => digestOutput(own, { anyOrder: true }, this.#signal);
      const hasSameLines = (this.#unorderedDigest ??= await unordered(this.path)) === (await unordered(path));
      this.#comparisons.set(digest, {
        likeness: hasSameLines ? "same lines in another order" : "different",
        difference: await firstDifference([this.path, path], this.#signal),
      });
    }
    return this.#comparisons.get(digest)!;
  }
}

/** Shows the two lines one above the other, in quotes, so that tabs, spaces and line ends can be told apart. */
export function describeDifference({ line, texts }: Difference, names: [string, string]): string {
  const width = Math.max(...names.map((name) => name.length));
  const shown = texts.map(
    (text, index) => `  ${names[index].padEnd(width)}  ${text ? JSON.stringify(text) : "(no such line)"}`,
  );
  return [`first at line ${line}:`, ...shown].join("\n");
}
