// Cuts partitions into key ranges, so that one part can be reduced on all cores.
import { sum, totalBytes } from "../../core/sum.ts";
import { clamp, KIB, MIB } from "../../core/units.ts";
import type { CutSample, KeyRange } from "../../shuffle/run.ts";
import { hasRangesAsParts, partitionsOf, type Step } from "../task/step.ts";
import type { RunningJob } from "./running-job.ts";
import type { Shuffle } from "./shuffle.ts";

const RANGES_PER_WORKER = 4;
/** A built-in reduces so much in less time than V8 takes to compile its loop again for a further task. */
const QUICK_RANGE_BYTES = 16 * MIB;
const LEAST_RANGE_BYTES = 512 * KIB;
/** A range reads a little more of each run than it needs, which must stay small beside what it does need. */
const LEAST_BYTES_PER_RUN = 96 * KIB;
/** The cuts come from samples, so a range is aimed well below the size of the buffer for its output. */
const BUFFER_SHARE = 0.7;

export interface PartRange {
  part: number;
  range: KeyRange;
}

/** The keys that cut the samples into `count` shares of equal bytes. A key may come several times. */
function quantiles(samples: CutSample[], count: number): string[] {
  const total = totalBytes(samples);
  const keys: string[] = [];
  let passed = 0;
  for (const { key, bytes } of samples.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))) {
    passed += bytes;
    while (keys.length < count - 1 && passed * count >= (keys.length + 1) * total) keys.push(key);
  }
  return keys;
}

export function planRanges({ settings, pool }: RunningJob, step: Step, shuffle: Shuffle): PartRange[] {
  const { workers, bufferBytes } = pool.budget;
  const quickRanges = Math.ceil(sum(shuffle.partitionBytes) / workers / QUICK_RANGE_BYTES);
  const perWorker = settings.runsOwnCode ? RANGES_PER_WORKER : clamp(quickRanges, 1, RANGES_PER_WORKER);
  return cutRanges(step, shuffle, workers * perWorker, bufferBytes * BUFFER_SHARE);
}

/** In the order of the output. Every partition has at least one range. `count` and `mostBytes` are only aimed at. */
export function cutRanges(step: Step, shuffle: Shuffle, count: number, mostBytes: number): PartRange[] {
  const { runs, partitionBytes, cutSamples } = shuffle;
  const total = sum(partitionBytes);
  const evenBytes = clamp(total / count, LEAST_RANGE_BYTES, mostBytes);
  const rangeBytes = Math.max(evenBytes, runs.length * LEAST_BYTES_PER_RUN);
  const samplesOf = Array.from({ length: partitionsOf(step) }, (): CutSample[] => []);
  for (const sample of cutSamples) samplesOf[sample.partition].push(sample);

  return samplesOf.flatMap((samples, partition) => {
    const parts = hasRangesAsParts(step) ? step.reducers : 1;
    const partBytes = (partitionBytes[partition] ?? 0) / parts;
    const rangesPerPart = step.cut === "into-whole-parts" ? 1 : Math.max(1, Math.ceil(partBytes / rangeBytes));
    const cuts = [undefined, ...quantiles(samples, parts * rangesPerPart), undefined];
    return cuts.slice(1).flatMap((to, index) => {
      const from = cuts[index];
      return from !== undefined && from === to
        ? []
        : { part: partition + Math.floor(index / rangesPerPart), range: { partition, from, to } };
    });
  });
}
