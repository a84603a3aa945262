// What `docker compose logs` and `docker compose up` print, with or without --timestamps.
import type { Column } from "../../kernels/exports.ts";
import type { Sample } from "../layout.ts";
import { messageScanner } from "../messages/scanner.ts";
import { withPlainHeads } from "../messages/typography.ts";
import { all, ANYTHING, END, not, picture, run } from "../pattern.ts";
import { RECORDS, type Rows } from "../rows.ts";
import type { Scanner, Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { compileTemplates, type Template, type TemplateStep } from "../template.ts";

function templates(): Template[] {
  const container: TemplateStep[] = [
    { plain: { name: "container", run: run(/[\w.@-]/), text: " " } },
    { plain: { run: run(/ /, 0), text: "| " }, general: all(run(/ /, 0), "|", END) },
  ];
  // Docker pads the fraction to nine digits, which tells its stamp from most that a program writes.
  const stamp = picture("9999-99-99T99:99:99.999999999Z");
  const time = { plain: { name: "time", picture: stamp, text: " ", mayEnd: true }, general: all() };
  const message = { plain: { name: "message", run: run(ANYTHING, 0), text: "", mayEnd: true } };
  // Compose's own lines, such as "Attaching to web-1", are all message.
  const notBlank = { general: not(run(/[ \t]/, 0), END) };
  return [
    [...container, time, message],
    [notBlank, message],
  ];
}

function createCutter(columns: Record<string, Column>, rows: Rows) {
  const { scan } = compileTemplates(templates(), new Map(Object.entries(columns)));
  return { scan: withPlainHeads(scan, rows, RECORDS, columns.message), reason: () => "" };
}

export function composeScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const format = { fields: ["container", "time", "message"], wrapsLines: true, createCutter };
  return messageScanner(format, rows, wanted, spec);
}

export const SAMPLES: Sample[] = [
  {
    text: "shop-web-1  | 2024-03-01T10:00:00.123456789Z listening port=80\nshop-web-1 exited with code 0",
    records: [
      { container: "shop-web-1", time: "2024-03-01T10:00:00.123456789Z", message: "listening port=80", port: "80" },
      { container: "", message: "shop-web-1 exited with code 0" },
    ],
  },
  {
    text: "db_1     | 2024-03-01 10:00:00.123 UTC [1] LOG:  ready to accept connections",
    records: [{ container: "db_1", time: "2024-03-01 10:00:00.123 UTC", level: "LOG" }],
  },
];
