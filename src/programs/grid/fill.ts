// --fill: each line of the grid gets a row for every bucket from the result's first to its last.
import { LimitError } from "../../core/errors.ts";
import { MAX_FILLED_BUCKETS } from "../../core/limits.ts";
import { isLess, parseDecimal } from "../../encoding/decimal.ts";
import type { Program } from "../../engine/task/program.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { TimeZone } from "../../formats/time-zone.ts";
import { cellBytes, cellLength, cellStart, cellText } from "../../kernels/columns.ts";
import { bucketsBetween, nextBucket } from "../group/bucket-bounds.ts";
import { areNumberBuckets, type Buckets } from "../group/keys.ts";
import { gridMapper, type GridSpec, type GridWriter, walkGrid } from "./grid.ts";

export interface FillSpec extends GridSpec {
  buckets: Buckets;
  /** Each aggregate's value for no records. */
  emptyCells: string[];
}

function filler({ columns, keyCount, axis, buckets, emptyCells }: FillSpec, context: TaskContext): GridWriter {
  const out = context.output();
  const zone = new TimeZone(context.task.step.formats[0].spec.tz);
  const isBefore = (a: string, b: string) =>
    a !== b && (areNumberBuckets(buckets) ? isLess(parseDecimal(a), parseDecimal(b)) : a < b);
  // A missing value has a bucket with an empty name, which is no part of the range.
  let [first, last, next] = ["", "", ""];
  let keys: Buffer[] = [];

  const fillUpTo = (end: string) => {
    for (; isBefore(next, end); next = nextBucket(buckets, zone, next)) {
      keys.forEach((cell, key) => (key === axis ? out.text(next) : out.content(cell)));
      for (const cell of emptyCells) out.literal(cell);
      out.endRow();
      context.heartbeat.beat();
    }
  };
  return {
    addToAxis(name) {
      last = name.toString();
      first ||= last;
    },
    beginLine(cells) {
      if (first && bucketsBetween(buckets, first, last) > MAX_FILLED_BUCKETS) {
        throw new LimitError(
          `--fill would make over ${MAX_FILLED_BUCKETS} buckets of ${columns[axis].name}, from ${first} to ${last}\n` +
            "Make them wider, or leave out stray values with --where.",
        );
      }
      keys = Array.from({ length: keyCount }, (_, key) => Buffer.from(cellBytes(cells, key)));
      next = first;
    },
    addRow(cells) {
      const name = cellText(cells, axis);
      if (name) {
        fillUpTo(name);
        next = nextBucket(buckets, zone, name);
      }
      for (let cell = 0; cell < columns.length; cell++) out.bytes(cellStart(cells, cell), cellLength(cells, cell));
      out.endRow();
    },
    endLine: () => last && fillUpTo(nextBucket(buckets, zone, last)),
  };
}

export function load(spec: FillSpec): Program {
  return {
    createMapper: (context) => gridMapper(context, spec),
    reduce: (pairs, context) => walkGrid(pairs, spec, filler(spec, context)),
  };
}
