// The operator of --since and --until.
import { UsageError } from "../core/errors.ts";
import { parseAll } from "../formats/parser.ts";
import { orderedTimeOf, orderedTimes } from "../formats/times.ts";
import { copyColumn } from "../kernels/columns.ts";
import { ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateColumn } from "../kernels/memory.ts";
import { allocateMask, markFilled } from "./masks.ts";
import type { Scope } from "./scope.ts";
import type { TimeWindow } from "./spec.ts";

export function windowOperator({ fields, name, since, until }: TimeWindow, { rows, reader }: Scope): { run(): void } {
  const ends = [
    { option: "--since", text: since, accepted: ACCEPTS_GREATER | ACCEPTS_EQUAL },
    { option: "--until", text: until, accepted: ACCEPTS_LESS },
  ].flatMap(({ option, text, accepted }) => {
    if (text === undefined) return [];
    const time = orderedTimeOf(text, rows);
    if (!time)
      throw new UsageError(`${option} needs a time such as '2024-03-01 10:00' or a length such as 2h, not "${text}"`);
    return { time: allocateBytes(time), accepted };
  });
  const [first, ...others] = fields.map((field) => rows.field(field));
  const stamps = allocateColumn();
  const times = orderedTimes(rows, name, stamps);
  const parse = () => {
    copyColumn(stamps, first, rows.count);
    for (const other of others) kernel.fillEmptyCells(stamps, other, rows.count);
    return times.parse();
  };
  const met = allocateMask();
  return {
    run() {
      parseAll([parse]);
      reader?.log?.noteTimes(times.seconds.subarray(0, rows.count));
      markFilled(met, times.column, rows.count);
      let lacking = 0;
      for (let row = 0; row < rows.count; row++) lacking += 1 - bytes[met + row];
      rows.tally(`--since and --until left out {record} without a value for ${name}`, lacking);
      for (const { time, accepted } of ends) {
        kernel.compareCells(times.column, rows.count, ...time, accepted, met);
        kernel.dropUnmet(met, rows.count);
      }
      rows.settle();
    },
  };
}
