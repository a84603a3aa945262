// Compares the output of each run of `mapfold bench` with that of the job's first run.
import { join } from "node:path";
import { MapfoldError } from "../core/errors.ts";
import { textWithoutSecrets } from "../core/secrets.ts";
import type { Rival, ScanValues, Variant } from "./bench-plan.ts";
import { type Comparison, describeDifference, EQUAL, KeptOutput, type Output, worseOf } from "./kept-output.ts";

const CAUSES = `Likely causes are the clock, chance, state that the job keeps between records, and floating-point
addition, whose last digits depend on how the input was split among the workers.
To time the job all the same, add --no-check.`;

/** `stderr` is that of the run which differed. It may tell why, as when the first command of a pipeline has failed. */
export type RivalComparison = Comparison & { stderr?: string };

export class OutputChecks {
  readonly #folder: string;
  readonly #isStrict: boolean;
  readonly #signal: AbortSignal | undefined;
  /** A scan may well change the output, so each set of values has a first run of its own. */
  readonly #firsts = new Map<ScanValues, { output: KeptOutput; title: string; toFirstScan: Comparison }>();
  readonly #unsteady = new Set<Variant>();
  readonly #rivals = new Map<Rival, Map<ScanValues, RivalComparison>>();

  /** It keeps outputs in `folder`. If it is strict, a job whose runs differ is an error. */
  constructor(folder: string, isStrict: boolean, signal: AbortSignal | undefined) {
    this.#folder = folder;
    this.#isStrict = isStrict;
    this.#signal = signal;
  }

  async addJob(variant: Variant, runTitle: string, output: Output): Promise<void> {
    const title = `${runTitle} of ${variant.name}`;
    const first = this.#firsts.get(variant.scan);
    if (!first) {
      const [firstOfAll] = this.#firsts.values();
      const toFirstScan = (await firstOfAll?.output.compare(output)) ?? EQUAL;
      const kept = new KeptOutput(output, join(this.#folder, `kept-${this.#firsts.size}`), this.#signal);
      this.#firsts.set(variant.scan, { output: kept, title, toFirstScan });
    } else if (output.digest !== first.output.digest) {
      this.#unsteady.add(variant);
      if (!this.#isStrict) return;
      const { likeness, difference } = await first.output.compare(output);
      const how = likeness === "different" ? "" : ` (the ${likeness})`;
      const where = describeDifference(difference!, [first.title, title]);
      throw new MapfoldError(`the job's runs gave different output${how}, ${where}\n${CAUSES}`);
    }
  }

  /** Each of the variants must have run. */
  async addRival(rival: Rival, variants: Variant[], output: Output, stderr: string): Promise<void> {
    const known = this.#rivals.get(rival) ?? new Map<ScanValues, RivalComparison>();
    this.#rivals.set(rival, known);
    for (const { scan } of variants) {
      const comparison = await this.#firsts.get(scan)!.output.compare(output);
      const isTelling = comparison.likeness === "different" && stderr !== "";
      known.set(
        scan,
        worseOf(
          known.get(scan) ?? EQUAL,
          isTelling ? { ...comparison, stderr: textWithoutSecrets(stderr) } : comparison,
        ),
      );
    }
  }

  get areRunsEqual(): boolean {
    return this.#unsteady.size === 0;
  }

  /** How its output compares with that of the first variant. */
  ofJob(variant: Variant): Comparison["likeness"] | "varies" {
    return this.#unsteady.has(variant) ? "varies" : this.#firsts.get(variant.scan)!.toFirstScan.likeness;
  }

  /** The worst of its runs. */
  ofRival(rival: Rival, { scan }: Variant): RivalComparison {
    return this.#rivals.get(rival)!.get(scan)!;
  }
}
