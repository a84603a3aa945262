// `sort --check` in the coordinator: it joins the summaries of the tasks, which come in input order.
import { type RecordPlace, UsageError } from "../../core/errors.ts";
import { dropGarbageOf } from "../../core/garbage.ts";
import type { OrderCheck } from "../../core/stats.ts";
import type { PlannedJob } from "../../engine/task/step.ts";
import type { Stretch } from "./check-program.ts";

const CHECKSUM_BITS = 64;

/** The options that say how sorted records are written. */
const WRITING_FLAGS = {
  output: "--output",
  to: "--to",
  overwrite: "--overwrite",
  outputFormat: "--output-format",
  header: "--header",
  compress: "--compress",
  reducers: "--reducers",
  route: "--route",
};

/** Turns a job that sorts into one that checks for that order. `options` are all that were given. */
export function asOrderCheck(sort: PlannedJob, options: Record<string, unknown>): PlannedJob {
  for (const [name, flag] of Object.entries(WRITING_FLAGS)) {
    if (options[name] !== undefined && options[name] !== false)
      throw new UsageError(`--check writes no records, so leave out ${flag}`);
  }
  let records = 0;
  let checksum = 0n;
  let lastKey: Uint8Array | undefined;
  let outOfOrder: RecordPlace | undefined;
  return {
    ...sort,
    name: "sort --check",
    async plan(planning) {
      const [step] = await sort.plan(planning);
      const program = { ...step.program, name: "sort-check" };
      return [{ ...step, program, reducers: 0, cut: "never", keepsHeader: false }];
    },
    takeSummary(summary, recordAt) {
      const stretch = summary as Stretch;
      records += stretch.records;
      checksum = BigInt.asUintN(CHECKSUM_BITS, checksum + stretch.checksum);
      const place = lastKey && Buffer.compare(stretch.firstKey, lastKey) < 0 ? stretch.first : stretch.outOfOrder;
      outOfOrder ??= place && recordAt(place);
      lastKey = stretch.lastKey;
      dropGarbageOf(stretch.firstKey.length + lastKey.length);
    },
    amendStats(stats) {
      const digits = checksum.toString(16).padStart(CHECKSUM_BITS / 4, "0");
      stats.check = {
        isSorted: !outOfOrder,
        records,
        checksum: digits,
        ...(outOfOrder && { outOfOrder }),
      } satisfies OrderCheck;
    },
  };
}
