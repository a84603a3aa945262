import type { Counters } from "../core/stats.ts";
import type { MapContext } from "../engine/task/map-context.ts";
import type { ProgramFiles } from "../engine/task/step.ts";
import type { SoughtValue } from "../engine/task/task.ts";
import type { Rows } from "../formats/rows.ts";
import type { RecordReader } from "../input/reader.ts";

/** What operators and conditions work on, and report to. */
export interface Scope {
  rows: Rows;
  /** What reads them, if they are records of the input. */
  reader?: RecordReader;
  /** The fields whose cells are all known to be numbers, as the aggregates of a result are. */
  numberFields: readonly string[];
  counters: Counters;
  files: ProgramFiles;
  notice(file: string, text: string | undefined): void;
  /** The user is told if no row turns out to have this value. */
  watch?(field: string, value: string, advice: string): SoughtValue;
}

export function scopeOf(context: MapContext, rows: Rows, numberFields: readonly string[] = []): Scope {
  return {
    rows,
    numberFields,
    counters: context.counters,
    files: context.task.step.program.files ?? {},
    notice: (file, notice) => context.headers.push({ file, notice }),
    watch(field, value, advice) {
      const sought = { field, value, advice, isFound: false, others: new Set<string>() };
      context.soughtValues.push(sought);
      return sought;
    },
  };
}
