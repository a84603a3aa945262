// Puts together all that reads one format for a task.
import { createFramer, type Framer } from "../formats/framing.ts";
import { GrepSearch } from "../formats/grep.ts";
import type { Rows } from "../formats/rows.ts";
import type { Scanner } from "../formats/scanner.ts";
import { createScanner } from "../formats/scanners.ts";
import { isCommonField, type ReadSpec, RECORD_FIELD } from "../formats/spec.ts";
import { fieldsToScan, Unnester } from "../formats/unnest.ts";
import type { ReaderOptions } from "./reader.ts";

export interface FormatReader {
  spec: ReadSpec;
  scanner: Scanner;
  framer: Framer;
  grep: GrepSearch | undefined;
  unnester: Unnester | undefined;
  /** The job uses the text of its records, and not only their fields. */
  takesWhole: boolean;
  /** The fields that the job names, and those that the scanner reads for it. Only --unnest makes them differ. */
  named: readonly string[];
  scanned: readonly string[];
}

export function createFormatReader(rows: Rows, spec: ReadSpec, { wanted, text }: ReaderOptions): FormatReader {
  const takesWhole = wanted === "all" || wanted.includes(RECORD_FIELD) || text === "records" || spec.keepsBlank === true;
  const named = wanted === "all" ? [] : [...new Set(wanted)].filter((name) => !isCommonField(name));
  const arrays = spec.unnest?.length ? spec.unnest : undefined;
  const scanned = arrays ? fieldsToScan(spec, named, takesWhole) : named;
  const scanner = createScanner(rows, wanted === "all" && !arrays ? wanted : scanned, spec);
  return {
    spec,
    scanner,
    framer: createFramer(spec, scanner),
    grep: spec.greps && new GrepSearch(spec, scanner),
    unnester: arrays && new Unnester(rows, arrays, named, takesWhole, scanner),
    takesWhole,
    named,
    scanned,
  };
}
