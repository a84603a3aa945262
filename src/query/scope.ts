import type { Counters } from "../core/stats.ts";
import type { MapContext } from "../engine/task/map-context.ts";
import type { ProgramFiles } from "../engine/task/step.ts";
import type { SoughtValue } from "../engine/task/task.ts";
import type { Rows } from "../formats/rows.ts";

/** What operators and conditions work on, and report to. */
export interface Scope {
  rows: Rows;
  /** What a field's cells are known to be. With "json", the record shows for each whether it is a number. */
  typeOf(field: string): "text" | "number" | "json";
  counters: Counters;
  files: ProgramFiles;
  notice(file: string, text: string | undefined): void;
  /** The user is told if no row turns out to have this value. */
  watch(field: string, value: string): SoughtValue;
}

export function scopeOf(context: MapContext, rows: Rows, typeOf: Scope["typeOf"]): Scope {
  return {
    rows,
    typeOf,
    counters: context.counters,
    files: context.task.step.program.files ?? {},
    notice: (file, notice) => context.headers.push({ file, notice }),
    watch(field, value) {
      const sought = { field, value, isFound: false, others: new Set<string>() };
      context.soughtValues.push(sought);
      return sought;
    },
  };
}
