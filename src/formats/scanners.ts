// The code that reads each format of the registry.
import { accessScanner } from "./access/scanner.ts";
import { handoverScanner } from "./handover.ts";
import { jsonScanner } from "./jsonl.ts";
import { keyValueScanner } from "./key-value.ts";
import { linesScanner, logfmtScanner, regexScanner, wordsScanner } from "./plain.ts";
import type { FormatId } from "./registry.ts";
import type { Rows } from "./rows.ts";
import type { Scanner, Wanted } from "./scanner.ts";
import { tableScanner } from "./separated.ts";
import type { ReadSpec } from "./spec.ts";
import { uncoloured } from "./uncoloured.ts";

const SCANNERS: Record<FormatId, (rows: Rows, wanted: Wanted, spec: ReadSpec) => Scanner> = {
  lines: linesScanner,
  kv: uncoloured(keyValueScanner),
  csv: tableScanner({ quoting: true }),
  tsv: tableScanner({ quoting: false, escapes: "where sound", separator: "\t" }),
  handover: handoverScanner,
  words: uncoloured(wordsScanner),
  jsonl: uncoloured(jsonScanner),
  access: uncoloured(accessScanner),
  logfmt: uncoloured(logfmtScanner),
  regex: uncoloured(regexScanner),
};

export function createScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  return SCANNERS[spec.format](rows, wanted, spec);
}
