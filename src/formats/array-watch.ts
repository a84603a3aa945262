// Watches for the arrays of --unnest, so that a misspelt one is an error and not an empty result.
import { KIB } from "../core/units.ts";
import { suggestion } from "../core/wording.ts";
import { kernel } from "../kernels/kernel.ts";
import { flattened } from "./jsonl.ts";
import type { Rows } from "./rows.ts";
import type { Scanner } from "./scanner.ts";

/** The records that begin in so many bytes of an input are the same for any splits. */
const TOP_BYTES = 16 * KIB;

/** What a task has seen of a field that is to be unnested. */
export interface SoughtArray {
  isMet: boolean;
  /** The arrays with nearly its name, in the records at the top of an input. */
  near: Set<string>;
}

/** What a path into an array's first element is called once the array is unnested. */
export function unnestedName(path: string, array: string): string {
  return `${path}.`.startsWith(`${array}.0.`) ? array + path.slice(`${array}.0`.length) : path;
}

/** Returns a function that looks at a batch before `field` is unnested in it. `outer` have been unnested by then. */
export function arrayWatch(rows: Rows, scanner: Scanner, field: string, outer: readonly string[]): () => void {
  const sought = rows.soughtArrays.get(field) ?? { isMet: false, near: new Set<string>() };
  rows.soughtArrays.set(field, sought);
  // The elements of a record may fill many rows and batches, and it is parsed only once.
  let lastPlace = "";
  return () => {
    sought.isMet ||= Boolean(kernel.hasField(rows.field(field), rows.count));
    if (sought.isMet || !scanner.parseWhole) return;
    for (let row = 0; row < rows.count && rows.offsetOf(row) < TOP_BYTES; row++) {
      if (lastPlace === (lastPlace = `${rows.offsetOf(row)} ${rows.file}`)) continue;
      for (const [path, value] of flattened(scanner.parseWhole(row))) {
        const name = outer.reduce(unnestedName, path);
        if (Array.isArray(value) && suggestion(field, [name])) sought.near.add(name);
      }
    }
  };
}
