import { zeroCounters, type PhaseName, type Stats, type TaskStats } from "../../src/core/stats.ts";
import { GIB, MIB } from "../../src/core/units.ts";

export function task(name: PhaseName, worker: number, startMs: number, endMs: number, more = {}): TaskStats {
  return { name, step: 0, worker, startMs, endMs, attempt: 1, outcome: "done", bytes: 64 * MIB, ...more };
}

/** A made-up job in which both workers are busy from start to end. */
export function sampleStats(changes: Partial<Stats> = {}): Stats {
  const mapEndsMs = [100, 2500, 4200, 5300, 6000];
  return {
    job: "wordcount",
    elapsedMs: 10_000,
    workers: 2,
    memoryCapBytes: GIB,
    peakRssBytes: 400 * MIB,
    counters: { ...zeroCounters(), inputBytes: GIB, mapInputRecords: 12_345_678, outputRecords: 1 },
    steps: [],
    userCounters: {},
    inputCount: 1,
    inputs: [{ name: "book.txt", bytes: GIB, splittable: true }],
    phases: [
      { name: "plan", step: 0, startMs: 0, endMs: 100 },
      { name: "map", step: 0, startMs: 100, endMs: 6000 },
      { name: "reduce", step: 0, startMs: 6000, endMs: 9900 },
      { name: "commit", step: 0, startMs: 9900, endMs: 10_000 },
    ],
    tasks: [0, 1].flatMap((worker) => [
      ...mapEndsMs.slice(1).map((endMs, index) => task("map", worker, mapEndsMs[index], endMs)),
      task("reduce", worker, 6000, 9900),
    ]),
    partitions: [0, 1].map((partition) => ({ step: 0, partition, bytes: 50 * MIB })),
    memory: [60, 300, 380, 400, 390, 250].map((mib, index) => ({ atMs: index * 2000, rssBytes: mib * MIB })),
    rejects: [],
    notices: [],
    ...changes,
  };
}

export const MARKUP = `</code></title><img src="picture.png"><script>document.title = "ran"</script> & 'more'`;

/** A job with every trouble at once, and with markup wherever text from outside can stand. */
export function troubledStats(): Stats {
  const { counters } = sampleStats();
  return sampleStats({
    job: `run ${MARKUP}`,
    counters: { ...counters, badRecords: 40, spills: 90, spilledBytes: 3 * GIB },
    userCounters: { [MARKUP]: 3 },
    inputs: [{ name: `${MARKUP}.gz`, bytes: GIB, splittable: false }],
    tasks: [
      task("map", 0, 100, 3000),
      task("map", 1, 3000, 3600, { outcome: "failed" }),
      task("map", 1, 3700, 6000, { attempt: 2 }),
      task("reduce", 0, 6000, 9900),
      task("reduce", 1, 6000, 6300),
    ],
    partitions: [10, 900, 20, 70].map((mib, partition) => ({ step: 0, partition, bytes: mib * MIB })),
    rejects: [{ file: "a.csv", line: 7, reason: MARKUP, text: MARKUP }],
    notices: [MARKUP],
  });
}
