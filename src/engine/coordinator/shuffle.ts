// Gathers the runs of the map tasks, and what the reduce phase must know of them.
import { totalBytes } from "../../core/sum.ts";
import type { CutSample, Run } from "../../shuffle/run.ts";
import type { Step } from "../task/step.ts";
import type { MapResult } from "../task/task.ts";

const MAX_CUT_SAMPLES = 20_000;

/** What the map phase leaves for the reduce phase. */
export interface Shuffle {
  runs: Run[];
  partitionBytes: number[];
  cutSamples: CutSample[];
  /** As in a ReduceTask. */
  dictionary?: Set<string>;
  /** The input's header, if the step keeps it. One character is one byte. */
  header?: string;
  /** Those of the tasks that had any. */
  findings?: unknown[];
}

function thinned(samples: CutSample[]): CutSample[] {
  // Thinning must spare the samples that already stand for many bytes, or early runs would count for too little in the cuts.
  while (samples.length > MAX_CUT_SAMPLES) {
    const least = (2 * totalBytes(samples)) / MAX_CUT_SAMPLES;
    samples = samples
      .filter(({ bytes }) => Math.random() * least < bytes)
      .map((sample) => ({ ...sample, bytes: Math.max(sample.bytes, least) }));
  }
  return samples;
}

/** Results must come in input order. */
export function addToShuffle(
  shuffle: Shuffle,
  result: Omit<Shuffle, "findings"> & Pick<MapResult, "findings">,
  { cut }: Step,
): void {
  const { runs, partitionBytes, cutSamples, dictionary = [], findings } = result;
  for (const text of dictionary) (shuffle.dictionary ??= new Set()).add(text);
  shuffle.runs.push(...runs);
  shuffle.partitionBytes = partitionBytes.map((bytes, partition) => bytes + (shuffle.partitionBytes[partition] ?? 0));
  if (cut !== "never") shuffle.cutSamples = thinned(shuffle.cutSamples.concat(cutSamples));
  if (findings !== undefined) (shuffle.findings ??= []).push(findings);
}
