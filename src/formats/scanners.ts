// The code that reads each format of the registry.
import { accessScanner } from "./access/scanner.ts";
import { directedScanner } from "./directed.ts";
import { handoverScanner } from "./handover.ts";
import { jsonDocumentScanner } from "./json.ts";
import { jsonScanner } from "./jsonl.ts";
import { keyValueScanner } from "./key-value.ts";
import { layoutScanner } from "./layout.ts";
import { ALB } from "./named/alb.ts";
import { appScanner } from "./named/app.ts";
import { composeScanner } from "./named/compose.ts";
import { criScanner } from "./named/cri.ts";
import { dockerScanner } from "./named/docker.ts";
import { HAPROXY } from "./named/haproxy.ts";
import { S3 } from "./named/s3.ts";
import { syslogScanner } from "./named/syslog.ts";
import { W3C } from "./named/w3c.ts";
import { ZEEK } from "./named/zeek.ts";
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
  file: linesScanner,
  handover: handoverScanner,
  words: uncoloured(wordsScanner),
  jsonl: uncoloured(jsonScanner),
  json: jsonDocumentScanner,
  access: uncoloured(accessScanner),
  alb: uncoloured(layoutScanner(ALB)),
  s3: uncoloured(layoutScanner(S3)),
  haproxy: uncoloured(layoutScanner(HAPROXY)),
  w3c: directedScanner(W3C),
  zeek: directedScanner(ZEEK),
  app: uncoloured(appScanner),
  syslog: uncoloured(syslogScanner),
  cri: criScanner,
  docker: dockerScanner,
  compose: uncoloured(composeScanner),
  logfmt: uncoloured(logfmtScanner),
  regex: uncoloured(regexScanner),
};

export function createScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  return SCANNERS[spec.format](rows, wanted, spec);
}
