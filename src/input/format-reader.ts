// Puts together all that reads one format for a task.
import { UsageError } from "../core/errors.ts";
import { createFramer, type Framer } from "../formats/framing.ts";
import { GrepSearch, type RareFramer, rareMatchFramer } from "../formats/grep.ts";
import type { Rows } from "../formats/rows.ts";
import { type Scanner, UnknownField } from "../formats/scanner.ts";
import { createScanner } from "../formats/scanners.ts";
import { isCommonField, type ReadSpec, RECORD_FIELD } from "../formats/spec.ts";
import { fieldsToScan, Unnester } from "../formats/unnest.ts";
import type { Column } from "../kernels/exports.ts";
import type { ReaderOptions } from "./reader-options.ts";

export interface FormatReader {
  spec: ReadSpec;
  scanner: Scanner;
  framer: Framer;
  grep: GrepSearch | undefined;
  rareFramer: RareFramer | undefined;
  unnester: Unnester | undefined;
  /** The job uses the text of its records, and not only their fields. */
  takesWhole: boolean;
  /** The fields that the job names, and those that the scanner reads for it. Only --unnest makes them differ. */
  named: readonly string[];
  scanned: readonly string[];
  /** The named fields that this format does not have, each with a message. They are missing if another format has them. */
  lacks: Map<string, string>;
  lackedColumns: Column[];
}

/** Makes the scanner for those of the fields that the format has, and adds the others to `lacks`. */
function partialScanner(rows: Rows, fields: readonly string[], spec: ReadSpec, lacks: Map<string, string>): Scanner {
  const left = fields.filter((field) => !lacks.has(field));
  try {
    return createScanner(rows, left, spec);
  } catch (error) {
    if (!(error instanceof UnknownField)) throw error;
    const unknown = left.filter((field) => `${field}.`.startsWith(`${error.field}.`));
    if (unknown.length === 0) throw error;
    for (const field of unknown) lacks.set(field, error.message);
    return partialScanner(rows, left, spec, lacks);
  }
}

function createFormatReader(rows: Rows, spec: ReadSpec, options: ReaderOptions): FormatReader {
  const { wanted, alsoScanned = [], text, maxRecordBytes } = options;
  const takesWhole =
    wanted === "all" || wanted.includes(RECORD_FIELD) || text === "records" || spec.keepsBlank === true;
  const named =
    wanted === "all" ? [] : [...new Set([...wanted, ...alsoScanned])].filter((name) => !isCommonField(name));
  const arrays = spec.unnest?.length ? spec.unnest : undefined;
  const scanned = arrays ? fieldsToScan(spec, named, takesWhole) : named;
  const lacks = new Map(spec.lacks?.map((field) => [field, `the header of a ${spec.format} input has no "${field}"`]));
  const scanner =
    wanted === "all" && !arrays ? createScanner(rows, wanted, spec) : partialScanner(rows, scanned, spec, lacks);
  return {
    spec,
    scanner,
    framer: createFramer(spec, scanner),
    grep: spec.greps && new GrepSearch(spec, scanner),
    rareFramer: rareMatchFramer(spec, scanner, maxRecordBytes),
    unnester: arrays && new Unnester(rows, arrays, named, takesWhole, scanner),
    takesWhole,
    named,
    scanned,
    lacks,
    lackedColumns: [...lacks.keys()].map((field) => rows.field(field)),
  };
}

/** One for each way in which the inputs are read. It throws if they all lack a field. */
export function createFormatReaders(rows: Rows, options: ReaderOptions): FormatReader[] {
  const specs = new Set(options.formats.map(({ spec }) => spec));
  const readers = [...specs].map((spec) => createFormatReader(rows, spec, options));
  const unknown = [...readers[0].lacks.keys()].find((field) => readers.every(({ lacks }) => lacks.has(field)));
  if (unknown === undefined) return readers;
  throw new UsageError([...new Set(readers.map(({ lacks }) => lacks.get(unknown)))].join("\n"));
}
